"""One simulator that stays alive between calls: to be stepped from outside, or planned in."""

from typing import Any

from .cross_entropy import CrossEntropy
from .planning import Model, SimulatorPlanner
from .simulator import Simulator
from .tree_search import TreeSearch
from .values import plain

_simulator: Simulator
_planner: SimulatorPlanner


def make_planner(model: Model, action_space: list[Any], budget: int, seed: int) -> SimulatorPlanner:
    """`budget` is the number of simulated steps for each decision."""
    kind, first, second, *_ = action_space
    if kind == "Discrete":
        return TreeSearch(model, range(second, second + first), budget)
    return CrossEntropy(model, first, second, budget, seed)


def start_planning(action_space: list[Any], budget: int, seed: int) -> None:
    global _planner
    _planner = make_planner(Simulator(seed), action_space, budget, seed)


def act(state: Any) -> Any:
    return _planner.act(state)


def declared_spaces() -> list[Any]:
    from .spaces import describe_space  # loads Gymnasium, which planning does not need

    simulator = Simulator()
    declared = simulator.observation_space, simulator.action_space
    return [None if space is None else describe_space(space) for space in declared]


def reset(seed: int, state: Any) -> Any:
    """Starts from the state, if one is given. Returns None if there is no way to start."""
    global _simulator
    _simulator = Simulator(seed)
    if state is not None:
        _simulator.set_state(state)
    elif _simulator.can_reset:
        state = plain(_simulator.reset(seed))
    return state


def step(action: Any) -> list[Any]:
    state, reward, done = _simulator.step(action)
    return [plain(state), reward, done]
