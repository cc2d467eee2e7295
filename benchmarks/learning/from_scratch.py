"""Learns each IPC domain from its names by acting in its smallest task, and plans a larger task with it.

    python benchmarks/learning/from_scratch.py --ipc DATA/ipc

It takes the domains that need no quantifier and no conditional effect. The larger task is the next one that
the planner solves with the true domain. A miss is "out of reach" if the larger task needs an action that no
state of the small one allows, so that no learner could have seen it work.
"""

import argparse
import tempfile
import time
from collections import Counter
from pathlib import Path

from tasks import Task, ipc_tasks, verdict

import worldgen
from worldgen_planner import Domain, GroundTask, read_domain, read_problem
from worldgen_planner.model import TRUE, Formula, Junction, Not, Quantified


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ipc", type=Path, required=True, help="a folder with suite.json")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--skip", type=int, default=0, help="leave out this many of the smallest tasks")
    parser.add_argument("--only", nargs="*", help="the domains whose names begin like this")
    parser.add_argument("--out", type=Path, help="keep the learned worlds here")
    args = parser.parse_args()
    outcomes: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as scratch:
        for name, tasks in ipc_tasks(args.ipc, args.only).items():
            if _is_plain(read_domain(tasks[0].domain).value):
                outcome, details = _measure(tasks[args.skip :], (args.out or Path(scratch)) / name, args)
                print(f"{name:26} {outcome:13} {details}", flush=True)
                outcomes[outcome] += 1
    print(f"of {outcomes.total()} domains:", ", ".join(f"{n} {label}" for label, n in outcomes.most_common()))


def _measure(tasks: list[Task], out: Path, args: argparse.Namespace) -> tuple[str, str]:
    """Returns the outcome for one domain, and a line about it."""
    small, *others = tasks
    if any(task.domain != small.domain for task in others):
        return "out of reach", "each task has a domain of its own, with other actions"
    truth = read_domain(small.domain).value
    larger = next((task for task in others if verdict(truth, task) == "valid"), None)
    if larger is None:
        return "untested", "the planner solves no larger task with the true domain"
    began = time.process_time()
    result = worldgen.align_pddl(
        small.domain, [small.problem], out, from_scratch=True, steps=args.steps, seed=args.seed
    )
    details = (
        f"{small.problem.stem} -> {larger.problem.stem}, {result.steps} steps, {result.episodes} episodes"
    )
    details += f", {time.process_time() - began:.0f} s"
    if result.unexercised:
        details += f"; never worked: {' '.join(result.unexercised)}"
    outcome = verdict(read_domain(out / "domain.pddl").value, larger)
    if outcome in ("no plan", "gave up") and verdict(_within_reach(truth, small), larger) == "no plan":
        outcome = "out of reach"
    return outcome, details


def _within_reach(truth: Domain, task: Task) -> Domain:
    """Returns the domain without the actions that the task never allows, even if deletes are ignored."""
    ground = GroundTask(truth, read_problem(task.problem, truth).value)
    names = {ground.step(operator).name for operator in range(ground.operator_count)}
    return truth._replace(actions={name: action for name, action in truth.actions.items() if name in names})


def _is_plain(domain: Domain) -> bool:
    for action in domain.actions.values():
        if any(effect.variables or effect.condition != TRUE for effect in action.effects):
            return False
        if _is_quantified(action.precondition):
            return False
    return not domain.axioms


def _is_quantified(formula: Formula) -> bool:
    if isinstance(formula, Junction):
        return any(_is_quantified(part) for part in formula.parts)
    return _is_quantified(formula.part) if isinstance(formula, Not) else isinstance(formula, Quantified)


if __name__ == "__main__":
    main()
