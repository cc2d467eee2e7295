"""Opens a real environment by its id, and reads its documentation."""

import inspect
import logging
import re
import warnings
from importlib import import_module
from typing import Any, TypeAlias

import gymnasium
from gymnasium import spaces

from worldgen.errors import InputError, how_to_install
from worldgen.guest import InterfaceError
from worldgen.guest.control.actions import ActionSpace
from worldgen.guest.spaces import describe_space

Env: TypeAlias = gymnasium.Env[Any, Any]

DEFAULT_STEPS = 200  # for an environment that sets no limit of its own
_logger = logging.getLogger(__name__)
_MOST_NUMBERS = 2000
_ABOUT_THE_LIBRARY = re.compile(
    r"^ *## (Version History|References|Vectorized|Information|Credits).*?(?=^ *## |\Z)", re.M | re.S
)


def make(identifier: str) -> Env:
    """An id without a version means the latest."""
    try:
        with warnings.catch_warnings(action="ignore"):
            _route_mujoco_warnings(identifier)
            env = gymnasium.make(identifier)
        describe_space(env.observation_space)
    except (gymnasium.error.Error, ImportError, InterfaceError, ValueError) as error:
        advice = f" ({how_to_install('mujoco')})" if "mujoco" in str(error).lower() else ""
        raise InputError(f"cannot open the Gymnasium environment {identifier}: {error}{advice}") from None
    if (size := spaces.flatdim(env.observation_space)) > _MOST_NUMBERS and env.observation_space.shape:
        raise InputError(f"{identifier} observes {size:,} numbers; a simulator may have {_MOST_NUMBERS:,}")
    return env


def name(env: Env) -> str:
    return env.spec.id if env.spec else type(env.unwrapped).__name__


def step_limit(env: Env) -> int:
    return (env.spec and env.spec.max_episode_steps) or DEFAULT_STEPS


def documentation(env: Env) -> str:
    """A spec: what the environment says of itself, without the parts about the library.

    "Arguments" stays, since it holds the rules that each option turns on.
    """
    text = _ABOUT_THE_LIBRARY.sub("", inspect.cleandoc(type(env.unwrapped).__doc__ or "")).strip()
    if not text:
        raise InputError(f"{name(env)} has no documentation to serve as a spec; give a spec file too")
    options = ", ".join(f"{key}={value!r}" for key, value in (env.spec.kwargs if env.spec else {}).items())
    return (
        f"# {name(env)}\n\n{text}\n\n## This variant\n\n"
        f"- Options, which overrule the defaults and examples above: {options or 'none'}\n"
        f"- Observation space: {env.observation_space}\n"
        f"- Action space: {env.action_space}\n"
    )


def plannable_actions(env: Env) -> list[Any]:
    try:
        return ActionSpace(describe_space(env.action_space)).description
    except InterfaceError as error:
        raise InputError(
            f"cannot plan in {name(env)}, whose actions are {env.action_space}: {error}"
        ) from None


def _route_mujoco_warnings(identifier: str) -> None:
    """Left alone, MuJoCo prints them to standard output and writes a log into the current folder."""
    entries = [spec.entry_point for spec in gymnasium.registry.values() if identifier in (spec.id, spec.name)]
    if "gymnasium.envs.mujoco" in str(entries):
        import_module("mujoco").set_mju_user_warning(_logger.debug)
