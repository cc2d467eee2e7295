"""Doubts a world's thresholds: a step that was refused with some margin may work with a wider one."""

from collections.abc import Iterator
from contextlib import suppress

from worldgen.agent.belief import Belief
from worldgen.envs.adapter import amounts_of
from worldgen_planner import Domain, Step
from worldgen_planner.arithmetic import Millionths, Undefined, as_number, evaluate
from worldgen_planner.model import Comparison, Expression, Operation, all_of, bind, conjuncts


def with_wider_margins(belief: Belief, refused: list[Step]) -> Iterator[Domain]:
    """Yields the domain in which the refused steps' actions need more margin than those steps had.

    The first asks for twice the range that has been refused, so that a threshold far off is soon passed.
    """
    margins: dict[tuple[str, Expression], list[Millionths]] = {}
    for step in refused:
        for margin, value in _margins(belief, step):
            margins.setdefault((step.name, margin), []).append(value)
    choices = [list(margins), *([key] for key in margins)] if margins else []
    domains = []
    for stride in (1, 0):
        for keys in choices:
            actions = dict(belief.domain.actions)
            for name, margin in keys:
                low, high = min(margins[name, margin]), max(margins[name, margin])
                wider = Comparison(">", margin, as_number(high + stride * (high - low)))
                actions[name] = actions[name]._replace(precondition=all_of(actions[name].precondition, wider))
            if (domain := belief.domain._replace(actions=actions)) not in domains:
                domains.append(domain)
                yield domain


def _margins(belief: Belief, step: Step) -> Iterator[tuple[Expression, Millionths]]:
    """Yields by how much each inequality of the precondition held, each time that the step was refused."""
    action = belief.domain.actions[step.name]
    binding = {parameter.name: arg for parameter, arg in zip(action.parameters, step.args, strict=True)}
    for part in conjuncts(action.precondition):
        if isinstance(part, Comparison) and part.op != "=":
            margin = Operation("-", (part.left, part.right) if part.op[0] == ">" else (part.right, part.left))
            for scene in belief.refusals[step]:
                with suppress(Undefined):
                    if (value := evaluate(bind(margin, binding), amounts_of(scene).get)) >= 0:
                        yield margin, value
