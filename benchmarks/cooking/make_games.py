"""Makes the cooking games of the figures with `tw-make`, which takes about six seconds a game.

python benchmarks/cooking/make_games.py GAMES
"""

import argparse
import random
import subprocess
from pathlib import Path

# Each split's first seed and number of games. `valid` is for tuning, `train` for `align`, `test` for scores.
SPLITS = {"valid": (1000, 24), "train": (2000, 50), "test": (3000, 100)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("out", type=Path)
    out = parser.parse_args().out
    for split, (first, count) in SPLITS.items():
        for seed in range(first, first + count):
            if not (path := out / split / f"{seed}.z8").exists():
                subprocess.run(["tw-make", "tw-cooking", *_flags(split, seed), "--output", path], check=True)


def _flags(split: str, seed: int) -> list[str]:
    chance = random.Random(seed)
    ingredients = chance.choice([1, 2, 3, 3])
    to_find = chance.choice([ingredients, ingredients, chance.randrange(ingredients)])
    rooms = chance.choice([1, 6, 9, 12, 12])
    sizes = f"--recipe {ingredients} --take {to_find} --go {rooms}"
    return f"{sizes} --open --cook --cut --split {split} --seed {seed} --silent".split()


if __name__ == "__main__":
    main()
