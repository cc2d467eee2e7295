"""Changes one rule of ALFWorld, aligns on part of the training games, and scores on the rest of them.

python benchmarks/other_twists.py --data DATA [TWIST...]
"""

import argparse
import json
import shutil
import tempfile
from pathlib import Path

from worldgen.api.align import align_world
from worldgen.api.games import find_games
from worldgen.api.play import play

# Each edit: the action, text in that action, and its replacement.
TWISTS = {
    "stove-heats": [("HeatObject", "MicrowaveType", "StoveBurnerType")],
    "heat-inside": [("HeatObject", "(holds ?a ?o)", "(inReceptacle ?o ?r) (not (opened ?r))")],
    "wash-when-cold": [
        ("CleanObject", "(holds ?a ?o)", "(holds ?a ?o) (or (not (coolable ?o)) (isCool ?o))")
    ],
    "lamp-needs-a-hand": [("ToggleObject", "(toggleable ?o)", "(toggleable ?o) (not (holdsAny ?a))")],
    "doors-need-a-hand": [("OpenObject", "(openable ?r)", "(openable ?r) (not (holdsAny ?a))")],
    "reach-through-doors": [("PutObject", "(or (not (openable ?r)) (opened ?r))", "")],
}
HELD_OUT = 5  # one game in this many


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("twists", nargs="*", metavar="TWIST", help=f"default: all of {', '.join(TWISTS)}")
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds json_2.1.1/")
    args = parser.parse_args()
    for name in args.twists or TWISTS:
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            _copy_twisted(args.data, folder, TWISTS[name])
            print(f"== {name}", align_world(folder / "world", folder, episodes=100), sep="\n", flush=True)
            score = play(folder, "valid_train", world=folder / "world", out=folder / "run")
            print(f"won {score.won}/{score.episodes}, {score.mean_steps} steps", score.lost, flush=True)


def _copy_twisted(data: Path, target: Path, edits: list[tuple[str, str, str]]) -> None:
    for number, entry in enumerate(find_games(data, "train")):
        game = json.loads(entry.path.read_text())
        for action, old, new in edits:
            head, mark, tail = game["pddl_domain"].partition(f"(:action {action}\n")
            assert old in tail, (action, old)
            game["pddl_domain"] = head + mark + tail.replace(old, new, 1)
        folder = target / "json_2.1.1" / ("train" if number % HELD_OUT else "valid_train") / entry.name
        folder.mkdir(parents=True)
        (folder / entry.path.name).write_text(json.dumps(game))
        shutil.copy(entry.path.with_name("traj_data.json"), folder)


if __name__ == "__main__":
    main()
