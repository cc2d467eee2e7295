"""Seeds single faults into domains, and measures how many `align` repairs from 200 transitions.

    python benchmarks/seeded_faults/repairs.py --seed 1 --ipc DATA/ipc
    python benchmarks/seeded_faults/repairs.py --seed 1 --numeric DATA/numeric

A fault counts as repaired if the mended action predicts every held-out transition that exposes the fault.
It is repaired cleanly if it also predicts all the other held-out transitions of that action.
"""

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import sampling
from numeric_tasks import first_plan, interpreted_states, read_without_metric, small_tasks
from seeding import draw_faults
from truth import Visited, only, walked_states

from worldgen.align.traces import fit_traces
from worldgen.checks.pddl import Transition
from worldgen.checks.pddl.fragments import whole_state
from worldgen.checks.pddl.replay import check_traces
from worldgen_planner import Domain, GroundTask, Problem, read_domain, read_problem, why_refused
from worldgen_planner.model import Action

TRANSITIONS = 200
STATES = 150
HELD_OUT_STATES = 40
STEPS_A_STATE = 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--seed", type=int, required=True)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--ipc", type=Path, help="a folder with suite.json")
    source.add_argument("--numeric", type=Path, help="a folder of numeric domains; the faults are in numbers")
    parser.add_argument("--faults", type=int, default=8, help="for each domain")
    parser.add_argument("--sampling", choices=["balanced", "blind"], default="balanced")
    parser.add_argument("--wrong", type=int, default=0, help="corrupt this many of the records")
    parser.add_argument("--only", nargs="*", help="these domains")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for name, file, problem_file in _tasks(args):
        if not args.only or name in args.only:
            domain = read_domain(file).value
            if args.numeric:
                problem = read_without_metric(problem_file, domain)
                walk = partial(interpreted_states, domain, problem, plan=first_plan(domain, problem))
            else:
                problem = read_problem(problem_file, domain).value
                walk = partial(walked_states, GroundTask(domain, problem))
            counts = Counter(_measure(domain, problem, walk, args, random.Random(f"{args.seed} {name}")))
            print(name, dict(counts), file=sys.stderr, flush=True)
            total.update(counts)
    for label, count in total.items():
        print(f"{label}: {count}")


def _tasks(args: argparse.Namespace) -> Iterator[tuple[str, Path, Path]]:
    """The name, the file and the first problem of each domain."""
    if args.numeric:
        yield from ((name, domain, problems[0]) for name, domain, problems in small_tasks(args.numeric))
        return
    tasks = json.loads((args.ipc / "suite.json").read_text())
    for name, task in sorted({Path(task["domain"]).parts[0]: task for task in reversed(tasks)}.items()):
        yield name, args.ipc / task["domain"], args.ipc / task["problem"]


def _measure(
    domain: Domain, problem: Problem, walk: Callable, args: argparse.Namespace, chance: random.Random
) -> Iterator[str]:
    record = getattr(sampling, args.sampling)
    true = record(domain, [(problem, walk(STATES, chance))], TRANSITIONS, chance)
    traces = [item._replace(file="trace", line=line) for line, item in enumerate(true)]
    wrong = chance.sample(range(len(traces)), args.wrong)
    for line in wrong:
        traces[line] = _corrupted(traces[line], chance)
    fixed = whole_state(problem) - problem.init  # a trace also lists the numbers that never change
    trained = {(item.state - fixed, item.action) for item in traces}
    others: Visited = [(problem, walk(HELD_OUT_STATES, chance))]
    for fault in draw_faults(domain, args.faults, chance, numeric=bool(args.numeric)):
        held_out = [case for case in _trials(domain, fault.action, others, chance) if case not in trained]
        exposing = _disagreements(domain, problem, fault.action, held_out)
        if not exposing:
            continue
        yield "faults that held-out transitions expose"
        learner, unusable = fit_traces(fault.seeded(domain), traces)
        mended = learner.domain.actions[fault.action.name]
        in_traces = any(check_traces(fault.seeded(domain), [t for t in true if t.action.name == mended.name]))
        yield from ["of those, shown by the 200 too"] * in_traces
        if _disagreements(domain, problem, mended, exposing):
            print(f"  missed: {fault.kind} in {mended.name}; shown: {in_traces}", file=sys.stderr)
            for change in learner.changes():
                print(f"    {change.sign} {change.text}", file=sys.stderr)
        else:
            yield "repaired"
            yield from ["repaired cleanly"] * (not _disagreements(domain, problem, mended, held_out))
        named = {item.source for item in (*unusable, *learner.leftovers())}
        for line in wrong:
            yield from ["wrong records", *["wrong records named"] * (f"trace:{line}" in named)]


def _corrupted(transition: Transition, chance: random.Random) -> Transition:
    if transition.ok and chance.random() < 0.5:
        return transition._replace(
            next_state=transition.next_state - {chance.choice(sorted(transition.next_state))}
        )
    return transition._replace(ok=not transition.ok, next_state=transition.state)


def _trials(domain: Domain, faulty: Action, visited: Visited, chance: random.Random) -> Iterator[tuple]:
    """States, with steps that only one of the two versions allows, and steps that both do."""
    for problem, states in visited:
        versions = [only(domain, action, problem) for action in (domain.actions[faulty.name], faulty)]
        for state in states:
            right, wrong = (set(version.applicable(state)) for version in versions)
            for steps in (right ^ wrong, right & wrong):
                yield from (
                    (state, step) for step in chance.sample(sorted(steps), min(len(steps), STEPS_A_STATE))
                )


def _disagreements(domain: Domain, problem: Problem, action: Action, trials: list[tuple]) -> list[tuple]:
    versions = [only(domain, one, problem) for one in (domain.actions[action.name], action)]
    return [
        (state, step)
        for state, step in trials
        if len({None if why_refused(one, step, state) else one.apply(step, state) for one in versions}) > 1
    ]


if __name__ == "__main__":
    main()
