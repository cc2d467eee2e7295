"""The agent and `align` on ALFWorld's unseen games, one attempt each. Each row is one command.

python benchmarks/alignment.py shipped --data DATA      the shipped world, with the planner
python benchmarks/alignment.py scratch --data DATA      a world learned from the vocabulary alone
python benchmarks/alignment.py twist --data TWISTED     before and after aligning to a changed rule
python benchmarks/alignment.py human --data DATA        the crowd workers' instructions
python benchmarks/alignment.py model --data DATA        the policies, with the model at OPENAI_BASE_URL
"""

import argparse
import tempfile
import time
from pathlib import Path

from worldgen.api.align import align_world
from worldgen.api.play import play
from worldgen.runs import open_run
from worldgen.runs.events import Episode

ARMS = {
    "mpc": {"policy": "mpc"},
    "mpc-no-overrule": {"policy": "mpc", "overrule": False},
    "guarded": {"policy": "guarded"},
    "llm": {"policy": "llm"},
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("row", choices=["shipped", "scratch", "twist", "human", "model"])
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds json_2.1.1/")
    parser.add_argument("--out", type=Path, help="keep the runs here; those of `model` then resume")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--limit", type=int, help="score only this many games (model: 18)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        _measure(args, args.out or Path(scratch))


def _measure(args: argparse.Namespace, out: Path) -> None:
    def score(label: str, **settings) -> None:
        result = play(args.data, "valid_unseen", **{"limit": args.limit, **settings}, out=out / label)
        steps = [step for episode in open_run(result.run).events(Episode) for step in episode.steps]
        print(
            f"{label}: won {result.won}/{result.episodes}, {result.mean_steps} steps,",
            f"{result.invalid_actions} invalid ({sum(step.excused for step in steps)} at a shared location),",
            f"{result.overrules} overruled, {result.tokens} tokens",
            flush=True,
        )

    if args.row == "model":
        from worldgen.llm import ModelSettings

        for label, arm in ARMS.items():
            score(label, **arm, model=ModelSettings(max_reply_tokens=10), limit=args.limit or 18)
    elif args.row in ("shipped", "human"):
        score(args.row, goals="human" if args.row == "human" else "template")
    else:
        began, from_scratch = time.process_time(), args.row == "scratch"
        episodes = 150 if from_scratch else 100
        print(
            align_world(
                out / "world", args.data, from_scratch=from_scratch, episodes=episodes, seed=args.seed
            )
        )
        print(f"aligned in {time.process_time() - began:.0f} s of CPU", flush=True)
        score("after", world=out / "world")
        if not from_scratch:
            score("before")


if __name__ == "__main__":
    main()
