"""The adapter, which stands between an environment's text and the agent's facts."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol, TypeAlias

from worldgen_planner import Atom, Domain, State, Step
from worldgen_planner.arithmetic import Millionths, entry, millionths
from worldgen_planner.model import Formula, Metric, Number

# What came of a command. An "excused" refusal has a cause that the adapter has found and put into the
# scene, so it is no evidence against a rule.
CommandOutcome: TypeAlias = Literal["done", "refused", "excused"]


@dataclass(frozen=True)
class Hiding:
    """How things can be out of sight: `(predicate thing place)` says where one is."""

    predicate: str
    thing_type: str


@dataclass(frozen=True)
class Body:
    """What the words mean to an agent that gets about by skills and must stay alive.

    Its adapter has `skills(rulebook)`, its actions have no parameters, and all its aims are to be reached.
    """

    positional: frozenset[str]  # predicates that walking makes true, such as what is faced
    life: Atom  # the number that ends the episode at 0
    needs: tuple[Atom, ...]  # the numbers that run down by themselves
    capacity: int  # every number stays between 0 and this
    events: frozenset[str] = frozenset()  # actions that befall the agent, and that it cannot choose

    @property
    def vitals(self) -> tuple[Atom, ...]:
        return (self.life, *self.needs)

    def clamp(self, amount: Number) -> Number:
        return max(0, min(amount, self.capacity))


@dataclass(frozen=True)
class Attempt:
    """An action that has just come to its end, for an agent with a body. It may have taken many commands."""

    action: str
    worked: bool  # False if nothing came of it, which may be a refusal or bad luck
    facts: State  # before it
    values: Mapping[Atom, Number]  # before it
    facts_after: State
    values_after: Mapping[Atom, Number]  # without those that something else may have changed


@dataclass(frozen=True)
class Vocabulary:
    """The words that an adapter and a world must share."""

    declarations: Domain  # types, constants, predicates, functions and action signatures; no rules
    kind_level: frozenset[str] = frozenset()  # predicates that the world's knowledge settles, not the text
    hiding: Hiding | None = None
    kind_predicate: str = ""  # `(predicate thing kind)`, where things have kinds
    shortest_plans: bool = True  # turn off where an optimal search at each step would take too long
    body: Body | None = None


@dataclass(frozen=True)
class Aim:
    """A goal for the agent: the task, or one reading of a task that is ambiguous."""

    goal: Formula
    wanted: tuple[str, ...] = ()  # the kinds of hidden thing that the goal needs, once for each
    metric: Metric | None = None  # what a plan is judged by; by default, the world's action costs


@dataclass(frozen=True)
class Scene:
    """All that the text has said so far in one episode. Any field may change from one scene to the next."""

    objects: Mapping[str, tuple[str, ...]]  # with their types, kinds included
    facts: State
    aims: tuple[Aim, ...]  # best first; none if the task is not known
    kinds: Mapping[str, str] = field(default_factory=dict)  # of each thing
    unexplored: tuple[str, ...] = ()  # the places whose contents have not been seen
    unseen: frozenset[Atom] = frozenset()  # observable atoms and numbers that the text has not settled yet
    unsure: frozenset[Atom] = frozenset()  # atoms that are taken to be false, and are seldom true
    denied: frozenset[Atom] = frozenset()  # kind-level atoms that the text has ruled out
    outcome: CommandOutcome = "done"  # of the last command
    values: Mapping[Atom, Number] = field(default_factory=dict)  # amounts, such as (fuel truck)
    # The atoms and numbers whose values the last step only showed. The step did every other change.
    revealed: frozenset[Atom] = frozenset()
    attempts: tuple[Attempt, ...] = ()  # that ended with the last step, where the vocabulary has a body
    tiles: Mapping[tuple[int, int], str] = field(default_factory=dict)  # of a map: what the step drew on it
    position: tuple[int, int] | None = None  # the agent's, on that map


class Adapter(Protocol):
    """Reads an environment's text into facts, and writes actions as commands. It knows no rules.

    It may also have an `idle_command`, which changes nothing. The default is `look`. With
    `task_in(opening)`, a compact prompt gives the task in the game's words, and not as a formula.
    """

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def instructions(self) -> str:
        """Tells a language model what this environment is, and its commands."""

    def observe(self, observation: str, command: str | None) -> Scene:
        """Reads the answer to a command. With None for the command, a new episode begins."""

    def command_for(self, step: Step) -> str:
        """Writes a ground action as a command."""

    def step_for(self, command: str) -> Step | None:
        """Reads a command back. Returns None for one that only looks, and for text that is no command."""

    def commands_in(self, text: str) -> list[str]:
        """Returns the commands in a model's reply, in order, each as the environment spells it."""

    def look_at(self, place: str) -> str:
        """Returns the command that shows a place which is within reach."""


def idle_command(adapter: object) -> str:
    """Returns the command that an agent with nothing to do sends."""
    return str(getattr(adapter, "idle_command", "look"))


def look_command(adapter: Adapter, place: str) -> str:
    """Returns the command that shows a place. An adapter without `look_at` idles instead."""
    return adapter.look_at(place) if hasattr(adapter, "look_at") else idle_command(adapter)


def snapshot(scene: Scene) -> Scene:
    """Copies the scene, since an adapter may go on to change the sets and dicts that it handed out."""
    return Scene(
        objects={
            name: (types,) if isinstance(types, str) else tuple(types)
            for name, types in scene.objects.items()
        },
        facts=frozenset(scene.facts),
        aims=tuple(map(_frozen, scene.aims)),
        kinds=dict(scene.kinds),
        unexplored=tuple(scene.unexplored),
        unseen=frozenset(scene.unseen),
        unsure=frozenset(scene.unsure),
        denied=frozenset(scene.denied),
        outcome=scene.outcome,
        values=dict(scene.values),
        revealed=frozenset(scene.revealed),
        attempts=tuple(scene.attempts),
        tiles=dict(scene.tiles),
        position=scene.position,
    )


def _frozen(aim: Aim) -> Aim:
    return replace(aim, wanted=tuple(aim.wanted)) if isinstance(getattr(aim, "wanted", None), list) else aim


def amounts_of(scene: Scene) -> dict[Atom, Millionths]:
    """Returns the scene's numbers, rounded as the planner rounds them."""
    return {
        term: millionths(value if isinstance(value, int) else float(value))
        for term, value in scene.values.items()
    }


def state_of(scene: Scene) -> State:
    """Returns the scene's facts, with an entry for each of its numbers."""
    return (
        scene.facts.union(entry(*item) for item in amounts_of(scene).items()) if scene.values else scene.facts
    )


def observed_updates(before: Scene, after: Scene) -> dict[Atom, Millionths]:
    """Returns the new value of each number that the step between two scenes changed, not only showed."""
    old, hidden = amounts_of(before), after.revealed | before.unseen | after.unseen
    return {
        term: new
        for term, new in amounts_of(after).items()
        if old.get(term, new) != new and term not in hidden
    }


def observed_effects(before: Scene, after: Scene, vocabulary: Vocabulary) -> frozenset[Atom]:
    """Returns the atoms whose value the step between two scenes changed, without those it only showed.

    An atom that had no known value before, or that is about kinds, is never an effect.
    """
    constants = vocabulary.declarations.constants
    return frozenset(
        atom
        for atom in (before.facts ^ after.facts) - after.revealed - before.unseen - after.unseen
        if atom.name not in vocabulary.kind_level
        and all(arg in before.objects or arg in constants for arg in atom.args)
    )
