"""Use a simulator: to decide, as a Gymnasium environment, or as the model that plans in a real one."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from worldgen.agent.score import Score, episode_return
from worldgen.api.play import PlaySettings, play_environment
from worldgen.envs.programs import Program
from worldgen.envs.registry import shipped_environment
from worldgen.envs.simulator.controlled import ControlledEnvironment
from worldgen.envs.simulator.controller import BUDGET, SimulatorController
from worldgen.envs.simulator.environment import terms_of
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.report.intervals import mean
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.sandboxing import start_sandbox

if TYPE_CHECKING:
    from worldgen.envs.gym.real import Env


@dataclass(frozen=True)
class Control:
    """How planning in a simulator did. A margin is half of a 95% interval, and None for one episode."""

    run: Path
    sandbox: str  # the backend
    episodes: list[Episode]
    mean_return: float
    random_return: float  # of random actions, on the same seeds
    margin: float | None = None
    random_margin: float | None = None
    method: str = ""
    why: str = ""  # that method was chosen


def load_controller(
    world: Location,
    *,
    steps: int | None = None,
    discount: float | None = None,
    budget: int = BUDGET,
    sandbox: str | None = None,
) -> SimulatorController:
    """Returns what chooses actions in a world's folder or a simulator's file: call `act(state)`.

    `steps` is an episode's length and `discount` the worth of a reward that comes a step later; both default
    to the simulator's own. `budget` is the number of simulated steps for each decision.
    """
    simulator = Program(world, "simulator", sandbox)
    try:
        controller = SimulatorController(simulator, terms_of(simulator).task(steps, discount, budget))
        controller.prepare()
    except BaseException:
        simulator.close()
        raise
    return controller


def open_simulator(world: Location, *, like: str | None = None, sandbox: str | None = None) -> "Env":
    """A Gymnasium environment over a world's folder or a simulator's file. Close it after use.

    The simulator runs in a sandbox. If it has no spaces or no `reset`, `like` names the real environment
    that lends them. Episodes have no step limit; Gymnasium's TimeLimit wrapper adds one.
    """
    from worldgen.envs.gym import real  # needs Gymnasium, which the rest does not
    from worldgen.envs.gym.simulated import SimulatedEnv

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
    return control(environment, settings, steps, budget, progress=progress)[0]


def control(
    gym: str | None,
    settings: PlaySettings,
    steps: int | None,
    budget: int,
    discount: float | None = None,
    progress: Callable[[str], None] = lambda news: None,
) -> tuple[Control, Score]:
    """Plays the seeds from `settings.seed` on, in Gymnasium or else in a second copy of the simulator."""
    count, seed = settings.limit or 0, settings.seed
    if min(count, budget, 1 if steps is None else steps) < 1 or seed < 0 or settings.world is None:
        raise InputError("episodes, steps and budget must be at least 1, and the seed at least 0")
    seeds = range(seed, seed + count)
    if gym is None:
        opened = shipped_environment(
            "simulator", settings.world, seeds, steps, discount, budget, settings.sandbox
        )
    else:
        opened = shipped_environment("gym", gym, settings.world, seeds, steps, budget, settings.sandbox)
    assert isinstance(opened, ControlledEnvironment)
    with closing(opened):
        score = play_environment(opened, settings, progress=lambda tracker: progress(tracker.news))
        run, tasks = open_run(score.run), {task.name: task for task in opened.tasks("")}
        by_name = {episode.game: episode for episode in run.events(Episode)}
        played = [by_name[name] for name in tasks if name in by_name]
        chance = [
            opened.random_return(tasks[one.game]) if one.random_return is None else one.random_return
            for one in played
        ]
    recorded = run.started.settings
    result = Control(
        run=score.run,
        sandbox=recorded["sandbox"],
        episodes=played,
        mean_return=score.mean_return,
        random_return=fmean(chance),
        margin=mean([*map(episode_return, played)]).margin,
        random_margin=mean(chance).margin,
        method=recorded.get("method", ""),
        why=recorded.get("why", ""),
    )
    return result, score
