"""The Code World Models Benchmark (Dainese et al., 2024): how well a simulator predicts, and plans."""

import re
from collections.abc import Callable
from statistics import fmean
from typing import Any

from pydantic import BaseModel

from worldgen.checks.simulator import FILE, do_nothing_accuracy, measure_accuracy
from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import (
    GymPolicy,
    control_task,
    play_episode,
    policy_in,
    random_policy,
    record,
    simulator_policy,
    total_reward,
)
from worldgen.envs.gym.true_model import TrueModel
from worldgen.sandboxing import load_program
from worldgen_sandbox import CodeFailed, Sandbox

# Without versions, which gives today's.
CLASSIC = ("Blackjack", "CliffWalking", "Taxi", "Acrobot", "CartPole", "MountainCar", "Pendulum")
MUJOCO = (
    *("Ant", "HalfCheetah", "Hopper", "Humanoid", "HumanoidStandup", "InvertedDoublePendulum"),
    *("InvertedPendulum", "Pusher", "Reacher", "Swimmer", "Walker2d"),
)

_SCORING_SEED = 1000  # generation records with seed 0
_HANDS = 50  # of Blackjack for one episode of the others: a hand is a step or two, and mostly luck


class Sizes(BaseModel):
    episodes: int
    steps: int
    budget: int


class SimulatorScore(BaseModel):
    accuracy: float
    normalised_return: float | None  # None if the planner does no better than chance in the true environment
    mean_return: float


class CwmbResult(BaseModel):
    environment: str
    simulator: SimulatorScore
    do_nothing: SimulatorScore
    random_return: float
    true_return: float
    transitions: int
    failure: str = ""  # a simulator that fails predicts nothing, and plays no better than chance


def folder_name(environment: str) -> str:
    """CliffWalking is kept in cliff_walking."""
    return re.sub(r"(?<=[a-z])(?=[A-Z])", "_", environment).lower()


def score_simulator(env: real.Env, source: str, sandbox: Sandbox, sizes: Sizes) -> CwmbResult:
    """Accuracy is on new transitions, and only on states and actions that generation never shows."""
    transitions = [item for item in record(env, seed=_SCORING_SEED) if item.held_out]
    count = sizes.episodes * (_HANDS if real.name(env).startswith("Blackjack") else 1)
    seeds = range(_SCORING_SEED, _SCORING_SEED + count)
    task = control_task(env, min(sizes.steps, real.step_limit(env)), sizes.budget)

    def mean_return(policy: Callable[[int], GymPolicy]) -> float:
        return fmean(total_reward(play_episode(env, policy(seed), seed, task.horizon)) for seed in seeds)

    worst = mean_return(lambda seed: random_policy(env, seed))
    true = policy_in(TrueModel(env), task)
    best = mean_return(lambda _: true)

    def score(accuracy: float, gained: float) -> SimulatorScore:
        normalised = (gained - worst) / (best - worst) if best > worst else None
        return SimulatorScore(accuracy=accuracy, normalised_return=normalised, mean_return=gained)

    accuracy, gained, failure = 0.0, worst, ""
    try:
        load_program(sandbox, {FILE: source})
        accuracy = measure_accuracy(sandbox, transitions).mean
        simulated = simulator_policy(env, sandbox, task)
        gained = mean_return(lambda _: simulated)
    except CodeFailed as error:
        failure = str(error)
    blind = policy_in(_DoNothing(), task)
    idle = mean_return(lambda _: blind)
    return CwmbResult(
        environment=real.name(env),
        simulator=score(accuracy, gained),
        do_nothing=score(do_nothing_accuracy(transitions).mean, idle),
        random_return=worst,
        true_return=best,
        transitions=len(transitions),
        failure=failure,
    )


class _DoNothing:
    def set_state(self, state: Any) -> None:
        self._state = state

    def step(self, action: Any) -> tuple[Any, float, bool]:
        return self._state, 0.0, False
