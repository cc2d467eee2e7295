"""Writes scenes as plain JSON for the run, so that export and the report need no adapter."""

from collections.abc import Iterable, Set
from typing import Any

from worldgen.envs.adapter import Aim, Scene, Vocabulary, amounts_of, observed_effects, observed_updates
from worldgen_planner import Step, write_formula
from worldgen_planner.arithmetic import entry


class SceneLog:
    """Follows one episode, and gives only what has changed, since most of a scene stays the same."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._kind_predicate = vocabulary.kind_predicate
        self._held: dict[str, Set[object]] = {}

    def changes(self, scene: Scene, aim: Aim | None, barred: Iterable[Step]) -> dict[str, dict[str, bool]]:
        """Returns, for each part of the belief, the statements that are newly held or no longer held."""
        now: dict[str, Set[object]] = {
            "goal": {write_formula(aim.goal)} if aim else set(),
            "facts": {atom for atom in scene.facts if atom.name != self._kind_predicate},
            "values": {entry(*item) for item in amounts_of(scene).items() if item[0] not in scene.unseen},
            "unexplored": set(scene.unexplored),
            "barred": set(barred),
            "position": {"{} {}".format(*scene.position)} if scene.position else set(),
        }
        changes = {}
        for part, held in now.items():
            if changed := held ^ self._held.get(part, set()):
                changes[part] = dict(sorted((str(item), item in held) for item in changed))
        if scene.tiles:  # a later statement about a cell replaces an earlier one
            changes["map"] = {f"{x} {y} {tile}": True for (x, y), tile in scene.tiles.items()}
        self._held = now
        return changes


def outcome_fields(before: Scene, step: Step | None, after: Scene, vocabulary: Vocabulary) -> dict[str, Any]:
    """Returns the fields of a Decision that say what came of its command."""
    changed = observed_effects(before, after, vocabulary) if after.outcome == "done" else ()
    effects = {str(atom): atom in after.facts for atom in sorted(changed)}
    old, updates = amounts_of(before), observed_updates(before, after) if after.outcome == "done" else {}
    for term, new in sorted(updates.items()):
        effects |= {str(entry(term, old[term])): False, str(entry(term, new)): True}
    has_lost_sight = any(before.objects.keys() >= set(atom.args) for atom in after.unseen - before.unseen)
    return {
        "refused": after.outcome != "done",
        "excused": after.outcome == "excused",
        "action": str(step or ""),
        "effects": None if has_lost_sight else effects,
    }
