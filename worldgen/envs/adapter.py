"""What an environment must offer for the agent to play it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

from worldgen_planner import Atom, Domain, State, Step
from worldgen_planner.model import Formula, Number


@dataclass(frozen=True)
class Hiding:
    """How things can be out of sight: `(predicate thing place)` says where one is."""

    predicate: str
    thing_type: str


@dataclass(frozen=True)
class Vocabulary:
    """The words that an adapter and a world must share."""

    declarations: Domain  # types, constants, predicates and action signatures; no rules
    kind_level: frozenset[str] = frozenset()  # predicates that the world's knowledge settles, not the text
    hiding: Hiding | None = None
    kind_predicate: str = ""  # `(predicate thing kind)`, where things have kinds
    shortest_plans: bool = True  # turn off where an optimal search at each step would take too long


@dataclass(frozen=True)
class Aim:
    """One reading of the task."""

    goal: Formula
    wanted: tuple[str, ...] = ()  # the kinds of hidden thing that the goal needs, once for each


@dataclass(frozen=True)
class Scene:
    """All that the text has said so far."""

    objects: Mapping[str, tuple[str, ...]]  # with their types, kinds included
    facts: State
    aims: tuple[Aim, ...]  # likeliest first; none if the task could not be read
    kinds: Mapping[str, str] = field(default_factory=dict)  # of each thing
    unexplored: tuple[str, ...] = ()  # the places whose contents have not been seen
    unseen: frozenset[Atom] = frozenset()  # observable atoms that the text has not settled yet
    unsure: frozenset[Atom] = frozenset()  # atoms that are taken to be false, and are seldom true
    denied: frozenset[Atom] = frozenset()  # kind-level atoms that the text has ruled out
    # What came of the last command. An "excused" refusal has a cause that the adapter has found and
    # put into the scene, so it is no evidence against a rule.
    outcome: Literal["done", "refused", "excused"] = "done"
    values: Mapping[Atom, Number] = field(default_factory=dict)  # amounts, such as (fuel truck)
    # The atoms that the last step only showed to be true, or false. The step did every other change.
    revealed: frozenset[Atom] = frozenset()


class Adapter(Protocol):
    """Reads an environment's text into facts, and writes actions as commands. It knows no rules."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def instructions(self) -> str:
        """For a language model: what this environment is, and its commands."""

    def observe(self, observation: str, command: str | None) -> Scene:
        """`command` is what the observation answers. None begins a new episode."""

    def command_for(self, step: Step) -> str: ...

    def step_for(self, command: str) -> Step | None:
        """None for a command that only looks, such as `look`, and for text that is no command."""

    def commands_in(self, text: str) -> list[str]:
        """The commands in a model's reply, in order, each as the environment spells it."""

    def look_at(self, place: str) -> str:
        """The command that shows a place which is within reach."""
