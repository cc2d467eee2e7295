"""Aligns each IPC domain and each shipped PDDL world by acting, with itself as the truth.

    python benchmarks/learning/given_worlds.py --ipc DATA/ipc               no rule may change
    python benchmarks/learning/given_worlds.py --ipc DATA/ipc --faults 3    each seeded fault should be mended

With `--numeric DATA/numeric` in place of `--ipc`, the worlds and the faults are numeric ones.

It acts in the smallest task of an IPC domain, and in all the problems of a shipped world. A fault can show
if the faulty action behaves wrongly in some of the states along a plan or on random walks from those. It is
mended if no other action has changed, and the action now behaves rightly in all those states.
"""

import argparse
import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from tasks import SHIPPED, ipc_tasks

import worldgen
from worldgen.align.changes import Alignment
from worldgen.world import create_world
from worldgen_planner import Domain, GroundTask, read_domain, read_problem, write_domain
from worldgen_planner.numeric import has_numbers

sys.path.append(str(Path(__file__).parents[1] / "seeded_faults"))
from numeric_tasks import first_plan, interpreted_states, read_without_metric, small_tasks
from seeding import draw_faults, with_action
from truth import shows_in, walked_states

STATES = 100  # of each problem, in which a fault is looked for


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--ipc", type=Path, help="a folder with suite.json")
    source.add_argument("--numeric", type=Path, help="a folder of numeric domains")
    parser.add_argument("--faults", type=int, default=0, help="seed this many, one at a time, in each domain")
    parser.add_argument("--steps", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--only", nargs="*", help="the domains whose names begin like this")
    args = parser.parse_args()
    total: Counter[str] = Counter()
    for name, domain, problems in _worlds(args):
        began = time.process_time()
        counts = _faulty(name, domain, problems, args) if args.faults else _right(domain, problems, args)
        print(f"{name:26} {dict(counts)}, {time.process_time() - began:.0f} s", flush=True)
        total.update(counts)
    print("in all:", dict(total))


def _worlds(args: argparse.Namespace) -> Iterator[tuple[str, Path, list[Path]]]:
    for name, tasks in ipc_tasks(args.ipc, args.only).items() if args.ipc else ():
        yield name, tasks[0].domain, [tasks[0].problem]
    for name, domain, problems in small_tasks(args.numeric) if args.numeric else ():
        if not args.only or name.startswith(tuple(args.only)):
            yield name, domain, problems[:1]
    for folder in sorted(SHIPPED.iterdir()):
        problems = sorted(folder.glob("problems/*.pddl"))
        if problems and (not args.only or folder.name.startswith(tuple(args.only))):
            file = folder / "domain.pddl"
            if has_numbers(read_domain(file).value) == bool(args.numeric):
                yield folder.name, file, problems


def _right(file: Path, problems: list[Path], args: argparse.Namespace) -> Counter[str]:
    truth = read_domain(file).value
    result, learned = _aligned(truth, file, problems, args)
    outcome = "changed" if result.changes or learned.actions != truth.actions else "unchanged"
    return Counter({outcome: 1, "steps": result.steps})


def _faulty(name: str, file: Path, problems: list[Path], args: argparse.Namespace) -> Counter[str]:
    truth, chance = read_domain(file).value, random.Random(f"{args.seed} {name}")
    if args.numeric:
        plain = [read_without_metric(problem, truth) for problem in problems]
        visited = [
            (one, interpreted_states(truth, one, STATES, chance, first_plan(truth, one))) for one in plain
        ]
    else:
        tasks = [GroundTask(truth, read_problem(problem, truth).value) for problem in problems]
        visited = [(task.problem, walked_states(task, STATES, chance)) for task in tasks]
    counts: Counter[str] = Counter()
    for fault in draw_faults(truth, args.faults, chance, numeric=bool(args.numeric)):
        counts["seeded"] += 1
        if shows_in(truth, fault.action, visited):
            result, learned = _aligned(fault.seeded(truth), file, problems, args)
            mended = learned.actions[fault.action.name]
            is_alone = learned.actions == with_action(truth, mended).actions
            is_mended = is_alone and not shows_in(truth, mended, visited)
            counts.update({"can show": 1, "mended": int(is_mended), "steps": result.steps})
            if not is_mended:
                changes = [f"{change.action} {change.sign} {change.text}" for change in result.changes]
                print(f"  missed: {fault.kind} in {mended.name}, {result.steps} steps; changed: {changes}")
    return counts


def _aligned(
    first: Domain, file: Path, problems: list[Path], args: argparse.Namespace
) -> tuple[Alignment, Domain]:
    with tempfile.TemporaryDirectory() as scratch:
        world, out = Path(scratch, "first"), Path(scratch, "aligned")
        create_world(world, "A world to align.\n").domain_path.write_text(write_domain(first))
        result = worldgen.align_pddl(file, problems, out, world=world, steps=args.steps, seed=args.seed)
        return result, read_domain(out / "domain.pddl").value


if __name__ == "__main__":
    main()
