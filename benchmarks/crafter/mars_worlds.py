"""Plays Mars's changed worlds after learning each, and grades the learned rules.

PYTHONPATH=MARS python benchmarks/crafter/mars_worlds.py MARS [WORLD...] [--before] [--limit N]
"""

import argparse
from collections import Counter
from pathlib import Path

from measures import learn, play, rewards, with_margin
from true_rules import believed_rules, true_rules

from worldgen.world import shipped_world

WORLDS = ["terr", "npc", "ach", "terr_npc", "terr_ach", "npc_ach", "terr_npc_ach"]


def grade(data: Path, learned: Path, unexercised: list[str]) -> Counter:
    """A rule was exercised if its action worked in training. It is `changed` if Crafter's is another."""
    believed, ordinary = believed_rules(learned), believed_rules(shipped_world("crafter").folder)
    counts = Counter()
    for key, true in true_rules(data).items():
        if key[0] in unexercised:
            counts["unexercised"] += 1
            continue
        is_right, is_changed = believed[key] == true, ordinary[key] != true
        counts.update(exercised=1, right=is_right, changed=is_changed, changed_right=is_right and is_changed)
        if not is_right:
            print(f"  wrong: {' '.join(key)} is {true}, and was learned as {believed[key]}")
    return counts


def describe(counts: Counter) -> str:
    if not counts:
        return ""
    return (
        f"rules right: {counts['right']:d} of {counts['exercised']} exercised, "
        f"{counts['changed_right']:d} of the {counts['changed']:d} that differ from Crafter's; "
        f"{counts['unexercised']} not exercised"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("mars", type=Path, metavar="MARS", help="a clone of XiaojuanTang/Mars")
    parser.add_argument("worlds", nargs="*", default=[f"world_{name}" for name in WORLDS], metavar="WORLD")
    parser.add_argument("--limit", type=int, default=20)
    parser.add_argument("--split", default="test", help="the seeds to score on; tune on train")
    parser.add_argument(
        "--before", action="store_true", help="play with the shipped world, and learn nothing"
    )
    parser.add_argument("--out", type=Path, default=Path("runs/mars"), help="what it holds already is reused")
    args = parser.parse_args()
    all_rewards, all_counts = [], Counter()
    for world in args.worlds:
        data, learned, counts = args.mars / "final_world" / world, None, Counter()
        if not args.before:
            learned = args.out / world / "world"
            counts = grade(data, learned, learn("mars", learned, data=data).unexercised)
        run = args.out / world / f"{args.split}-{'before' if args.before else 'after'}"
        episodes = play("mars", run, data=data, world=learned, split=args.split, limit=args.limit)
        print(f"{world}: reward {with_margin(rewards(episodes))}", describe(counts), flush=True)
        all_rewards, all_counts = all_rewards + rewards(episodes), all_counts + counts
    print(f"all: reward {with_margin(all_rewards)}", describe(all_counts))


if __name__ == "__main__":
    main()
