"""Plans in the simulator for the host: one call prepares, and then each decision is one call."""

from typing import Any

from . import InterfaceError
from .control.actions import ActionSpace
from .control.choice import Decider
from .control.scenarios import FIRST_SEED
from .control.survey import Problem
from .session import action_space, allows, model_of
from .simulator import Simulator
from .values import plain
from .watchdog import watchdog

STARTS = 256

_simulator: Simulator
_decider: Decider


@watchdog()
def prepare(space: list[Any] | None, starts: list[Any], horizon: int, discount: float, budget: int) -> Any:
    """Without `space` and `starts`, the simulator's own serve. Returns what was chosen, and why."""
    global _simulator, _decider
    _simulator = Simulator(FIRST_SEED)
    model, space = model_of(_simulator), space or action_space(_simulator)
    if not starts and not _simulator.can_reset:
        raise InterfaceError("there is no first state to plan from; add `reset(seed)`")
    is_its_own_judge = not starts
    starts = starts or [plain(_simulator.reset(FIRST_SEED + number)) for number in range(STARTS)]
    problem = Problem(
        model,
        ActionSpace(space) if space and not model.has_legal_actions else None,
        starts,
        horizon,
        discount,
        whole_states=is_its_own_judge,
    )
    _decider = Decider(problem, budget)
    return [_decider.method, _decider.reason, problem.typical_reward]


def begin() -> None:
    _decider.begin()


@watchdog()
def act(state: Any, steps_left: int | None) -> Any:
    return _decider.act(state, steps_left)


@watchdog()
def regrets(state: Any, steps_left: int | None, actions: list[Any]) -> list[float | None]:
    """Returns how much less than the best action each is expected to earn; None if it is not allowed."""
    problem = _decider.problem
    space = problem.space.description if problem.space else None
    allowed = [action for action in actions if allows(problem.model, space, state, action)]
    values = _decider.values(state, steps_left, allowed)
    best = max(value for _, value in values)
    return [next((best - value for known, value in values if known == action), None) for action in actions]
