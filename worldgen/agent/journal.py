"""Notes how the belief changes, for the log."""

from collections.abc import Set

from worldgen.agent.belief import Belief
from worldgen_planner import write_formula


class Journal:
    """For one episode."""

    def __init__(self) -> None:
        self._held: dict[str, Set[object]] = {}

    def changes(self, belief: Belief) -> dict[str, dict[str, bool]]:
        """In each part, the statements that have been taken up or given up since the last call."""
        scene, kind_predicate = belief.scene, belief.vocabulary.kind_predicate
        now: dict[str, Set[object]] = {
            "goal": {write_formula(aim.goal) for aim in belief.aims[:1]},
            "facts": {atom for atom in scene.facts if atom.name != kind_predicate},
            "unexplored": set(scene.unexplored),
            "barred": set(belief.surprises),
        }
        changed = {
            part: dict(sorted((str(item), item in held) for item in held ^ self._held.get(part, set())))
            for part, held in now.items()
        }
        self._held = now
        return {part: statements for part, statements in changed.items() if statements}
