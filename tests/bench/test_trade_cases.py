"""The worlds in benchmarks/trades agree with their specs, problems, faults and revisions."""

import shutil
from collections import deque
from pathlib import Path

import pytest

import worldgen
from worldgen_planner import Interpreter, read_domain, read_problem

TRADES = Path(__file__).parents[2] / "benchmarks" / "trades"
WORLDS = sorted(path.parent for path in TRADES.glob("*/*/spec.md"))
REVISED = [world for world in WORLDS if (world / "revision").exists()]
MAX_STATES = 2000


def each(worlds):
    return pytest.mark.parametrize("world", worlds, ids=lambda world: f"{world.parent.name}/{world.name}")


def problems(world):
    return sorted(world.glob("problems/*.pddl"))


def check_with(world, folder, *files):
    """Checks the world's problems with just these files, each given as its path and its name in a world."""
    shutil.copytree(world / "problems", folder / "problems")
    for path, name in files:
        shutil.copy(world / path, folder / name)
    return worldgen.check(folder)


def successors(interpreter, state):
    return {step: interpreter.apply(step, state) for step in interpreter.applicable(state)}


def differs_when_reached(world, other, problem):
    """Whether a state that the reference reaches in the problem has other successors in the other domain."""
    domains = [read_domain(world / name).value for name in ("domain.pddl", other)]
    reference, changed = (Interpreter(domain, read_problem(problem, domain).value) for domain in domains)
    queue, seen = deque([reference.problem.init]), {reference.problem.init}
    while queue and len(seen) < MAX_STATES:
        state = queue.popleft()
        following = successors(reference, state)
        if following != successors(changed, state):
            return True
        for successor in following.values():
            if successor not in seen:
                seen.add(successor)
                queue.append(successor)
    return False


@each(WORLDS)
def test_the_reference_meets_its_spec_and_tests(world):
    result = worldgen.check(world)
    assert result.passed
    assert all(test.outcome == "passed" for test in result.results)


@each(WORLDS)
def test_the_problems_use_every_action(world):
    used = {step.name for problem in problems(world) for step in worldgen.plan(world, problem).steps}
    assert used == set(read_domain(world / "domain.pddl").value.actions)


@each(WORLDS)
def test_the_fault_is_reachable_but_passes_without_tests(world, tmp_path):
    assert check_with(world, tmp_path, ("faulty.pddl", "domain.pddl"), ("spec.md", "spec.md")).passed
    assert any(differs_when_reached(world, "faulty.pddl", problem) for problem in problems(world))


@each(REVISED)
def test_the_revision_is_reachable_and_fails_just_the_listed_tests(world, tmp_path):
    files = [("revision/domain.pddl", "domain.pddl"), ("tests.json", "tests.json")]
    if not (world / "revision/request.txt").exists():
        files.append(("revision/spec.md", "spec.md"))
    result = check_with(world, tmp_path, *files)

    contradicted = (world / "revision/contradicted.txt").read_text().splitlines()
    unmet = {test.name: test.outcome for test in result.results if test.outcome != "passed"}
    assert unmet == dict.fromkeys(contradicted, "failed")
    assert all(any(fault in test.findings for test in result.results) for fault in result.faults)
    assert any(differs_when_reached(world, "revision/domain.pddl", problem) for problem in problems(world))
