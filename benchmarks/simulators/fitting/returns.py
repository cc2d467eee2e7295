"""How well a fitted simulator serves for control."""

from statistics import fmean
from unittest.mock import patch

from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import (
    control_task,
    play_episode,
    policy_in,
    random_policy,
    simulator_policy,
    total_reward,
)
from worldgen.envs.gym.true_model import TrueModel
from worldgen.envs.simulator.controller import BUDGET
from worldgen.sandboxing import load_program

STEPS = 200


def normalised_returns(env, twin, box, sources, episodes, seed):
    """For each simulator: 0 is random play, and 1 is the same planner in `twin`, a second copy of `env`."""
    seeds, task = range(10_000 * seed, 10_000 * seed + episodes), control_task(env, STEPS, BUDGET)

    def mean_return(policy):
        return fmean(total_reward(play_episode(env, policy, at, STEPS)) for at in seeds)

    worst = mean_return(random_policy(env, seed))
    with patch.object(real, "make", return_value=twin):  # a copy made by name would have the usual constants
        best = mean_return(policy_in(TrueModel(env), task))
    returns = []
    for source in sources:
        load_program(box, {"simulator.py": source})
        gained = mean_return(simulator_policy(env, box, task))
        returns.append((gained - worst) / (best - worst) if best > worst else None)
    return returns
