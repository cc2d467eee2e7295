"""Counts how often right random simulators fail on data of their own, and how often lucky ones pass.

    python benchmarks/simulators/false_alarms.py --seeds 20

Each seed records a new data set by random play. A lucky simulator ends episodes by chance, as often as the
data does.
"""

import argparse
import random
from pathlib import Path

from worldgen.checks.simulator.fit import fit
from worldgen.checks.simulator.luck import lucky_findings
from worldgen.sandboxing import load_program, start_sandbox
from worldgen.world.folder import shipped_world
from worldgen.world.transitions import SimulatorTransition

DATA = Path(__file__).parents[2] / "tests/data/faults"
CLIFF, POLE = (shipped_world(name).source("simulator") for name in ("cliff_walking", "cart_pole"))
SLIPPERY = "import random\n" + CLIFF.replace(
    "MOVES[action]", "MOVES[(action + random.choice((-1, 0, 1))) % 4]"
)
RIGHT = {  # the source, and the number of actions
    "inventory": ((DATA / "inventory/simulator.py").read_text(), 11),
    "slippery cliff": (SLIPPERY, 4),
    "rare endings": ((DATA / "lucky/simulator.py").read_text(), 4),
}
RECORDER = """
import random
from guest.simulator import Simulator
from guest.values import plain

def record(seed, count, actions):
    simulator, chooser, rows, done = Simulator(seed), random.Random(seed), [], True
    while len(rows) < count:
        if done:
            state = plain(simulator.reset(chooser.randrange(10**9)))
        action = chooser.randrange(actions)
        after, reward, done = simulator.step(action)
        rows.append([state, action, state := plain(after), reward, done])
    return rows
"""


def record(box, source, seed, count, actions):
    load_program(box, {"simulator.py": source, "recorder.py": RECORDER})
    return [SimulatorTransition.of(*row) for row in box.call("recorder:record", seed, count, actions)]


def codes(box, source, transitions):
    load_program(box, {"simulator.py": source})
    findings = fit(box, transitions).findings("data") or lucky_findings(box, transitions, "data")
    return sorted({finding.code for finding in findings})


def lucky_pole(transitions):
    share = sum(item.done for item in transitions) / len(transitions)
    ending = "abs(position) > FARTHEST or abs(angle) > STEEPEST"
    return "import random\n" + POLE.replace(ending, f"random.random() < {share}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    args = parser.parse_args()
    seeds = range(args.first_seed, args.first_seed + args.seeds)
    counts = {seed: random.Random(seed).choice((50, 150, 150, 600)) for seed in seeds}
    with start_sandbox() as box:
        for name, (source, actions) in RIGHT.items():
            found = {
                seed: codes(box, source, record(box, source, seed, counts[seed], actions)) for seed in seeds
            }
            alarms = {seed: item for seed, item in found.items() if item}
            print(f"{name}: {len(alarms)} false alarms in {len(seeds)}", alarms, flush=True)
        recorded = (record(box, POLE, seed, 300, 2) for seed in seeds[:10])
        failed = [bool(codes(box, lucky_pole(transitions), transitions)) for transitions in recorded]
        print(f"lucky cart pole: {sum(failed)} of {len(failed)} fail")


if __name__ == "__main__":
    main()
