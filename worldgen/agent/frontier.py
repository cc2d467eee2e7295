"""Frontier exploration: where the world has no plan yet, the agent goes to the nearest unexplored place.

To explore a place is to make something new true of it, such as being in it or its being open. So no step
is taken merely because it names the place, which might be a step that cannot be undone.
"""

from worldgen.agent.belief import Belief
from worldgen.agent.determinization import LIMITS
from worldgen.envs.adapter import Aim, Scene
from worldgen_planner import Atom, GroundTask
from worldgen_planner.model import TRUE, Formula, Junction, Not


class Frontier:
    """Keeps, for one episode, what has been tried on the unexplored places."""

    def __init__(self, scene: Scene) -> None:
        self.has_grown = False  # whether places have been discovered since the first scene
        self._first = set(scene.unexplored)
        self._varied: set[Atom] = set()  # atoms about unexplored places that have had both values
        self._reached: set[str] = set()  # places of which something has changed since the last look
        self._looked: set[str] = set()

    def note(self, before: Scene, after: Scene) -> None:
        """Takes in one step."""
        self.has_grown |= not self._first.issuperset(after.unexplored)
        for atom in (before.facts ^ after.facts) - after.revealed:
            if not before.objects.keys() >= set(atom.args) or atom in self._varied:
                continue
            if places := set(atom.args).intersection(after.unexplored):
                self._varied.add(atom)
                self._reached |= places

    def note_look(self, place: str) -> None:
        self._looked.add(place)
        self._reached.discard(place)

    def next_move(self, belief: Belief) -> str | Aim | None:
        """Returns a place to look at, or else the aim of reaching one. None means that nothing is left."""
        scene = belief.scene
        if not scene.unexplored:
            return None
        problem = belief.problem(belief.focus(), {})._replace(goal=TRUE)
        changeable = GroundTask(belief.domain, problem, LIMITS).atoms
        novelties: list[Formula] = []
        for place in scene.unexplored:
            atoms = sorted(atom for atom in changeable if place in atom.args)
            is_beyond_actions = not atoms and place not in self._looked
            if place in self._reached or is_beyond_actions:
                return place
            novelties += [
                Not(atom) if atom in problem.init else atom for atom in atoms if atom not in self._varied
            ]
        return Aim(Junction("or", tuple(novelties))) if novelties else None
