"""Chooses actions by planning in a simulator. The search runs in the sandbox, one call a decision."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

from pydantic import FiniteFloat

from worldgen.envs.programs import Program
from worldgen.errors import InputError
from worldgen.guest import InterfaceError
from worldgen.guest.control.choice import PREPARATION
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest

BUDGET = 4000  # simulated steps for each decision

_SECONDS_A_STEP = 0.01  # a last resort: the sandbox's watchdog stops most hangs sooner, and says where
_LEAST_SECONDS = 30


class ControlTask(NamedTuple):
    """Without `actions` and `starts`, the simulator's own serve."""

    horizon: int
    discount: float = 1.0
    budget: int = BUDGET
    actions: list[Any] | None = None  # as `describe_space` writes them
    starts: Sequence[Any] = ()


class Preparation(NamedTuple):
    method: str
    reason: str
    typical_reward: float  # the mean size of one step's, in random play


def prepare_call(task: ControlTask) -> tuple[Any, ...]:
    """Returns the arguments of `ask_guest` after the sandbox."""
    arguments = task.actions, list(task.starts), task.horizon, task.discount, task.budget
    return Preparation, "planning:prepare", *arguments


def seconds_for(steps: int) -> float:
    return max(_LEAST_SECONDS, steps * _SECONDS_A_STEP)


class SimulatorController:
    """Call `act(state)` for each action, and `close()` at the end, or use it in a `with` block."""

    def __init__(self, program: Program, task: ControlTask) -> None:
        self._program, self._task = program, task
        self._preparation: Preparation | None = None

    @property
    def method(self) -> str:
        """How it chooses, such as "dynamic programming"."""
        return self.prepare().method

    @property
    def reason(self) -> str:
        """Why that method suits this simulator."""
        return self.prepare().reason

    def act(self, state: Any, steps_left: int | None = None) -> Any:
        """Returns the best action, as plain data. Raises InputError if the simulator fails.

        `steps_left` includes this one. It matters near an episode's end, unless the state counts steps.
        """
        if steps_left is not None and steps_left < 1:
            raise InputError(f"steps_left must be at least 1, not {steps_left}")
        try:
            return self._ask(Any, "act", plain(state), steps_left)
        except InterfaceError as error:
            raise InputError(str(error)) from None

    def regrets(self, state: Any, steps_left: int, actions: Sequence[Any]) -> list[float | None]:
        """Returns how much less than the best each action is expected to earn; None if it is not allowed."""
        found: list[float | None] = self._ask(list[FiniteFloat | None], "regrets", state, steps_left, actions)
        return found

    def reset(self) -> None:
        """Forgets the searches so far, so that an episode does not depend on the one before."""
        self._ask(None, "begin")

    def prepare(self) -> Preparation:
        """Chooses the method, and solves or fits what it needs. Each process does this once."""
        if self._preparation is None:
            seconds = seconds_for(PREPARATION * self._task.budget)
            with self._program.running() as sandbox:
                self._preparation = ask_guest(sandbox, *prepare_call(self._task), seconds=seconds)
        return self._preparation

    def close(self) -> None:
        self._program.close()
        self._preparation = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_preparation": None}

    def _ask(self, shape: Any, function: str, *arguments: Any) -> Any:
        preparation, self._preparation = self.prepare(), None  # a failure may cost the sandbox its state
        with self._program.running() as sandbox:
            seconds = seconds_for(10 * self._task.budget)
            answer = ask_guest(sandbox, shape, f"planning:{function}", *arguments, seconds=seconds)
        self._preparation = preparation
        return answer
