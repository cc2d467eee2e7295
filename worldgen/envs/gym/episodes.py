"""Plays episodes in a real environment, at random or by model-predictive control."""

import random
from collections.abc import Callable
from typing import Any, TypeAlias

from worldgen.envs.gym import real
from worldgen.envs.gym.true_model import TrueModel
from worldgen.guest.session import make_planner
from worldgen.guest.spaces import element, holds
from worldgen.guest.values import plain
from worldgen.sandboxing import ask_guest
from worldgen.world.transitions import SimulatorTransition
from worldgen_sandbox import CodeFailed, Failure, Sandbox

GymPolicy: TypeAlias = Callable[[Any], Any]  # from a state to an action, both plain data

BUDGET = 4000  # simulated steps for each decision
_RECORDING_BUDGET = 700


def play_episode(env: real.Env, policy: GymPolicy, seed: int, steps: int) -> list[SimulatorTransition]:
    state, transitions = plain(env.reset(seed=seed)[0]), []
    for _ in range(steps):
        action = element(env.action_space, policy(state))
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
    return lambda _: plain(env.action_space.sample())


def true_policy(env: real.Env, seed: int, budget: int) -> GymPolicy:
    return make_planner(TrueModel(env, seed), real.plannable_actions(env), budget, seed).act


def simulator_policy(env: real.Env, sandbox: Sandbox, seed: int, budget: int) -> GymPolicy:
    """Plans in the simulator that the sandbox holds. Each decision is one call."""
    ask_guest(sandbox, None, "session:start_planning", real.plannable_actions(env), budget, seed)

    def act(state: Any) -> Any:
        action = ask_guest(sandbox, Any, "session:act", state, seconds=max(30, budget / 100))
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
    while len(transitions) < count:
        episode_seed = coin.randrange(2**31)
        policy = random_policy(env, episode_seed)
        if len(transitions) < guided:
            policy = _mix(true_policy(env, episode_seed, _RECORDING_BUDGET), policy, coin)
        transitions += play_episode(
            env, policy, episode_seed, min(real.DEFAULT_STEPS, count - len(transitions))
        )
    return transitions


def _mix(usual: GymPolicy, other: GymPolicy, coin: random.Random) -> GymPolicy:
    return lambda state: (other if coin.random() < 0.25 else usual)(state)
