"""Checks a simulator by running it in the sandbox. Held-out outcomes never go in, so it cannot peek."""

from worldgen.checks.simulator.accuracy import Accuracy, do_nothing_accuracy, measure_accuracy
from worldgen.checks.simulator.checking import FILE, check_simulator
from worldgen.checks.simulator.evidence import simulator_evidence

__all__ = [
    "FILE",
    "Accuracy",
    "check_simulator",
    "do_nothing_accuracy",
    "measure_accuracy",
    "simulator_evidence",
]
