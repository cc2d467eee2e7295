"""A Gymnasium environment, with a simulator of it to plan in. States and actions are written as JSON."""

import json
import os
from collections.abc import Sequence
from typing import Any

from worldgen.envs.environment import BaseEnvironment, Feedback, Task
from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import play_episode, random_policy, simulator_policy, total_reward
from worldgen.envs.programs import REFUSAL, FactlessAdapter, Program
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.guest.spaces import element, holds
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest


class GymEnvironment(BaseEnvironment):
    """A task is a seed. It is won if its return reaches the environment's threshold."""

    has_goal = has_rules = False

    def __init__(
        self,
        identifier: str,
        world: Location,
        seeds: range,
        steps: int | None,
        budget: int,
        sandbox: str | None,
    ) -> None:
        self._simulator = Program(world, "simulator", sandbox)
        self.world, self._seeds, self._budget = world, seeds, budget
        with real.make(identifier) as env:
            self._id, self.max_steps = real.name(env), steps or real.step_limit(env)
            self._threshold = env.spec.reward_threshold if env.spec else None
            idle = json.dumps(random_policy(env, 0)(None))  # no action is harmless, so any fixed one will do
            self._adapter = FactlessAdapter(_instructions(env), idle)
        self.name = f"gym:{self._id}"
        self.why_lost = "it sets no return that counts as a win"
        if self._threshold is not None:
            self.why_lost = f"the return is below {self._threshold:g}"
        self.backend = ""

    def tasks(self, split: str) -> list[Task]:
        return [Task(f"{self._id}, seed {seed}", self._id, data=seed) for seed in self._seeds]

    def open(self, task: Task) -> "_GymGame":
        return _GymGame(real.make(self._id), task.data, self.max_steps, self._threshold)

    def adapter(self) -> FactlessAdapter:
        return self._adapter

    def controller(self, task: Task) -> "_SimulatorController":
        return _SimulatorController(real.make(self._id), self._simulator, task.data, self._budget)

    def settings(self, split: str) -> dict[str, Any]:
        """Also refuses a simulator of another world, which could run without an error and play nonsense."""
        with real.make(self._id) as env, self._simulator.running() as sandbox:
            real.plannable_actions(env)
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
            self.backend = sandbox.backend
        return {
            "environment": self.name,
            "world": os.fspath(self.world or ""),
            "program": self._simulator.digest,
            "sandbox": self.backend,
            "steps": self.max_steps,
            "budget": self._budget,
        }

    def run_name(self, policy: str, split: str) -> str:
        return self._id

    def random_returns(self) -> list[float]:
        """Returns what random actions earn from the same first states."""
        with real.make(self._id) as env:
            episodes = [
                play_episode(env, random_policy(env, seed), seed, self.max_steps) for seed in self._seeds
            ]
        return [total_reward(episode) for episode in episodes]

    def close(self) -> None:
        self._simulator.close()


class _GymGame:
    def __init__(self, env: real.Env, seed: int, max_steps: int, threshold: float | None) -> None:
        self._env, self._seed, self._max_steps, self._threshold = env, seed, max_steps, threshold

    def reset(self) -> Feedback:
        self._state = json.dumps(plain(self._env.reset(seed=self._seed)[0]))
        self._steps, self._return = 0, 0.0
        return Feedback(self._state)

    def step(self, command: str) -> Feedback:
        if not _is_action(self._env, command):
            return Feedback(f"{REFUSAL}\n{self._state}")
        action = element(self._env.action_space, json.loads(command))
        state, reward, terminated, truncated, _ = self._env.step(action)
        self._state = json.dumps(plain(state))
        self._steps += 1
        self._return += float(reward)
        done = bool(terminated or truncated) or self._steps == self._max_steps
        won = done and self._threshold is not None and self._return >= self._threshold
        return Feedback(self._state, float(reward), done, won)

    def close(self) -> None:
        self._env.close()


class _SimulatorController:
    def __init__(self, env: real.Env, simulator: Program, seed: int, budget: int) -> None:
        self._env, self._simulator = env, simulator
        with simulator.running() as sandbox:
            self._act = simulator_policy(env, sandbox, seed, budget)

    def plan(self, observation: str, commands: Sequence[str]) -> list[str]:
        with self._simulator.running():
            return [json.dumps(self._act(json.loads(observation.removeprefix(REFUSAL))))]

    def veto(self, command: str, commands: Sequence[str]) -> str:
        return "" if _is_action(self._env, command) else f"that is not in {self._env.action_space}"


def _is_action(env: real.Env, command: str) -> bool:
    try:
        return holds(env.action_space, json.loads(command))
    except (ValueError, RecursionError):
        return False


def _instructions(env: real.Env) -> str:
    return (
        f"You control Gymnasium's {real.name(env)}, for the highest return. Each observation is the "
        f"state, as JSON. A command is one action of {env.action_space}, as JSON."
    )
