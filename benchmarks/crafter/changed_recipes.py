"""Changes seven of Crafter's recipes and tools at random, learns them, and plays.

python benchmarks/crafter/changed_recipes.py [SEED...] [--limit N] [--before]     tune on seeds from 100 up
"""

import argparse
import copy
import random
from pathlib import Path

from crafter import constants
from measures import learn, play, rewards, with_margin

CHANGES = 7
ORDINARY = copy.deepcopy({"collect": constants.collect, "place": constants.place, "make": constants.make})
MOST = {"wood": 3, "stone": 4, "coal": 2, "iron": 1}  # of an ingredient in a recipe
TOOLS = [
    {},
    {"wood_pickaxe": 1},
    {"stone_pickaxe": 1},
    {"iron_pickaxe": 1},
    {"wood_sword": 1},
    {"stone_sword": 1},
]
CHANGEABLE = [
    *(("collect", name) for name in ("tree", "stone", "coal", "iron", "diamond")),
    *(("place", name) for name in ("table", "furnace")),
    *(("make", name) for name in ORDINARY["make"]),
]


def changed_rules(seed: int) -> dict:
    """Draws until seven rules differ and everything can still be had."""
    chance = random.Random(seed)
    while True:
        rules, chosen = copy.deepcopy(ORDINARY), chance.sample(CHANGEABLE, CHANGES)
        for section, name in chosen:
            if section == "collect":
                rules[section][name]["require"] = chance.choice(TOOLS)
            else:
                items = chance.sample(list(MOST), chance.randint(1, 2))
                rules[section][name]["uses"] = {item: chance.randint(1, MOST[item]) for item in items}
        if all(rules[section][name] != ORDINARY[section][name] for section, name in chosen) and is_open(
            rules
        ):
            return rules


def is_open(rules: dict) -> bool:
    ways = [({*rule["require"]}, {*rule["receive"]}) for rule in rules["collect"].values()]
    for name, rule in [*rules["place"].items(), *rules["make"].items()]:
        ways.append(({*rule["uses"], *rule.get("nearby", ())}, {name}))
    had = set()
    for _ in ways:
        had = had.union(*(gives for needs, gives in ways if needs <= had))
    return all(needs <= had for needs, _ in ways)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", nargs="*", type=int, default=[0, 1], metavar="SEED")
    parser.add_argument("--limit", type=int)
    parser.add_argument("--before", action="store_true", help="play with the shipped world instead")
    parser.add_argument("--out", type=Path, default=Path("runs/recipes"), help="what it holds is reused")
    args = parser.parse_args()
    for seed in args.seeds:
        vars(constants).update(changed_rules(seed))
        folder = args.out / str(seed)
        if args.before:
            episodes = play("crafter", folder / "before", limit=args.limit)
        else:
            learn("crafter", folder / "world")
            episodes = play("crafter", folder / "after", world=folder / "world", limit=args.limit)
        print(f"rules {seed}: reward {with_margin(rewards(episodes))}", flush=True)


if __name__ == "__main__":
    main()
