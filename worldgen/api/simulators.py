"""Use a simulator: as a Gymnasium environment, or as the model that plans in a real one."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from worldgen.envs.gym import real
from worldgen.envs.gym.episodes import BUDGET, play_episode, random_policy, simulator_policy, total_reward
from worldgen.envs.gym.simulated import SimulatedEnv
from worldgen.errors import InputError
from worldgen.files import Location, read_text, unused_path
from worldgen.runs import start_run
from worldgen.runs.events import Episode, Started, Step
from worldgen.sandboxing import ask_guest, load_program, program_errors, start_sandbox
from worldgen.world import open_world
from worldgen.world.transitions import Transition
from worldgen_sandbox import Sandbox

_FILE = "simulator.py"


@dataclass(frozen=True)
class Control:
    """How planning in a simulator did in the real environment."""

    run: Path
    sandbox: str  # the backend
    episodes: list[Episode]
    mean_return: float
    random_return: float  # of random actions, from the same first states


def open_simulator(world: Location, *, like: str | None = None, sandbox: str | None = None) -> real.Env:
    """A Gymnasium environment over a world's folder or a simulator's file. Close it after use.

    The simulator runs in a sandbox. If it has no spaces or no `reset`, `like` names the real environment
    that lends them. Episodes have no step limit; Gymnasium's TimeLimit wrapper adds one.
    """
    source, lender = _source(Path(world)), real.make(like) if like else None
    opened = start_sandbox(sandbox)
    try:
        return SimulatedEnv(source, opened, lender)
    except BaseException:
        opened.close()
        raise


def play_gym(
    environment: str,
    world: Location,
    *,
    episodes: int = 3,
    steps: int | None = None,
    budget: int = BUDGET,
    seed: int = 0,
    out: Location | None = None,
    sandbox: str | None = None,
    progress: Callable[[str], None] = lambda news: None,
) -> Control:
    """Plays a Gymnasium environment, planning in the world's simulator before each step, and writes a run.

    `steps` shortens an episode, and `budget` is the number of simulated steps for each decision.
    """
    if min(episodes, budget, 1 if steps is None else steps) < 1 or seed < 0:
        raise InputError("episodes, steps and budget must be at least 1, and the seed at least 0")
    source, env = _source(Path(world)), real.make(environment)
    name, steps = real.name(env), steps or real.step_limit(env)
    folder = Path(out) if out else unused_path(Path("runs", re.sub(r"\W", "-", name)))
    with env, start_sandbox(sandbox) as opened, program_errors(_FILE):
        load_program(opened, {_FILE: source})
        _require_same_states(env, opened)
        settings = {"environment": f"gym:{name}", "policy": "planner", "world": os.fspath(world)}
        sizes = {"sandbox": opened.backend, "steps": steps, "budget": budget, "seed": seed}
        run = start_run(folder, Started(kind="play", settings=settings | sizes))
        played, by_chance = [], []
        for at in range(seed, seed + episodes):
            transitions = play_episode(env, simulator_policy(env, opened, at, budget), at, steps)
            played.append(_episode(env, at, transitions))
            run.append(played[-1])
            by_chance.append(total_reward(play_episode(env, random_policy(env, at), at, steps)))
            progress(f"seed {at}: return {played[-1].total_reward:g} in {len(transitions)} steps")
    mean_return = fmean(episode.total_reward or 0 for episode in played)
    return Control(folder, opened.backend, played, mean_return, fmean(by_chance))


def _source(path: Path) -> str:
    return read_text(path) if path.is_file() else open_world(path).source("simulator")


def _require_same_states(env: real.Env, sandbox: Sandbox) -> None:
    """A simulator of another world could run without an error, and play nonsense."""
    real.plannable_actions(env)
    declared = ask_guest(sandbox, dict[str, Any], "probes:describe")
    (first,) = play_episode(env, random_policy(env, 0), 0, 1)
    for space, value in (("observation_space", first.state), ("action_space", first.action)):
        if declared.get(space) and ask_guest(sandbox, list[Any], "probes:find_outsider", space, [value]):
            raise InputError(
                f"the simulator is not one of {real.name(env)}: its {space} is {declared[space]}, "
                f"and the environment's is {getattr(env, space)}"
            )


def _episode(env: real.Env, seed: int, transitions: list[Transition]) -> Episode:
    total, threshold = total_reward(transitions), env.spec.reward_threshold if env.spec else None
    won = threshold is not None and total >= threshold
    shortfall = (
        "it sets no return that counts as a win"
        if threshold is None
        else f"the return is below {threshold:g}"
    )
    return Episode(
        game=f"{real.name(env)}, seed {seed}",
        task_type=real.name(env),
        won=won,
        steps=[
            Step(observation=json.dumps(item.state), command=json.dumps(item.action)) for item in transitions
        ],
        last_observation=json.dumps(transitions[-1].next_state),
        reason="" if won else shortfall,
        total_reward=total,
    )
