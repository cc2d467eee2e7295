"""The view of single steps: predict what a command changes, and infer the command from the change."""

from collections import Counter
from collections.abc import Iterable, Iterator

from worldgen.envs.adapter import Scene, Vocabulary
from worldgen.export.example import LeftOut, Outcome, Turn
from worldgen.export.played import Played
from worldgen.llm.prompts import Prompts
from worldgen_planner import Atom, State
from worldgen_planner import Step as Action

_PROMPTS = Prompts("worldgen.export")


def dynamics(played: Played) -> Iterator[Outcome]:
    if played.adapter is None:
        yield LeftOut("episodes of an environment whose text export cannot read into facts")
        return
    vocabulary = played.adapter.vocabulary
    system = _PROMPTS.render("dynamics", instructions=played.adapter.instructions)

    def asking(template: str, answer: str, **values: str) -> Outcome:
        return played.example([Turn(_PROMPTS.render(template, **values), answer, answer)], system=system)

    for step, (before, action, after) in zip(played.episode.steps, played.transitions, strict=True):
        if after.outcome != "done":
            yield LeftOut("refused steps, whose cause the facts may not show")
            continue
        old, new = _settled(before, before, vocabulary), _settled(after, before, vocabulary)
        if action is None or old == new:
            yield LeftOut("steps that changed no known fact")
        elif _has_hidden_cause(action, old, new, vocabulary):
            yield LeftOut("steps whose effect rests on something that the facts do not show")
        else:
            change = f"Now true: {_listed(new - old)}\nNo longer true: {_listed(old - new)}"
            yield asking("predict", change, state=_listed(old), command=step.command)
            if _is_inferable(action, old, new):
                yield asking("infer", step.command, state=_listed(old), next_state=_listed(new))


def _settled(scene: Scene, before: Scene, vocabulary: Vocabulary) -> State:
    """The scene's facts, less those that the step only brought into sight, and those about kinds."""
    hiding = vocabulary.hiding.predicate if vocabulary.hiding else None
    return frozenset(
        atom
        for atom in scene.facts - before.unseen
        if atom.name not in (*vocabulary.kind_level, vocabulary.kind_predicate)
        and all(arg in before.objects for arg in atom.args)
        and not (atom.name == hiding and atom.args[1] in before.unexplored and atom not in before.facts)
    )


def _has_hidden_cause(action: Action, old: State, new: State, vocabulary: Vocabulary) -> bool:
    """Where the player sees only part of the world, a change to a thing not acted on may be a discovery."""
    if vocabulary.hiding is None:
        return False
    moved = {atom.args[0] for atom in old - new if atom.name == vocabulary.hiding.predicate}
    return not moved.union(*(atom.args for atom in new - old)) <= set(action.args)


def _is_inferable(action: Action, old: State, new: State) -> bool:
    """Each argument shows in the change, or is the only thing of which some predicate holds."""
    counts = Counter(atom.name for atom in old)
    singled_out = (atom for atom in old if counts[atom.name] == 1 and len(atom.args) == 1)
    return set(action.args) <= {arg for atom in (*(old ^ new), *singled_out) for arg in atom.args}


def _listed(atoms: Iterable[Atom]) -> str:
    return " ".join(sorted(map(str, atoms))) or "nothing"
