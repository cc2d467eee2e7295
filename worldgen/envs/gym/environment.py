"""A Gymnasium environment, with a simulator of it to plan in. States and actions are written as JSON."""

import json
from typing import Any

from worldgen.envs.environment import Feedback, Task
from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import control_task, play_episode, random_policy, total_reward
from worldgen.envs.programs import REFUSAL, Program
from worldgen.envs.simulator.controlled import ControlledEnvironment, JsonAdapter, read_action
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.guest.spaces import element, holds
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest


class GymEnvironment(ControlledEnvironment):
    """An episode is won if its return reaches the environment's threshold, where it has one."""

    def __init__(
        self,
        identifier: str,
        world: Location,
        seeds: range,
        steps: int | None,
        budget: int,
        sandbox: str | None,
    ) -> None:
        simulator = Program(world, "simulator", sandbox)
        with real.make(identifier) as env:
            self._id, self._threshold = real.name(env), env.spec.reward_threshold if env.spec else None
            task = control_task(env, steps or real.step_limit(env), budget)
            idle = json.dumps(
                random_policy(env, 0)(None, 1)
            )  # no action is harmless, so any fixed one will do
            super().__init__(simulator, task, seeds, JsonAdapter(_instructions(env), idle))
        self.name, self.world, self.can_win = f"gym:{self._id}", world, self._threshold is not None
        self.why_lost = f"the return is below {self._threshold or 0:g}"

    def tasks(self, split: str) -> list[Task]:
        return [Task(f"{self._id}, seed {seed}", self._id, data=seed) for seed in self.seeds]

    def open(self, task: Task) -> "_GymGame":
        return _GymGame(real.make(self._id), task.data, self.max_steps, self._threshold)

    def settings(self, split: str) -> dict[str, Any]:
        """Also refuses a simulator of another world, which could run without an error and play nonsense."""
        with real.make(self._id) as env, self._simulator.running() as sandbox:
            declared = ask_guest(sandbox, dict[str, Any], "probes:describe")
            (first,) = play_episode(env, random_policy(env, 0), 0, 1)
            for space, value in (("observation_space", first.state), ("action_space", first.action)):
                if declared.get(space) and ask_guest(
                    sandbox, list[Any], "probes:find_outsider", space, [value]
                ):
                    raise InputError(
                        f"the simulator is not one of {self._id}: its {space} is {declared[space]}, "
                        f"and the environment's is {getattr(env, space)}"
                    )
        return super().settings(split)

    def run_name(self, policy: str, split: str) -> str:
        return self._id

    def random_return(self, task: Task) -> float:
        with real.make(self._id) as env:
            episode = play_episode(env, random_policy(env, task.data), task.data, self.max_steps)
        return total_reward(episode)


class _GymGame:
    def __init__(self, env: real.Env, seed: int, max_steps: int, threshold: float | None) -> None:
        self._env, self._seed, self._max_steps, self._threshold = env, seed, max_steps, threshold

    def reset(self) -> Feedback:
        self._state = json.dumps(plain(self._env.reset(seed=self._seed)[0]))
        self._steps, self._return = 0, 0.0
        return Feedback(self._state)

    def step(self, command: str) -> Feedback:
        self._steps += 1  # a refusal takes a step too
        answer, reward, done = f"{REFUSAL}\n{self._state}", 0.0, self._steps == self._max_steps
        if holds(self._env.action_space, action := read_action(command)):
            state, gain, terminated, truncated, _ = self._env.step(element(self._env.action_space, action))
            answer = self._state = json.dumps(plain(state))
            reward, done = float(gain), bool(done or terminated or truncated)
        self._return += reward
        won = done and self._threshold is not None and self._return >= self._threshold
        return Feedback(answer, reward, done, won)

    def close(self) -> None:
        self._env.close()


def _instructions(env: real.Env) -> str:
    return (
        f"You control Gymnasium's {real.name(env)}, for the highest return. Each observation is the "
        f"state, as JSON. A command is one action of {env.action_space}, as JSON."
    )
