"""Seeds single faults into the reference simulators, and counts those that the checks catch.

    python benchmarks/simulators/seeded_faults.py --faults 40

A fault changes behaviour if the mutant differs from the reference on a wide grid of states and actions, in
the first states that it gives, or in its number of actions. That grid shares nothing with the checks.
"""

import argparse
import ast
import copy
import itertools
import math
import random
from collections import Counter

from worldgen.checks.simulator import check_simulator
from worldgen.checks.simulator.outcomes import differences
from worldgen.envs.gym import episodes, real
from worldgen.sandboxing import load_program, start_sandbox
from worldgen.world.folder import shipped_world
from worldgen_sandbox import CodeFailed

WORLDS = {"cliff_walking": "CliffWalking", "taxi": "Taxi", "cart_pole": "CartPole", "pendulum": "Pendulum"}
SWAPS = {
    ast.Add: ast.Sub,
    ast.Sub: ast.Add,
    ast.Mult: ast.Div,
    ast.Div: ast.Mult,
    ast.Pow: ast.Mult,
    ast.Lt: ast.LtE,
    ast.LtE: ast.Lt,
    ast.Gt: ast.Lt,
    ast.Eq: ast.NotEq,
    ast.NotEq: ast.Eq,
    ast.In: ast.NotIn,
    ast.And: ast.Or,
    ast.Or: ast.And,
    ast.USub: ast.UAdd,
}
NAMES = {"min": "max", "max": "min", "sine": "cosine", "cosine": "sine", "row": "column", "column": "row"}
BEHAVIOUR = """
from guest.probes import sample
from guest.simulator import Simulator
from guest.values import plain

def observe(cases):
    simulator = Simulator()
    starts = [[plain(simulator.reset(seed)), 0, False] for seed in range(50)]
    actions = [plain(getattr(simulator.action_space, "n", 0)), 0, False]
    return [*starts, actions, *(outcome for outcome, in sample(cases, 1, 0))]
"""


def changes(node):
    """The replacements for one node, as attribute and value."""
    if isinstance(node, ast.Constant) and isinstance(node.value, bool):
        yield "value", not node.value
    elif isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        yield "value", node.value + 1 if isinstance(node.value, int) else node.value * 1.05
    if type(getattr(node, "op", None)) in SWAPS:
        yield "op", SWAPS[type(node.op)]()
    if isinstance(node, ast.Compare):
        for at, op in enumerate(node.ops):
            yield "ops", [*node.ops[:at], SWAPS[type(op)](), *node.ops[at + 1 :]]
    if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load) and node.id in NAMES:
        yield "id", NAMES[node.id]
    if isinstance(node, ast.FunctionDef | ast.If):
        for at, statement in enumerate(node.body):
            if isinstance(statement, ast.Assign | ast.AugAssign) and node.body[1:]:
                yield "body", node.body[:at] + node.body[at + 1 :]


def mutants(source):
    tree = ast.parse(source)
    for index, node in enumerate(ast.walk(tree)):
        for attribute, value in changes(node):
            mutant = copy.deepcopy(tree)
            target = next(itertools.islice(ast.walk(mutant), index, None))
            setattr(target, attribute, value)
            yield (
                f"line {node.lineno}: {ast.unparse(node)[:30]!r} to {ast.unparse(target)[:30]!r}",
                ast.unparse(mutant),
            )


def grid(name):
    uniform = random.Random(7).uniform
    if name == "cliff_walking":
        return list(itertools.product(range(37), range(4)))
    if name == "taxi":
        return [(state, action) for state in range(500) for action in range(6) if state // 4 % 5 != state % 4]
    if name == "cart_pole":
        return [([uniform(-most, most) for most in (2.4, 3, 0.21, 3)], at % 2) for at in range(2000)]
    angles = [uniform(-math.pi, math.pi) for _ in range(2000)]
    return [([math.cos(at), math.sin(at), uniform(-8, 8)], [uniform(-3, 3)]) for at in angles]


def behaviour(box, source, cases):
    load_program(box, {"simulator.py": source, "behaviour.py": BEHAVIOUR})
    try:
        return box.call("behaviour:observe", cases)
    except CodeFailed:
        return None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--faults", type=int, default=40, help="to draw for each simulator")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    totals = Counter()
    with start_sandbox() as box:
        for name, identifier in WORLDS.items():
            world, cases, counts = shipped_world(name), grid(name), Counter()
            source, transitions = world.source("simulator"), episodes.record(real.make(identifier))
            tests = {path.stem: path.read_text() for path in world.tests_folder.glob("*.py")}
            assert check_simulator(box, source, transitions=transitions, tests=tests).passed
            usual, pool = behaviour(box, source, cases), list(mutants(source))
            for label, mutant in random.Random(args.seed).sample(pool, min(args.faults, len(pool))):
                seen = behaviour(box, mutant, cases)
                if seen and not any(map(differences, usual, seen)):
                    counts["harmless"] += 1
                    continue
                report = check_simulator(box, mutant, transitions=transitions, tests=tests)
                by_tests = sum(len(result.findings) for result in report.results)
                counts["change behaviour"] += 1
                counts["caught"] += not report.passed
                counts["caught without the saved tests"] += len(report.findings) > by_tests
                if report.passed:
                    print(f"  missed in {name}, {label}")
            print(name, dict(counts), flush=True)
            totals += counts
    print("all", dict(totals), f"{totals['caught'] / totals['change behaviour']:.1%} caught")


if __name__ == "__main__":
    main()
