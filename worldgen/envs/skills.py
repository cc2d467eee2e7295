"""Skills turn an action of the world into the many commands that it takes, such as a walk and a blow."""

from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple, Protocol

from worldgen.envs.rulebook import Rulebook
from worldgen_planner import Atom
from worldgen_planner.model import Number


class Reach(NamedTuple):
    """How far off a positional fact is."""

    steps: float
    is_seen: bool = True  # False if it must be searched for, so that `steps` is a guess


class Skills(Protocol):
    """Serve one episode, and go by the adapter's latest scene. They know no rule but from their rulebook."""

    def reach(self) -> Mapping[Atom, Reach]:
        """Returns the positional facts that walking could make true."""

    def target(self, action: str) -> Atom | None:
        """Returns the positional fact without which the action cannot even be tried, whatever its rule."""

    def duration(self, action: str) -> float:
        """Estimates the steps that an action takes, once its positional conditions hold."""

    def supplies(self) -> Mapping[Atom, Number]:
        """Returns the amounts that the skills would like to have at hand."""

    def reflex(self) -> str | None:
        """Returns the command for a danger that cannot wait."""

    def command(self, plan: Sequence[str], trial: Set[Atom] | None) -> str | None:
        """Returns the next command toward the plan's first action, or None if there is no way.

        An experiment gives the positional facts of its `trial`, in place of those that the rule asks for.
        """

    def wait(self) -> str:
        """Returns a safe command for an agent with nothing to do."""

    def danger(self, command: str) -> str:
        """Returns why the command would be fatal, or nothing."""

    def surroundings(self) -> Mapping[tuple[str, str], int]:
        """Counts how often a thing of the first kind has been seen next to one of the second."""


class SkilledAdapter(Protocol):
    """What the adapter of a vocabulary with a body has, besides the members of every adapter."""

    def skills(self, rulebook: Rulebook) -> Skills: ...

    def in_words(self, text: str) -> str:
        """Rewrites the PDDL in a text for a model, in the game's own words."""
