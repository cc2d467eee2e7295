"""Plays training games until they have nothing more to teach."""

from collections.abc import Callable, Iterable

from worldgen.agent.episode import MAX_STEPS, play_episode
from worldgen.agent.loop import Agent
from worldgen.align.explorer import Explorer
from worldgen.align.recorder import Recorder
from worldgen.envs.adapter import Adapter
from worldgen.envs.alfworld.game import Game
from worldgen.runs.events import Episode

QUIET_EPISODES = 18  # three of each of ALFWorld's task types
SURVEY_STEPS = 200


def train(
    recorder: Recorder,
    adapter: Adapter,
    games: Iterable[tuple[str, str, Game]],
    keep: Callable[[Episode], None],
    *,
    seed: int,
    survey: bool,
) -> str:
    """Each game comes with its name and task type. Returns why play stopped."""
    explorer, learner, quiet = Explorer(recorder, seed, survey=survey), recorder.learner, 0
    steps = SURVEY_STEPS if survey else MAX_STEPS
    for name, task_type, game in games:
        domain = learner.domain
        recorder.begin(name)
        episode = play_episode(Agent(adapter, recorder.rules, explorer), game, name, task_type, steps)
        recorder.end()
        keep(episode.model_copy(update={"surprises": recorder.surprises}))
        # A lost episode may have had an experiment left to run, or a world that knows no way.
        quiet = quiet + episode.won if learner.domain == domain else 0
        if quiet >= QUIET_EPISODES and not survey and not learner.unexercised():
            return f"every action has worked, and no rule has had to change for {quiet} won episodes"
    return "the budget of episodes is spent"
