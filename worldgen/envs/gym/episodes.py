"""Plays episodes in a real environment, at random or by model-predictive control."""

import random
from collections.abc import Callable
from typing import Any, TypeAlias

from worldgen.envs.gym import real
from worldgen.envs.gym.true_model import TrueModel
from worldgen.envs.simulator.controller import ControlTask, prepare_call, seconds_for
from worldgen.guest.control.actions import ActionSpace
from worldgen.guest.control.choice import PREPARATION, Decider
from worldgen.guest.control.model import Model
from worldgen.guest.control.scenarios import FIRST_SEED
from worldgen.guest.control.survey import Problem
from worldgen.guest.planning import STARTS
from worldgen.guest.spaces import element, holds
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import CodeFailed, Failure, Sandbox

GymPolicy: TypeAlias = Callable[
    [Any, int], Any
]  # from a state and the steps left to an action, as plain data

_RECORDING_BUDGET = 700


def play_episode(env: real.Env, policy: GymPolicy, seed: int, steps: int) -> list[SimulatorTransition]:
    state, transitions = plain(env.reset(seed=seed)[0]), []
    for left in range(steps, 0, -1):
        action = element(env.action_space, policy(state, left))
        observation, reward, terminated, truncated, _ = env.step(action)
        before, state = state, plain(observation)
        # Running out of time is not a property of the state, so it does not count as done.
        transitions.append(
            SimulatorTransition.of(before, plain(action), state, float(reward), bool(terminated))
        )
        if terminated or truncated:
            break
    return transitions


def total_reward(episode: list[SimulatorTransition]) -> float:
    return sum(transition.reward for transition in episode)


def random_policy(env: real.Env, seed: int) -> GymPolicy:
    env.action_space.seed(seed)
    return lambda *_: plain(env.action_space.sample())


def control_task(env: real.Env, steps: int, budget: int) -> ControlTask:
    """The first states are drawn with the planner's own seeds."""
    starts = [plain(env.reset(seed=FIRST_SEED + number)[0]) for number in range(STARTS)]
    return ControlTask(steps, 1.0, budget, real.plannable_actions(env), starts)


def policy_in(model: Any, task: ControlTask, prepare: bool = True) -> GymPolicy:
    """Plans in a model of our own, which needs no sandbox."""
    assert task.actions
    problem = Problem(Model(model, lambda _: None), ActionSpace(task.actions), task.starts, task.horizon, 1.0)
    decider = Decider(problem, task.budget, prepare)

    def act(state: Any, left: int) -> Any:
        if left == task.horizon:
            decider.begin()
        return decider.act(state, left)

    return act


def simulator_policy(env: real.Env, sandbox: Sandbox, task: ControlTask) -> GymPolicy:
    """Plans in the simulator that the sandbox holds. Each decision is one call."""
    ask_guest(sandbox, *prepare_call(task), seconds=seconds_for(PREPARATION * task.budget))

    def act(state: Any, left: int) -> Any:
        if left == task.horizon:
            ask_guest(sandbox, None, "planning:begin")
        action = ask_guest(sandbox, Any, "planning:act", state, left, seconds=seconds_for(task.budget))
        if not holds(env.action_space, action):
            raise CodeFailed(Failure("data", f"the search gave {action!r:.80}, which is not an action"))
        return action

    return act


def record(env: real.Env, count: int = 3000, seed: int = 0) -> list[SimulatorTransition]:
    """Random play, and a share of good play, which reaches the goals that random play misses."""
    transitions: list[SimulatorTransition] = []
    coin = random.Random(seed)
    # Planning in MuJoCo is slow, and its rewards are dense.
    guided = count // 15 if TrueModel.exists_for(env) and not hasattr(env.unwrapped, "init_qpos") else 0
    if guided:
        task = control_task(env, real.DEFAULT_STEPS, _RECORDING_BUDGET)
        planned = policy_in(TrueModel(env), task, prepare=False)
    while len(transitions) < count:
        episode_seed = coin.randrange(2**31)
        policy = random_policy(env, episode_seed)
        if len(transitions) < guided:
            policy = _mix(planned, policy, coin)
        transitions += play_episode(
            env, policy, episode_seed, min(real.DEFAULT_STEPS, count - len(transitions))
        )
    return transitions


def _mix(usual: GymPolicy, other: GymPolicy, coin: random.Random) -> GymPolicy:
    return lambda *now: (other if coin.random() < 0.25 else usual)(*now)
