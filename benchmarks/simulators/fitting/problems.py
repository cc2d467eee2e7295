"""Gymnasium's environments with other constants, and noisy records of them."""

import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import play_episode, random_policy

TRANSITIONS = 500
NOISES = ("exact", "1% of the deviation", "1% of the value")


class Problem(NamedTuple):
    file: str
    attributes: dict[str, str]  # Gymnasium's name for each parameter
    settling: str  # the constant that settles the rest if it is given
    combinations: Callable[..., dict[str, float]]  # all that the motion depends on


def _pendulum(GRAVITY, MASS, LENGTH):
    return {"g / l": GRAVITY / LENGTH, "m l^2": MASS * LENGTH**2}


def _acrobot(GRAVITY, MASS_1, MASS_2, LENGTH_1, CENTRE_1, CENTRE_2):
    return {
        "m1 c1^2 + m2 l1^2": MASS_1 * CENTRE_1**2 + MASS_2 * LENGTH_1**2,
        "m2 c2^2": MASS_2 * CENTRE_2**2,
        "m2 l1 c2": MASS_2 * LENGTH_1 * CENTRE_2,
        "g m2 c2": GRAVITY * MASS_2 * CENTRE_2,
        "g (m1 c1 + m2 l1)": GRAVITY * (MASS_1 * CENTRE_1 + MASS_2 * LENGTH_1),
    }


PROBLEMS = {
    "CartPole": Problem(
        "cart_pole.py",
        {"GRAVITY": "gravity", "CART_MASS": "masscart", "POLE_MASS": "masspole", "HALF_LENGTH": "length"},
        "POLE_MASS",
        lambda **_: {},
    ),
    "Pendulum": Problem("pendulum.py", {"GRAVITY": "g", "MASS": "m", "LENGTH": "l"}, "MASS", _pendulum),
    "Acrobot": Problem(
        "acrobot.py",
        {
            "GRAVITY": "g",
            "MASS_1": "LINK_MASS_1",
            "MASS_2": "LINK_MASS_2",
            "LENGTH_1": "LINK_LENGTH_1",
            "CENTRE_1": "LINK_COM_POS_1",
            "CENTRE_2": "LINK_COM_POS_2",
        },
        "GRAVITY",
        _acrobot,
    ),
}


def changed_environment(name, seed):
    """Returns it and its constants. Each is 1.15 to 1.6 times larger or smaller than usual."""
    env, chooser, truth = real.make(name), random.Random(f"{name} {seed}"), {}
    inner = env.unwrapped
    if name == "Acrobot":
        inner.g = 9.8
        inner._dsdt = _with_gravity(inner)
    for parameter, attribute in PROBLEMS[name].attributes.items():
        truth[parameter] = getattr(inner, attribute) * chooser.uniform(1.15, 1.6) ** chooser.choice((-1, 1))
        setattr(inner, attribute, truth[parameter])
    if name == "CartPole":
        inner.total_mass, inner.polemass_length = (
            inner.masscart + inner.masspole,
            inner.masspole * inner.length,
        )
    return env, truth


def _with_gravity(acrobot):
    """Gymnasium fixes Acrobot's gravity at 9.8. At rest and with no torque, all acceleration is gravity's."""
    usual = acrobot._dsdt

    def rates(motion):
        falling = np.array(usual(np.array([*motion[:2], 0, 0, 0])))
        return np.array(usual(motion)) + (acrobot.g / 9.8 - 1) * falling

    return rates


def recorded(env, seed):
    transitions = []
    while len(transitions) < TRANSITIONS:
        episode_seed = 1000 * seed + len(transitions)
        steps = min(100, TRANSITIONS - len(transitions))
        transitions += play_episode(env, random_policy(env, episode_seed), episode_seed, steps)
    return transitions


def with_noise(transitions, noise, seed):
    """Each state is measured once, so a next state is the state of the following transition.

    The reward is noisy too where it is a measured quantity, and not a count.
    """
    if noise == "exact":
        return transitions
    chooser, measured = np.random.default_rng(seed), {}
    states, rewards = (
        np.array([getattr(item, part) for item in transitions]) for part in ("state", "reward")
    )

    def noisy(value, all_values):
        size = all_values.std(axis=0) if noise == NOISES[1] else np.abs(value)
        return (value + 0.01 * size * chooser.standard_normal(np.shape(value))).tolist()

    def state(value):
        return measured.setdefault(tuple(value), noisy(value, states))

    return [
        item.model_copy(
            update={
                "state": state(item.state),
                "next_state": state(item.next_state),
                "reward": noisy(item.reward, rewards) if (rewards % 1).any() else item.reward,
            }
        )
        for item in transitions
    ]
