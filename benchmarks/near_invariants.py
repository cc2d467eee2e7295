"""Counts the warnings of `near-invariant` on right domains, and on copies that lack a delete or a condition.

python benchmarks/near_invariants.py DATA/ipc tuning|held-out

The IPC domains go to the two halves in turn, by name; the shipped worlds are in the tuning half. Each domain is
checked with its smallest problem. A seeded fault counts as found if a new warning has steps that use its action.
"""

import json
import random
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from worldgen.checks.pddl.near_invariants import NearInvariants
from worldgen.checks.pddl.subject import Start, Subject
from worldgen_planner import Domain, read_domain, read_problem
from worldgen_planner.model import Action, Atom, Not, all_of, conjuncts

FAULTS = 5  # of each kind, in each domain
WORLDS = Path(__file__).parents[1] / "domains"


def tasks(folder: Path, half: str) -> Iterator[tuple[Path, Path]]:
    suite = json.loads((folder / "suite.json").read_text())
    names = sorted({Path(task["domain"]).parent for task in suite})
    for name in names[("tuning", "held-out").index(half) :: 2]:
        own = [
            (folder / one["domain"], folder / one["problem"])
            for one in suite
            if Path(one["domain"]).parent == name
        ]
        yield min(own, key=lambda task: task[1].stat().st_size)
    for problems in sorted(WORLDS.glob("*/problems")) if half == "tuning" else ():
        yield (
            problems.with_name("domain.pddl"),
            min(problems.glob("*.pddl"), key=lambda path: path.stat().st_size),
        )


def faults(domain: Domain) -> dict[str, list[Action]]:
    found: dict[str, list[Action]] = {"delete": [], "condition that is deleted": [], "other condition": []}
    for action in domain.actions.values():
        deletes, parts = [one for one in action.effects if not one.value], conjuncts(action.precondition)
        for delete in deletes:
            found["delete"].append(
                action._replace(effects=tuple(one for one in action.effects if one != delete))
            )
        for part in (part for part in parts if isinstance(part, Atom | Not)):
            kind = "condition that is deleted" if part in [one.atom for one in deletes] else "other condition"
            found[kind].append(action._replace(precondition=all_of(*(one for one in parts if one != part))))
    return found


def main(folder: Path, half: str) -> None:
    seeded, found, alarms, seconds = Counter[str](), Counter[str](), [], []
    for domain_path, problem_path in tasks(folder, half):
        subject = Subject(read_domain(domain_path))
        domain, name = subject.domain, domain_path.parent.name
        starts, began = (
            [Start(problem_path.name, read_problem(problem_path, domain).value)],
            time.process_time(),
        )
        right = NearInvariants(subject, starts, None)
        seconds.append(time.process_time() - began)
        alarms.append(len(right.findings))
        known, before = {finding.message for finding in right.findings}, found.total()
        for kind, options in faults(domain).items():
            for action in random.Random(name).sample(options, min(FAULTS, len(options))):
                subject.domain = domain._replace(actions={**domain.actions, action.name: action})
                new = [
                    one for one in NearInvariants(subject, starts, None).findings if one.message not in known
                ]
                seeded[kind] += 1
                found[kind] += any(
                    f"({action.name} " in " ".join(one.counterexample["plan"]).replace(")", " ")
                    for one in new
                )
        print(
            f"{name}: {seconds[-1]:.1f} s, {len(set(right.undecided))} undecided, {found.total() - before} faults found",
            *known,
            sep="\n  ",
            flush=True,
        )
    print(
        f"{len(alarms)} right domains: {sum(alarms)} warnings, in {sum(map(bool, alarms))} of them; at most {max(seconds):.1f} CPU seconds"
    )
    for kind, count in seeded.items():
        print(f"dropped {kind}: {found[kind]} of {count} found")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
