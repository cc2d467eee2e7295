"""The compact prompt: what the agent has seen that bears on the task, in place of the episode's history.

It holds no plan, and nothing of the world's rules or priors, so a command is still the model's own.
"""

from collections.abc import Sequence

from worldgen.agent.belief import Belief
from worldgen.envs.adapter import Adapter, amounts_of
from worldgen.runs.events import Decision
from worldgen_planner import write_formula
from worldgen_planner.arithmetic import as_text


def summary(belief: Belief, adapter: Adapter, history: Sequence[Decision], observation: str) -> str:
    scene, vocabulary, focus = belief.scene, belief.vocabulary, belief.focus()
    if hasattr(adapter, "task_in"):
        task = adapter.task_in(history[0].observation if history else observation)
    else:
        aims = scene.aims if vocabulary.body else scene.aims[:1]  # the belief's own aim is the planner's
        task = " ".join(write_formula(aim.goal) for aim in aims) or "not known yet"
    about_kinds = {vocabulary.kind_predicate, *vocabulary.kind_level}
    values = dict.fromkeys(scene.facts, "") | {
        term: f" = {as_text(n)}" for term, n in amounts_of(scene).items()
    }
    known = [
        str(atom)[1:-1] + value
        for atom, value in values.items()
        if atom.name not in about_kinds and focus.issuperset(atom.args)
    ]
    lines = [f"Task: {task}"]
    if scene.unexplored and (belief.stand_ins() or not belief.wanted):
        next_of_kind: dict[str, str] = {}
        for place in scene.unexplored:
            next_of_kind.setdefault(scene.kinds.get(place, place), place)
        lines.append(f"Not searched: {', '.join(next_of_kind.values())}")
    lines.append(f"Known: {', '.join(sorted(known))}")
    if history:
        lines += [f"> {history[-1].command}", observation]
    elif not hasattr(adapter, "task_in"):
        lines.append(observation)
    return "\n".join(lines)
