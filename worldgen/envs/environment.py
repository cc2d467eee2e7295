"""What an environment offers: it lists tasks, opens each as a game, and has an adapter for its text."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest
from typing import TYPE_CHECKING, Any, Protocol, runtime_checkable

from worldgen.envs.adapter import Adapter
from worldgen.files import Location
from worldgen.world import World

if TYPE_CHECKING:
    from worldgen.llm import Client


@dataclass(frozen=True)
class Task:
    """One game that an environment can open. Workers get a pickled copy."""

    name: str  # unique within its split
    type: str = ""  # scores are given for each type
    evaluation: bool = False  # it is scored, so nothing may be learned or exported from it
    data: Any = None  # whatever `open` needs, such as a path or a seed
    group: str = ""  # near copies share a group, which export keeps out of either training or validation


@dataclass(frozen=True)
class Feedback:
    """A game's answer to a command. A game that is `done` and not `won` is lost."""

    observation: str
    reward: float = 0.0  # for this command alone
    done: bool = False
    won: bool = False


class Game(Protocol):
    """One task, being played. If it has a `close()`, that is called after the episode."""

    def reset(self) -> Feedback: ...

    def step(self, command: str) -> Feedback: ...


class Environment(Protocol):
    """Anything with these four members can be played, aligned and checked.

    It may also have `world`, `default_split` and `quiet_episodes`, as docs/environments.md describes.
    """

    max_steps: int  # in one episode

    def tasks(self, split: str) -> Sequence[Task]: ...

    def open(self, task: Task) -> Game: ...

    def adapter(self) -> Adapter: ...


class Controller(Protocol):
    """Looks ahead in a world that is a program, where there is no PDDL to search. It serves one episode."""

    def plan(self, observation: str, commands: Sequence[str]) -> list[str]:
        """Returns the commands to give next, after those given so far; none if it knows no way."""

    def veto(self, command: str, commands: Sequence[str]) -> str:
        """Returns why the command would fail after those given so far, or nothing."""


@runtime_checkable
class ValuingController(Controller, Protocol):
    """One that knows what each command would earn, in the state that it last planned for."""

    def regrets(self, commands: Sequence[str]) -> dict[str, float | None]:
        """Returns how much less than the best each is expected to earn; None if it is not allowed."""


class BaseEnvironment(ABC):
    """An environment with every optional member filled in. The rest of worldgen sees only these."""

    name: str
    max_steps: int
    world: Location | None = None  # the one to plan in, where the user names none
    default_split = "test"  # for `play`
    quiet_episodes = 10  # `align` stops after this many in a row that taught nothing
    is_learned_by_kind = False  # True if its scenes are too full to experiment with every object
    credit = ""  # for what is learned from its games
    why_lost = "the game ended without a win"
    has_goal = True  # False if only the return counts, so that a short episode is no failure
    can_win = True  # False if no episode counts as won or lost
    has_rules = True  # False if its world is a program, for which it has a controller

    @abstractmethod
    def tasks(self, split: str) -> Sequence[Task]: ...

    @abstractmethod
    def open(self, task: Task) -> Game: ...

    @abstractmethod
    def adapter(self) -> Adapter: ...

    def settings(self, split: str) -> dict[str, Any]:
        """Returns what a run records of the environment. A run is resumed only with the same."""
        return {"environment": self.name, "split": split}

    def files(self) -> list[Location]:
        """Returns the files that the games are made from, beside any that is a task's `data`."""
        return []

    def run_name(self, policy: str, split: str) -> str:
        """Returns the name of a run's folder, where the user gives none."""
        return f"{policy}-{split}"

    def adapter_for(self, world: World, client: "Client | None") -> Adapter:
        """Returns an adapter that may use the world's wording, or a model, to read the task."""
        return self.adapter()

    def controller(self, task: Task) -> Controller | None:
        """Returns what looks ahead for one episode, if the world is a program."""
        return None

    def random_return(self, task: Task) -> float | None:
        """Returns what random actions earn in the task, if that is the measure to beat."""
        return None

    def learn_wording(self, world: World, tasks: Sequence[Task]) -> None:  # noqa: B027
        """Saves in the world how people word these tasks, if the environment has such sentences."""

    def close(self) -> None:  # noqa: B027
        """Releases what playing has opened, such as a sandbox."""


@contextmanager
def playing(environment: BaseEnvironment, task: Task) -> Iterator[Game]:
    """Opens the task's game, and closes it afterwards if it has a `close`."""
    game = environment.open(task)
    try:
        yield game
    finally:
        if hasattr(game, "close"):
            game.close()


def across_types(tasks: Sequence[Task]) -> list[Task]:
    """Takes a task of each type in turn, so that the first few are a fair sample."""
    by_type: dict[str, list[Task]] = {}
    for task in tasks:
        by_type.setdefault(task.type, []).append(task)
    return [task for turn in zip_longest(*by_type.values()) for task in turn if task]
