"""The one place where this benchmark uses the controller."""

from statistics import fmean
from unittest.mock import patch

from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import (
    BUDGET,
    play_episode,
    random_policy,
    simulator_policy,
    total_reward,
    true_policy,
)
from worldgen.sandboxing import load_program

STEPS = 200


def normalised_returns(env, twin, box, sources, episodes, seed):
    """For each simulator: 0 is random play, and 1 is the same planner in `twin`, a second copy of `env`."""
    seeds = range(10_000 * seed, 10_000 * seed + episodes)

    def mean_return(policy):
        return fmean(total_reward(play_episode(env, policy(at), at, STEPS)) for at in seeds)

    worst = mean_return(lambda at: random_policy(env, at))
    with patch.object(real, "make", return_value=twin):  # a copy made by name would have the usual constants
        best = mean_return(lambda at: true_policy(env, at, BUDGET))
    returns = []
    for source in sources:
        load_program(box, {"simulator.py": source})
        gained = mean_return(lambda at: simulator_policy(env, box, at, BUDGET))
        returns.append((gained - worst) / (best - worst) if best > worst else None)
    return returns
