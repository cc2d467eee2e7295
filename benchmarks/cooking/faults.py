"""Plays the cooking games: with the shipped world, and with one rule wrong before and after `align`.

python benchmarks/cooking/faults.py GAMES [FAULT...]        GAMES comes from make_games.py
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

from worldgen import AlignSettings, PlaySettings, align_environment, play_environment
from worldgen.world import shipped_world

# Each fault: the action, text in that action, and what replaces it.
FAULTS = {
    "none": ("go", "", ""),
    # Those that were used while building.
    "walks-through-doors": ("go", "(not (blocked ?from ?to))", ""),
    "stove-roasts": ("cook", "(is ?i fried)", "(is ?i roasted)"),
    "slices-without-holding-the-knife": ("slice", "(holding ?tool)", ""),
    "take-needs-the-kitchen": ("take", "(within-reach ?i)", "(and (within-reach ?i) (in-the-kitchen))"),
    "chop-does-nothing": ("chop", "(is ?i chopped)", "(and)"),
    # Those that are reported.
    "dice-slices": ("dice", "(is ?i diced)", "(is ?i sliced)"),
    "prepares-anywhere": ("prepare", "(in-the-kitchen)", ""),
    "cooks-from-afar": ("cook", "(here ?f)", ""),
    "opens-what-is-open": ("open", "(closed ?p))", "(not (closed ?p)))"),
    "oven-grills": ("cook", "(is-a ?f bbq) (is ?i grilled)", "(is-a ?f oven) (is ?i grilled)"),
}
REPORTED = ["none", *list(FAULTS)[6:]]
TRAINING_GAMES = 50


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("games", type=Path)
    parser.add_argument("faults", nargs="*", metavar="FAULT", help=f"of {', '.join(FAULTS)}")
    parser.add_argument("--split", default="test", help="the games to score on; tune on valid")
    args = parser.parse_args()
    for name in args.faults or REPORTED:
        with tempfile.TemporaryDirectory() as scratch:
            print(f"== {name}", flush=True)
            _measure(args.games, args.split, Path(scratch), *FAULTS[name])


def _measure(games: Path, split: str, folder: Path, action: str, old: str, new: str) -> None:
    def score(label: str, world: Path) -> None:
        settings = PlaySettings(data=games, split=split, world=world, out=folder / label)
        result = play_environment("cooking", settings)
        print(f"{label}: won {result.won}/{result.episodes}, {result.mean_steps} steps,", end=" ")
        print(f"{result.invalid_actions} refused", flush=True)

    faulty = shutil.copytree(shipped_world("cooking").folder, folder / "faulty")
    head, mark, tail = (faulty / "domain.pddl").read_text().partition(f"(:action {action}\n")
    assert old in tail.partition("(:action")[0], (action, old)
    (faulty / "domain.pddl").write_text(head + mark + tail.replace(old, new, 1))
    score("before", faulty)
    began = time.process_time()
    settings = AlignSettings(data=games, world=faulty, episodes=TRAINING_GAMES)
    print(align_environment("cooking", folder / "aligned", settings))
    print(f"aligned in {time.process_time() - began:.0f} s of CPU")
    score("after", folder / "aligned")


if __name__ == "__main__":
    main()
