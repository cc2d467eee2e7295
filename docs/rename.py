"""Swaps the names of ALFWorld's furniture in exported rows, so that a model has to copy them from its prompt.

python docs/rename.py < rows.jsonl > renamed.jsonl

Without this, a small model learns which furniture is usual, and walks to a side table that is not there.
Rows in which the teacher walks to a "shelf 4" that the prompt does not name are dropped: they teach guessing.
"""

import json
import random
import re
import sys

# Not the appliances, whose names say what they do. Furniture that opens is swapped only with its like.
OPENING = ["cabinet", "drawer", "safe"]
FLAT = [
    *("armchair", "bathtubbasin", "bed", "cart", "coffeemachine", "coffeetable", "countertop", "desk"),
    *("diningtable", "dresser", "garbagecan", "handtowelholder", "laundryhamper", "ottoman", "shelf"),
    *("sidetable", "sofa", "stoveburner", "toaster", "toilet", "toiletpaperhanger", "towelholder", "tvstand"),
]
SHARE = 0.75  # of the tasks; the others still show where things usually lie
NAME = re.compile(rf"\b({'|'.join(OPENING + FLAT)})\b")


def renamed(row: str) -> str:
    """The rows of one task get the same names, so that they still begin alike."""
    task = json.loads(row)["prompt"][-1]["content"].partition("\n")[0]
    chance = random.Random(task)
    if chance.random() > SHARE:
        return row
    new = chance.sample(OPENING, len(OPENING)) + chance.sample(FLAT, len(FLAT))
    swaps = dict(zip(OPENING + FLAT, new, strict=True))
    return NAME.sub(lambda name: swaps[name[0]], row)


def is_a_guess(row: str) -> bool:
    prompt, label = (json.loads(row)[part][-1]["content"] for part in ("prompt", "completion"))
    walk = re.fullmatch(r"go to (\w+) (\d+)", label)
    return bool(walk and walk[2] != "1" and not re.search(rf"{walk[1]}[- ]{walk[2]}\b", prompt))


if __name__ == "__main__":
    sys.stdout.writelines(renamed(row) for row in sys.stdin if not is_a_guess(row))
