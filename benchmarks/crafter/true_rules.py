"""Writes a Mars world.yaml and a worldgen world in the same terms, so that they can be compared.

A rule is one aspect of one action, such as the tools that collecting stone needs. Chances are not compared.
"""

from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML

from worldgen.agent.rules import load_rules
from worldgen.envs.crafter.words import ANIMALS, BODY, MATERIALS, TERRAIN, VOCABULARY
from worldgen.envs.rulebook import read_rule
from worldgen.world import open_world
from worldgen_planner.model import FALSE, comparisons, conjuncts

VITALS = ("health", "food", "drink")


def true_rules(folder: Path) -> dict[tuple[str, str], object]:
    """The multiples are those of Mars's code."""
    world = YAML(typ="safe").load(folder / "world.yaml")
    rules = dict(_collecting(world))
    for material in TERRAIN:
        effect = world["walkable_effect"].get(material, {"dieable": False, "walk_health": 0})
        rules[f"enter_{material}", "works"] = material in world["walkable"]
        if material in world["walkable"]:
            rules[f"enter_{material}", "vitals"] = _vitals(-9 if effect["dieable"] else effect["walk_health"])
    for verb in ("place", "make"):
        for name, recipe in world[verb].items():
            rules[f"{verb}_{name}", "needs"] = rules[f"{verb}_{name}", "uses"] = dict(recipe["uses"])
            if verb == "make":
                rules[f"make_{name}", "stations"] = set(recipe["nearby"])
    for name, creature in world["npc_objects"].items():
        health, food, drink = (
            creature[f"{key}_func"] for key in ("eat_health_damage", "inc_food", "inc_thirst")
        )
        if name in ANIMALS:
            eaten = _vitals(2 * health, 6 * food, drink) if creature["eatable"] else {}
            rules[f"kill_{name}", "vitals"], kind, blow = eaten, name, 2
        else:
            rules["eat_plant", "vitals"], kind, blow = _vitals(health, 4 * food, 2 * drink), "ripe_plant", 1
        touch = creature["attackable"] * blow * creature["closable_health_damage_func"]
        rules[f"touch_{kind}", "vitals"] = _vitals(touch)
        rules[f"shot_by_{kind}", "vitals"] = _vitals(
            creature["arrowable"] * 2 * creature["arrow_damage_func"]
        )
    return rules


def _collecting(world: dict) -> Iterator[tuple[tuple[str, str], object]]:
    for material, rule in world["collect"].items():
        action, drink = f"collect_{material}", world["drink"].get(material, {})
        gains = {
            item: got["amount"] if isinstance(got, dict) else got for item, got in rule["receive"].items()
        }
        health, food, thirst = (drink.get(f"inc_{key}_func", 0) for key in ("damage", "food", "drink"))
        born = rule["leaves"]["object"]
        yield (action, "needs"), dict(rule["require"])
        yield (action, "vitals"), _vitals(health, food, thirst + gains.pop("drink", 0))
        yield (action, "gives"), gains
        yield (
            (action, "leaves"),
            {rule["leaves"]["material"], *(born if isinstance(born, dict) else ())} - {material},
        )


def _vitals(*amounts: int) -> dict[str, int]:
    return {name: amount for name, amount in zip(VITALS, amounts, strict=False) if amount}


def believed_rules(folder: Path) -> dict[tuple[str, str], object]:
    domain, rules = load_rules(open_world(folder), VOCABULARY).domain, {}
    for name, blank in VOCABULARY.declarations.actions.items():
        action = domain.actions.get(name, blank)
        rule = read_rule(action, {}, BODY)
        changes = {term.args[0]: amount for term, (amount, _) in rule.changes.items()}
        faced = {fact.args[0] for fact in rule.adds if fact.name == "facing"}
        aspects = {
            "works": bool(action.effects) and FALSE not in conjuncts(action.precondition),
            "needs": {part.left.args[0]: part.right for part in comparisons(rule.condition)},
            "stations": {
                fact.args[0] for choices in rule.position for fact in choices if fact.name == "near"
            },
            "uses": {term.args[0]: amount for term, amount in rule.costs(BODY).items()},
            "gives": {item: amount for item, amount in changes.items() if item not in VITALS and amount > 0},
            "vitals": {item: amount for item, amount in changes.items() if item in VITALS},
            "leaves": faced & {*MATERIALS, *ANIMALS},
        }
        rules |= {(name, aspect): value for aspect, value in aspects.items()}
    return rules
