"""Frontier exploration: where the world has no plan yet, the agent goes to the nearest unexplored place.

To explore a place is to make something new true of it, such as being in it or its being open. So no step
is taken merely because it names the place, which might be a step that cannot be undone.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import LIMITS
from worldgen.envs.adapter import Aim, Scene
from worldgen_planner import Atom, Domain, GroundTask
from worldgen_planner.model import TRUE, Junction, Not


class Look(NamedTuple):
    """A move that only looks at a place, and so is no step of the world."""

    place: str


class Frontier:
    """Keeps, for one episode, what has been discovered and what has been tried."""

    def __init__(self, scene: Scene) -> None:
        self.has_grown = False  # whether places have been discovered since the first scene
        self._first = set(scene.unexplored)
        self._is_partial = bool(scene.revealed)  # whether the text is known to show only a part of the world
        self._varied: set[Atom] = set()  # the atoms that steps have changed
        self._reached: set[str] = set()  # places of which something has changed since the last look
        self._looked: set[str] = set()

    def note(self, before: Scene, after: Scene) -> None:
        """Takes in one step."""
        self.has_grown |= not self._first.issuperset(after.unexplored)
        self._is_partial |= bool(after.revealed) or len(after.objects) > len(before.objects)
        for atom in (before.facts ^ after.facts) - after.revealed - self._varied:
            if before.objects.keys() >= set(atom.args):
                self._varied.add(atom)
                self._reached.update(set(atom.args).intersection(after.unexplored))

    def note_look(self, place: str) -> None:
        self._looked.add(place)
        self._reached.discard(place)

    def next_move(self, belief: Belief) -> Look | Aim | None:
        """Returns a look at a place, or else the aim of reaching one. None means that nothing is left."""
        if not belief.scene.unexplored:
            return None
        changeable, targets = _changeable(belief), []
        for place in belief.scene.unexplored:
            about_it = [atom for atom in changeable if place in atom.args]
            if place in self._reached or not (about_it or place in self._looked):
                return Look(place)
            targets += about_it
        return self._any_new(belief, targets)

    def novelties(self, belief: Belief) -> Iterator[Aim]:
        """Yields aims of making anything new true: first by actions that can be undone, and then by any.

        This is for an agent that has been given no goal, or that plays a partly hidden world and has never
        been told of a place to explore.
        """
        has_no_frontier = not (self._first or self.has_grown)
        is_in_the_dark = has_no_frontier and (self._is_partial or belief.unmet_objects())
        if belief.scene.aims and not is_in_the_dark:
            return
        changeable, harmless = _changeable(belief), _harmless_predicates(belief.domain)
        for targets in ([atom for atom in changeable if atom.name in harmless], changeable):
            if aim := self._any_new(belief, targets):
                yield aim

    def _any_new(self, belief: Belief, atoms: Iterable[Atom]) -> Aim | None:
        """Returns the aim of changing any one of the atoms that no step has changed yet."""
        untried = [atom for atom in atoms if atom not in self._varied]
        changes = [Not(atom) if atom in belief.scene.facts else atom for atom in untried]
        return Aim(Junction("or", tuple(changes))) if changes else None


def _changeable(belief: Belief) -> Sequence[Atom]:
    """Returns the atoms that actions may change. An unseen one is left out: nobody would see it change."""
    problem = belief.problem(belief.focus(), {})._replace(goal=TRUE)
    return sorted(set(GroundTask(belief.domain, problem, LIMITS).atoms) - belief.scene.unseen)


def _harmless_predicates(domain: Domain) -> set[str]:
    """Returns the predicates of the actions that delete nothing but what some action adds."""
    effects = [effect for action in domain.actions.values() for effect in action.effects]
    added = {effect.atom.name for effect in effects if effect.value}
    harmless = set()
    for action in domain.actions.values():
        if added.issuperset(predicates := {effect.atom.name for effect in action.effects}):
            harmless |= predicates
    return harmless
