"""Use a simulator: as a Gymnasium environment, or as the model that plans in a real one."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from worldgen.agent.score import Score
from worldgen.api.play import PlaySettings, play_environment
from worldgen.envs.gym import real
from worldgen.envs.gym.environment import GymEnvironment
from worldgen.envs.gym.episodes import BUDGET
from worldgen.envs.gym.simulated import SimulatedEnv
from worldgen.envs.programs import Program
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.sandboxing import start_sandbox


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
    source, lender = Program(world, "simulator", sandbox).source, real.make(like) if like else None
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
    settings = PlaySettings(world=world, limit=episodes, seed=seed, out=out, sandbox=sandbox)
    return control_gym(environment, settings, steps, budget, progress)[0]


def control_gym(
    identifier: str, settings: PlaySettings, steps: int | None, budget: int, progress: Callable[[str], None]
) -> tuple[Control, Score]:
    """Plays the seeds from `settings.seed` on, and random actions on the same seeds."""
    count, seed = settings.limit or 0, settings.seed
    if min(count, budget, 1 if steps is None else steps) < 1 or seed < 0 or settings.world is None:
        raise InputError("episodes, steps and budget must be at least 1, and the seed at least 0")
    environment = GymEnvironment(
        identifier, settings.world, range(seed, seed + count), steps, budget, settings.sandbox
    )
    score = play_environment(environment, settings, progress=lambda tracker: progress(tracker.news))
    names = {task.name for task in environment.tasks("")}
    played = [episode for episode in open_run(score.run).events(Episode) if episode.game in names]
    control = Control(
        score.run, environment.backend, played, score.mean_return, fmean(environment.random_returns())
    )
    return control, score
