"""What the world says of each material now: whether it can be crossed, how, and at what cost in steps."""

import math

from worldgen.envs.crafter.words import MATERIALS, PLACED, TERRAIN, facing
from worldgen.envs.rulebook import Rule, Rulebook

STEPS_A_LIFE = 12  # the detour that is worth one point of health

_CLEARING_STEPS = 1.5  # a blow, and at times a turn
_MOST_CLEARINGS = 2  # such as filling water with stone, and then digging through the stone


class Terrain:
    def __init__(self, rulebook: Rulebook) -> None:
        self._rulebook = rulebook
        self.walkable = {material for material in TERRAIN if rulebook.allows(f"enter_{material}")}
        self.costs: dict[str, float] = {}  # of the materials that can be crossed alive
        self.clearing: dict[str, str] = {}  # the action that comes first, for those that block the way
        for material in TERRAIN:
            if material in self.walkable and self._is_bearable(action := f"enter_{material}"):
                self.costs[material] = 1 + STEPS_A_LIFE * rulebook.harm(action)
        for _ in range(_MOST_CLEARINGS):
            for material in TERRAIN:
                if material not in self.walkable:
                    self._find_clearing(material)
        # A wall is something that can be placed, blocks the way, and can be dug out again.
        placings = (f"place_{kind}" for kind in PLACED if kind in self.clearing)
        self.walls = [action for action in placings if action in rulebook.rules]
        rules = [rulebook.rules[wall] for wall in self.walls]
        self.building_ground = {kind for kind in TERRAIN for rule in rules if _may_face(rule, kind)}
        self.walls_at_hand = max(map(self._times_affordable, rules), default=0)

    def wall_for(self, material: str) -> str | None:
        """Returns the action that would now build a wall on the material."""
        return next((action for action in self.walls if self._works_on(action, material)), None)

    def obstructs(self, action: str) -> bool:
        """Says whether the action leaves something that cannot be crossed."""
        return action in self._rulebook.rules and self._leaves(action) not in ("", *self.costs)

    def cleared(self, material: str) -> str:
        """Returns what is underfoot once the material has been crossed."""
        for _ in range(_MOST_CLEARINGS):
            if material in self.clearing:
                material = self._leaves(self.clearing[material])
        return material

    def _find_clearing(self, material: str) -> None:
        for action in (f"collect_{material}", *(f"place_{kind}" for kind in PLACED)):
            if self._works_on(action, material) and (left := self._leaves(action)) in self.costs:
                cost = self.costs[left] + _CLEARING_STEPS + STEPS_A_LIFE * self._rulebook.harm(action)
                if self._is_bearable(action) and cost < self.costs.get(material, cost + 1):
                    self.costs[material], self.clearing[material] = cost, action

    def _works_on(self, action: str, material: str) -> bool:
        return self._rulebook.allows(action) and _may_face(self._rulebook.rules[action], material)

    def _times_affordable(self, rule: Rule) -> float:
        values, costs = self._rulebook.scene.values, rule.costs(self._rulebook.body)
        return min((values[term] // cost for term, cost in costs.items()), default=math.inf)

    def _leaves(self, action: str) -> str:
        adds = self._rulebook.rules[action].adds
        return next((material for material in MATERIALS if facing(material) in adds), "")

    def _is_bearable(self, action: str) -> bool:
        rulebook = self._rulebook
        harm = rulebook.harm(action)
        return not harm or 2 * harm < rulebook.scene.values[rulebook.body.life]


def _may_face(rule: Rule, material: str) -> bool:
    return all(facing(material) in choices for choices in rule.position if min(choices).name == "facing")
