"""A simulator as its own environment. The agent plans in one copy, and acts in another with other seeds."""

import json
from typing import Any

from pydantic import BaseModel, Field, FiniteFloat, PositiveInt

from worldgen.envs.environment import Feedback, Task
from worldgen.envs.programs import REFUSAL, Program
from worldgen.envs.simulator.controlled import ControlledEnvironment, JsonAdapter, read_action
from worldgen.envs.simulator.controller import ControlTask
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.sandboxing import ask_guest


class Terms(BaseModel):
    """What a simulator says of its own problem."""

    horizon: PositiveInt
    discount: float = Field(gt=0, le=1)
    about: str
    actions: str
    some_action: Any

    def task(self, steps: int | None, discount: float | None, budget: int) -> ControlTask:
        """The user's steps and discount come before the simulator's."""
        if min(budget, 1 if steps is None else steps) < 1:
            raise InputError("steps and budget must be at least 1")
        if not (discount is None or 0 < discount <= 1):
            raise InputError(f"the discount must be above 0 and at most 1, not {discount}")
        return ControlTask(steps or self.horizon, discount or self.discount, budget)


def terms_of(simulator: Program) -> Terms:
    terms: Terms = _ask(simulator, Terms, "terms")
    return terms


class SimulatorEnvironment(ControlledEnvironment):
    """Its rewards are discounted to the episode's start, so that their sum is what the planner aims at."""

    name = default_split = "simulator"
    can_win = False

    def __init__(
        self,
        world: Location,
        seeds: range,
        steps: int | None,
        discount: float | None,
        budget: int,
        sandbox: str | None,
    ) -> None:
        self.world, self._played = world, Program(world, "simulator", sandbox)
        try:
            terms = terms_of(self._played)
            task = terms.task(steps, discount, budget)
            adapter = JsonAdapter(_instructions(terms), json.dumps(terms.some_action))
            super().__init__(Program(world, "simulator", sandbox), task, seeds, adapter)
        except BaseException:
            self._played.close()
            raise

    def tasks(self, split: str) -> list[Task]:
        return [Task(f"seed {seed}", data=seed) for seed in self.seeds]

    def open(self, task: Task) -> "_SimulatedGame":
        return _SimulatedGame(self._played, task.data, self._task.discount)

    def random_return(self, task: Task) -> float:
        rewards: list[float] = _ask(
            self._played, list[FiniteFloat], "random_rewards", task.data, self.max_steps
        )
        return sum(reward * self._task.discount**step for step, reward in enumerate(rewards))

    def run_name(self, policy: str, split: str) -> str:
        return f"{policy}-simulator"

    def close(self) -> None:
        self._played.close()
        super().close()


class _SimulatedGame:
    def __init__(self, simulator: Program, seed: int, discount: float) -> None:
        self._simulator, self._seed, self._discount = simulator, seed, discount

    def reset(self) -> Feedback:
        self._state, self._steps = json.dumps(_ask(self._simulator, Any, "reset", self._seed, None)), 0
        return Feedback(self._state)

    def step(self, command: str) -> Feedback:
        outcome = _ask(self._simulator, tuple[Any, FiniteFloat, bool] | None, "play", read_action(command))
        if outcome is None:
            return Feedback(f"{REFUSAL}\n{self._state}")
        state, reward, done = outcome
        self._state, self._steps = json.dumps(state), self._steps + 1
        return Feedback(self._state, reward * self._discount ** (self._steps - 1), done)


def _ask(simulator: Program, shape: Any, function: str, *arguments: Any) -> Any:
    with simulator.running() as sandbox:
        return ask_guest(sandbox, shape, f"session:{function}", *arguments)


def _instructions(terms: Terms) -> str:
    return (
        "You control a simulator, for the highest sum of rewards. Each observation is the state, as JSON. "
        f"A command is one action of {terms.actions}, as JSON, "
        f"such as {json.dumps(terms.some_action)}.\n{terms.about}"
    ).strip()
