"""Seeds single faults into domains, and measures `compare` and `check` on them.

python benchmarks/seeded_faults --seed 1                      # the worlds in domains/
python benchmarks/seeded_faults --seed 1 --ipc DATA/ipc --faults 10 --skip psr-middle
python benchmarks/seeded_faults --seed 1 --numeric DATA/numeric --faults 10
"""

import argparse
import json
import random
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import sampling
from numeric_tasks import first_plan, interpreted_states, read_without_metric, small_tasks
from seeding import disguised, draw_faults, with_action
from truth import Visited, all_states, differs_somewhere, shows_in, tells_apart, walked_states

from worldgen.checks.pddl import compare_domains
from worldgen.checks.pddl.fragments import read_atom
from worldgen.checks.pddl.replay import check_traces
from worldgen.checks.pddl.subject import Subject
from worldgen.checks.pddl.suite import Suite, load_suite
from worldgen.checks.pddl.testing import SuiteRun
from worldgen_planner import (
    Domain,
    GroundTask,
    parse_domain,
    read_domain,
    read_problem,
    write_domain,
    write_formula,
)
from worldgen_planner.model import Action, conjuncts
from worldgen_planner.numeric import has_numbers
from worldgen_planner.writer import write_effect

TRANSITIONS = 200
MOST_STATES = 3000  # with more, a sample stands in for them
SAMPLED_STATES = 300
INTERPRETED_STATES = 75


class Target(NamedTuple):
    name: str
    domain: Path
    problems: list[Path]
    world: Path | None = None


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, required=True)
    parser.add_argument("--faults", type=int, default=40, help="for each domain")
    parser.add_argument(
        "--ipc", type=Path, help="a folder with suite.json; its first task of each domain is used"
    )
    parser.add_argument(
        "--numeric", type=Path, help="a folder of numeric domains; only faults in numbers are seeded"
    )
    parser.add_argument("--skip", nargs="+", default=[], metavar="NAME", help="domains to leave out")
    parser.add_argument("--tests", type=Path, help="take the saved tests from the worlds in this folder")
    parser.add_argument("--worlds", type=Path, default=Path(__file__).parents[2] / "domains")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    numeric = [Target(*task) for task in small_tasks(args.numeric)] if args.numeric else []
    for target in numeric or (_ipc(args.ipc) if args.ipc else _worlds(args.worlds, args.tests)):
        if target.name in args.skip:
            continue
        counts = _measure(target, args.faults, random.Random(f"{args.seed} {target.name}"))
        print(target.name, dict(counts), file=sys.stderr, flush=True)
        total.update(counts)
    for label, count in sorted(total.items()):
        share = f" ({count / total['faults that show']:.1%} of those that show)" * label.startswith("caught")
        print(f"{label}: {count}{share}")


def _worlds(home: Path, tests: Path | None) -> Iterator[Target]:
    for folder in sorted(path.parent for path in home.glob("*/tests.json")):
        problems = sorted(folder.glob("problems/*.pddl"))
        yield Target(folder.name, folder / "domain.pddl", problems, (tests or home) / folder.name)


def _ipc(folder: Path) -> Iterator[Target]:
    tasks = json.loads((folder / "suite.json").read_text())
    for name, task in sorted({Path(task["domain"]).parts[0]: task for task in reversed(tasks)}.items()):
        yield Target(name, folder / task["domain"], [folder / task["problem"]])


def _visit(target: Target, domain: Domain, chance: random.Random, *, all_if_few: bool = False) -> Visited:
    if has_numbers(domain):
        problems = [read_without_metric(path, domain) for path in target.problems]
        return [
            (one, interpreted_states(domain, one, INTERPRETED_STATES, chance, first_plan(domain, one)))
            for one in problems
        ]
    tasks = [GroundTask(domain, read_problem(path, domain).value) for path in target.problems]
    return [
        (
            task.problem,
            (all_if_few and all_states(task, MOST_STATES)) or walked_states(task, SAMPLED_STATES, chance),
        )
        for task in tasks
    ]


def _measure(target: Target, count: int, chance: random.Random) -> Counter[str]:
    domain = read_domain(target.domain).value
    walked = _visit(target, domain, chance)
    traces = {
        way.__name__: way(domain, walked, TRANSITIONS, chance) for way in (sampling.blind, sampling.balanced)
    }
    # Whether a fault shows is judged on other walks than those that the traces come from.
    reachable = _visit(target, domain, chance, all_if_few=True)
    counts = Counter(dict.fromkeys(("compare wrong", "compare undecided"), 0))
    counts["false alarms"] = sum(any(check_traces(domain, sample)) for sample in traces.values())
    counts["false alarms"] += bool(target.world and _fails_tests(target, domain))

    for action in chance.sample(list(domain.actions.values()), min(len(domain.actions), 5)):
        verdict = compare_domains(domain, with_action(domain, disguised(action, chance))).equivalent
        counts.update(
            ["rewrites", *{True: [], False: ["compare wrong"], None: ["compare undecided"]}[verdict]]
        )

    for fault in draw_faults(domain, count, chance, numeric=has_numbers(domain) and not target.world):
        faulty, shows = fault.seeded(domain), shows_in(domain, fault.action, reachable)
        counts.update(["faults", _judge_compare(domain, fault.action, shows, chance)])
        if shows:
            caught = {f"{way} traces": any(check_traces(faulty, sample)) for way, sample in traces.items()}
            if target.world:
                caught["saved tests"] = _fails_tests(target, faulty)
            counts.update(["faults that show", *(f"caught by {way}" for way in caught if caught[way])])
            if missed := [way for way in caught if not caught[way] and way != "blind traces"]:
                print(f"  missed by {missed}: {fault.kind}: {_change(domain, fault.action)}", file=sys.stderr)
    return counts


def _judge_compare(domain: Domain, faulty: Action, shows: bool, chance: random.Random) -> str:
    """A difference must replay. An equivalence must survive the reachable states, and random ones."""
    equivalent, differences, _ = compare_domains(domain, with_action(domain, faulty))
    if equivalent is None:
        return "compare undecided"
    if equivalent:
        return (
            "compare wrong" if shows or differs_somewhere(domain, faulty, chance) else "compare right: alike"
        )
    example = differences[0].counterexample
    state = frozenset(filter(None, map(read_atom, example["state"])))
    replays = tells_apart(domain, faulty, example["objects"], state, read_atom(example["action"]))
    return "compare right: different" if replays else "compare wrong"


def _fails_tests(target: Target, domain: Domain) -> bool:
    """Only a test counts, and not what `check` finds by itself."""
    suite, subject = load_suite(target.world), Subject(parse_domain(write_domain(domain)))
    return any(
        result.outcome == "failed"
        for tests in (Suite(units=suite.units), suite)  # the units are quick, and mostly enough
        for result in SuiteRun(subject, tests, [], None, None).results
    )


def _change(domain: Domain, faulty: Action) -> str:
    before, after = (
        {
            *map(write_formula, conjuncts(action.precondition)),
            *map(write_effect, (*action.effects, *action.updates)),
        }
        for action in (domain.actions[faulty.name], faulty)
    )
    return f"{faulty.name} loses {sorted(before - after)}, gains {sorted(after - before)}"


if __name__ == "__main__":
    main()
