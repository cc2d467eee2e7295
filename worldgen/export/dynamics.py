"""The view of single steps: predict what a command changes, and infer the command from the change."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Set

from worldgen.export.example import Exchange, Exported, LeftOut
from worldgen.export.played import Played, changed
from worldgen.llm.prompts import Prompts
from worldgen.runs.events import Started

_PROMPTS = Prompts("worldgen.export")
_ENTRY = re.compile(r"\(= (\(.*\)) \S+\)")


def dynamics(played: Played, started: Started) -> Iterator[Exported]:
    """Facts about kinds are left out of the prompts: they are the world's knowledge, not its state."""
    if "kind_level" not in started.settings:
        yield LeftOut("episodes of an environment whose text is not read into facts")
        return
    system = _PROMPTS.render("dynamics", instructions=started.settings["instructions"])

    def asking(template: str, answer: str, **values: str) -> Exported:
        return played.example([Exchange(_PROMPTS.render(template, **values), answer, answer)], system=system)

    for step, facts in played.with_facts():
        if step.refused:
            yield LeftOut("refused steps, whose cause the facts may not show")
        elif step.effects is None:
            yield LeftOut("steps that may have changed something out of sight")
        elif not (step.action and step.effects):
            yield LeftOut("steps that changed no known fact")
        else:
            old = frozenset(fact for fact in facts if _words(fact)[0] not in started.settings["kind_level"])
            new = changed(old, step.effects)
            lost = [fact for fact in old - new if not _ENTRY.fullmatch(fact)]  # a new value says it all
            change = f"Now true: {_listed(new - old)}\nNo longer true: {_listed(lost)}"
            yield asking("predict", change, state=_listed(old), command=step.command)
            if _is_inferable(step.action, old, new):
                yield asking("infer", step.command, state=_listed(old), next_state=_listed(new))


def _is_inferable(action: str, old: Set[str], new: Set[str]) -> bool:
    """Each argument shows in the change, or is the only thing of which some predicate holds."""
    shown = {arg for fact in old ^ new for arg in _words(fact)[1:]}
    counts = Counter(_words(fact)[0] for fact in old)
    for predicate, *args in map(_words, old):
        if counts[predicate] == 1 and len(args) == 1:
            shown.update(args)
    return shown.issuperset(_words(action)[1:])


def _words(atom: str) -> list[str]:
    """Returns the name and the arguments of a fact, or of the function that an entry gives a value to."""
    return _ENTRY.sub(r"\1", atom)[1:-1].split()


def _listed(facts: Iterable[str]) -> str:
    return " ".join(sorted(facts)) or "nothing"
