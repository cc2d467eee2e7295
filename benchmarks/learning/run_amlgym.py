"""Runs amlgym's learners and its metric. It needs amlgym's own Python, and prints one line of JSON.

    python run_amlgym.py folder
    python run_amlgym.py olam DOMAIN LEARNED_FILE CPU_SECONDS
    python run_amlgym.py sam DOMAIN LEARNED_FILE
    python run_amlgym.py score DOMAIN LEARNED_FILE [DOMAIN LEARNED_FILE]...

amlgym writes files into the working folder, so start it in a scratch folder.
"""

import json
import os
import shutil
import signal
import sys
from pathlib import Path

from amlgym import benchmarks


class OutOfTime(BaseException):
    """It is no `Exception`, so that no handler inside OLAM swallows it."""


def folder() -> str:
    """Returns the folder of amlgym's domains, problems and trajectories."""
    return str(Path(benchmarks.__file__).parent)


def olam(name: str, learned: str, seconds: str) -> dict[str, object]:
    """Lets OLAM act in the first learning problem. If its time runs out, it keeps what it has learned."""
    from amlgym.algorithms import get_algorithm
    from amlgym.util.util import empty_domain
    from olam.OLAM import PDDLEnv
    from unified_planning.io import PDDLReader
    from unified_planning.shortcuts import SequentialSimulator

    truth = benchmarks.get_domain_path(name)
    problem = PDDLReader().parse_problem(truth, benchmarks.get_problems_path(name, kind="learning")[0])
    learner = get_algorithm("OLAM", input_domain_path=empty_domain(truth))
    actions, take_step, began = 0, PDDLEnv.step, _cpu_seconds()

    def counted_step(environment: object, action: object) -> object:
        nonlocal actions
        actions += 1
        return take_step(environment, action)

    def check_time(*_: object) -> None:
        if _cpu_seconds() - began > float(seconds):
            raise OutOfTime

    PDDLEnv.step = counted_step
    signal.signal(signal.SIGALRM, check_time)
    signal.setitimer(signal.ITIMER_REAL, 1, 1)
    try:
        model, _ = learner.learn(SequentialSimulator(problem=problem))
    except OutOfTime:
        model = None
    signal.setitimer(signal.ITIMER_REAL, 0)
    result = {"actions": actions, "finished": model is not None, "seconds": round(_cpu_seconds() - began)}
    if model is None:
        model, _ = learner.learn(SequentialSimulator(problem=problem), max_steps=0)
    Path(learned).write_text(model)
    return result


def sam(name: str, learned: str) -> dict[str, object]:
    """Lets SAM learn from all the learning trajectories."""
    from amlgym.algorithms import get_algorithm
    from amlgym.util.util import empty_domain

    names = empty_domain(benchmarks.get_domain_path(name))
    Path(learned).write_text(get_algorithm("SAM").learn(names, benchmarks.get_trajectories_path(name)))
    return {}


def score(*pairs: str) -> list[tuple[float, float]]:
    """Returns the syntactic precision and recall of each learned file."""
    from amlgym.metrics import syntactic_precision, syntactic_recall

    scores = []
    for name, learned in zip(pairs[::2], pairs[1::2], strict=True):
        truth = shutil.copy(benchmarks.get_domain_path(name), "truth.pddl")  # the metric writes beside it
        precision, recall = syntactic_precision(learned, truth), syntactic_recall(learned, truth)
        scores.append((float(precision["mean"]), float(recall["mean"])))
    return scores


def _cpu_seconds() -> float:
    """Counts the planner's processes too."""
    return sum(os.times()[:4])


if __name__ == "__main__":
    command = {"folder": folder, "olam": olam, "sam": sam, "score": score}[sys.argv[1]]
    print("\n" + json.dumps(command(*sys.argv[2:])))  # amlgym may have left a line unfinished
