"""Plays seven of Gymnasium's environments by planning in a right simulator of each.

    python benchmarks/simulators/classics [NAME...] [--peer "COMMAND"]

The peer is another `worldgen`, such as that of an earlier release. Both play the same seeds.
"""

import argparse
import json
import shlex
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import fmean

import gymnasium

HERE = Path(__file__).resolve().parent
DOMAINS = HERE.parents[2] / "domains"
SIMULATORS = {  # with the number of episodes
    "CartPole": (DOMAINS / "cart_pole", 5),
    "Pendulum": (DOMAINS / "pendulum", 10),
    "MountainCar": (HERE / "mountain_car.py", 10),
    "Acrobot": (HERE.parent / "fitting/acrobot.py", 5),
    "Taxi": (DOMAINS / "taxi", 100),
    "CliffWalking": (DOMAINS / "cliff_walking", 1),
    "FrozenLake": (HERE / "frozen_lake.py", 100),
}


def returns(command, name, seed):
    world, episodes = SIMULATORS[name]
    flags = ["--world", world, "--episodes", episodes, "--seed", seed, "--out", "run", "--json"]
    with tempfile.TemporaryDirectory() as folder:
        arguments = [*command, "play", f"gym:{name}", *map(str, flags)]
        printed = subprocess.run(arguments, cwd=folder, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(printed)["returns"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(SIMULATORS))
    parser.add_argument("--peer", type=shlex.split)
    parser.add_argument("--seed", type=int, default=1000, help="the planner was tuned on lower ones")
    args = parser.parse_args()
    commands = {"ours": [sys.executable, "-m", "worldgen"], "peer": args.peer}
    for name in args.names:
        print(f"{name}, threshold {gymnasium.make(name).spec.reward_threshold}")
        for who, command in commands.items():
            if command:
                earned = returns(command, name, args.seed)
                print(f"  {who}: {fmean(earned):.2f}", [round(one) for one in earned[:10]], flush=True)


main()
