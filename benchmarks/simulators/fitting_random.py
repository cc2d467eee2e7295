"""Fits the mean demand and the four prices of a random simulator, with no language model.

    python benchmarks/simulators/fitting_random.py --seeds 1 2 3 4 5

Each seed draws other true constants for the spare-parts inventory, and records 500 days of random orders.
The first guesses are the usual constants. Seed 0 was used for tuning.
"""

import argparse
import random
import time
from pathlib import Path

from worldgen.checks.simulator import FILE, check_simulator
from worldgen.checks.simulator.declarations import declared_parameters
from worldgen.fitting import fit_parameters
from worldgen.guest.fitting.parameters import with_values
from worldgen.sandboxing import load_program, start_sandbox
from worldgen.world.transitions import SimulatorTransition, split_transitions

INVENTORY = Path(__file__).parents[2] / "tests/data/faults/inventory/simulator.py"
DECLARATIONS = """DEMAND = 3.0  # fit: 0.2 to 20
PRICE = 5.0  # fit: 0.1 to 50
UNIT_COST = 2.0  # fit: 0 to 20
ORDER_COST = 4.0  # fit: 0 to 20
HOLDING_COST = 0.1  # fit: 0 to 5
"""
SOURCE = DECLARATIONS + INVENTORY.read_text().replace("poisson(3)", "poisson(DEMAND)").replace(
    "5 * sold - 2 * action - (4 if action else 0) - 0.1 * stock",
    "PRICE * sold - UNIT_COST * action - (ORDER_COST if action else 0) - HOLDING_COST * stock",
)
RECORDER = """
import random
from guest.simulator import Simulator

def record(seed, count):
    simulator, chooser, rows, done = Simulator(), random.Random(seed), [], True
    while len(rows) < count:
        if done:
            state = simulator.reset(chooser.randrange(10**9))
        action = chooser.randrange(11)
        after, reward, done = simulator.step(action)
        rows.append([state, action, state := after, reward, done])
    return rows
"""


def trial(box, seed):
    parameters, chooser = declared_parameters(SOURCE)[0], random.Random(seed)
    truth = [item.value * chooser.uniform(1.15, 1.6) ** chooser.choice((-1, 1)) for item in parameters]
    load_program(box, {FILE: with_values(SOURCE, parameters, truth), "recorder.py": RECORDER})
    transitions = [SimulatorTransition.of(*row) for row in box.call("recorder:record", seed, 500)]
    shown, held_out = split_transitions(transitions)
    began = time.monotonic()
    fitted, fit = fit_parameters(box, SOURCE, shown, held_out)
    seconds = time.monotonic() - began
    demand, *prices = fit.parameters
    cells = [
        seed,
        f"{truth[0]:.3f}",
        f"{demand.value:.3f} ({demand.interval[0]:.2f} to {demand.interval[1]:.2f})",
        f"{max(abs(item.value / true - 1) for item, true in zip(prices, truth[1:], strict=True)):.0e}",
        ", ".join(item.name for item in fit.parameters if item.unsettled),
        check_simulator(box, fitted, transitions=shown, held_out=held_out).passed,
        f"{seconds:.0f}",
    ]
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3, 4, 5])
    seeds = parser.parse_args().seeds
    print(
        "| Seed | True demand | Fitted (95% interval) | Worst price's error | Unsettled | Passes | Seconds |"
    )
    with start_sandbox() as box:
        for seed in seeds:
            print(trial(box, seed), flush=True)


if __name__ == "__main__":
    main()
