"""Chooses the method from the problem, and says why."""

from collections.abc import Sequence
from typing import Any

from .. import InterfaceError
from .beam import Beam
from .cross_entropy import CrossEntropy
from .dynamic_programming import solve
from .expectimax import Expectimax
from .fitted_value import fit_value
from .model import State
from .scenarios import MOST_DRAWS
from .survey import Method, Problem

PREPARATION = 250  # budgets of one decision, for a model to be solved or a value to be fitted

_TRIAL_EPISODES = 3
_TRIAL_STEPS = 100


class Decider:
    """Plans for one problem. All that it prepares comes from the simulator, and none from an episode.

    `budget` is the simulated steps for one decision. Without `prepare`, it only searches.
    """

    def __init__(self, problem: Problem, budget: int, prepare: bool = True) -> None:
        self.problem = problem
        self._method, self.method, self.reason = (
            _chosen(problem, budget) if prepare else _search(problem, budget)
        )
        self.begin()

    def begin(self) -> None:
        self._method.begin()
        self._latest: dict[tuple[State, int], list[tuple[Any, float]]] = {}

    def act(self, state: Any, steps_left: int | None = None) -> Any:
        return max(self.values(state, steps_left), key=lambda pair: pair[1])[0]

    def values(self, state: Any, steps_left: int | None, also: Sequence[Any] = ()) -> list[tuple[Any, float]]:
        """Takes plain data. Returns some actions, the best and `also` among them, with expected returns."""
        problem = self.problem
        asked = problem.model.pack(state), problem.steps_left(state, steps_left)
        if asked not in self._latest or not problem.is_listed:  # a search over a list values all its actions
            self._latest = {asked: self._method.values(*asked, also)}
        if found := self._latest[asked]:
            return found
        raise InterfaceError(f"legal_actions lists nothing in the state {state!r:.300}")


def _chosen(problem: Problem, budget: int) -> tuple[Method, str, str]:
    search, name, reason = _search(problem, budget)
    if solved := solve(problem, PREPARATION * budget, search):
        why = f"only {solved.solution.states:,} states can be reached"
        why += ", apart from a count of the steps" * bool(problem.clock)
        why += f", and each action was sampled {solved.draws} times in each" * problem.luck.is_random
        return solved, "dynamic programming", why
    if not (problem.luck.is_random or (problem.is_listed and problem.has_shaped_rewards)):
        return search, name, f"{reason}, and nothing is random"
    tree = Expectimax(problem, fit_value(problem, PREPARATION * budget * 2 // 3), budget)
    for episode in range(_TRIAL_EPISODES if problem.luck.is_random else 1):
        fitted, searched = _trial(problem, tree, episode), _trial(problem, search, episode)
        if fitted >= searched:
            why = f"{reason}, and in a trial episode it earned {fitted:.4g} against {searched:.4g} for {name}"
            return tree, "expectimax search with a fitted value", why
    return search, name, f"{reason}, and it beat a fitted value in every trial episode"


def _search(problem: Problem, budget: int) -> tuple[Method, str, str]:
    if problem.space and not problem.is_listed:
        actions = "too many to list" if problem.space.is_whole.all() else "continuous"
        return (
            CrossEntropy(problem, problem.space, budget),
            "the cross-entropy method",
            f"the actions are {actions}",
        )
    return Beam(problem, budget), "beam search", "the states are too many to list"


def _trial(problem: Problem, method: Method, episode: int) -> float:
    """Plays in the simulator, with the same draws whatever the method, and none that a search uses."""
    state, total = problem.starts[episode % len(problem.starts)], 0.0
    length = min(problem.horizon, _TRIAL_STEPS)
    method.begin()
    for step in range(length):
        if not (values := method.values(state, length - step)):
            break
        rewind = problem.luck.rewind(8 * MOST_DRAWS + episode * _TRIAL_STEPS + step)
        reward, after = problem.model.sample(state, max(values, key=lambda pair: pair[1])[0], [rewind])
        total += reward * problem.discount**step
        if not after:
            break
        (state,) = after
    return total
