import json
import subprocess

import pytest
from pddl.parser.domain import DomainParser
from pddl.parser.problem import ProblemParser
from unified_planning.io import PDDLReader

from random_numbers import numeric_task
from random_tasks import random_task
from worldgen.world import shipped_world
from worldgen_planner import (
    Interpreter,
    parse_domain,
    parse_problem,
    read_domain,
    read_problem,
    solve,
    validate,
    write_domain,
    write_problem,
)
from worldgen_planner.model import Atom, all_of, conjuncts
from worldgen_planner.portable import portable

AWKWARD = (
    """(:types lamp torch - light light - object both - lamp both - torch)
    (:predicates (lamp ?l - (either lamp torch)) (light) (2nd.one ?l - lamp) (either) (at ?l - lamp))
    (:action light :parameters (?l - (either lamp torch)) :precondition (and (not (light)) (at spare))
      :effect (and (lamp ?l) (2nd.one ?l) (either) (increase (total-cost) 1.5)))
    (:action wait :precondition (or))""",
    """(:objects light - lamp spare - torch odd - both) (:init (at spare))
    (:goal (and (lamp light) (exists (?b - both) (lamp ?b)))) (:metric minimize (total-cost))""",
)


def portable_texts(domain, problem, **options):
    domain, problem, _ = portable(domain, problem)
    return write_domain(domain, problem, **options), write_problem(domain, problem)


@pytest.fixture
def samples(task, ipc, shared_data):
    """The smallest task of many IPC domains, an ALFWorld game, and tasks that strain the syntax."""
    found = {"awkward": task(*AWKWARD), **{f"random {seed}": random_task(seed) for seed in range(4)}}
    for domain_path, problem_path, _ in ipc[::6]:
        if domain_path.stat().st_size + problem_path.stat().st_size > 12_000:
            continue  # the other readers are slow
        domain = read_domain(domain_path).value
        found[problem_path.parent.name] = domain, read_problem(problem_path, domain).value
    fleet = shipped_world("fleet").folder
    domain = read_domain(fleet / "domain.pddl").value
    found["fleet"] = domain, read_problem(fleet / "problems" / "recharge.pddl", domain).value
    game = json.loads(min(shared_data.glob("alfworld/*/train/*/*/game.tw-pddl")).read_text())
    domain = parse_domain(game["pddl_domain"]).value
    return found | {"alfworld": (domain, parse_problem(game["pddl_problem"], domain).value)}


def test_what_is_written_reads_back_the_same(samples):
    for name, (domain, problem) in samples.items():
        if not name.startswith("random"):  # these were not read from text
            assert parse_domain(write_domain(domain)).value == domain, name
            assert parse_problem(write_problem(domain, problem), domain).value == problem, name


def test_a_portable_task_has_the_same_plans(task):
    for domain, problem in [task(*AWKWARD), *map(random_task, range(150))]:
        domain_text, problem_text = portable_texts(domain, problem)
        rewritten = parse_domain(domain_text)
        rewritten_problem = parse_problem(problem_text, rewritten.value)
        assert all(item.level == "warning" for item in rewritten.diagnostics + rewritten_problem.diagnostics)
        expected, found = (
            solve(domain, problem, optimal=True),
            solve(rewritten.value, rewritten_problem.value, optimal=True),
        )
        assert (found.plan is None, found.cost) == (expected.plan is None, expected.cost)
        if found.plan:
            names = portable(domain, problem).original_names
            plan = [Atom(names[name], tuple(map(names.get, args))) for name, args in found.plan]
            assert validate(domain, problem, plan).valid


def test_a_task_with_numbers_keeps_its_steps_when_it_is_made_portable():
    for domain, problem in map(numeric_task, range(60)):
        domain_text, problem_text = portable_texts(domain, problem)
        rewritten = parse_domain(domain_text).value
        rewritten_problem = parse_problem(problem_text, rewritten).value
        names = portable(domain, problem).original_names
        steps = Interpreter(rewritten, rewritten_problem).applicable(rewritten_problem.init)
        found = {Atom(names[name], tuple(map(names.get, args))) for name, args in steps}
        assert found == set(Interpreter(domain, problem).applicable(problem.init))


def test_pddl_accepts_what_is_written(samples):
    for name, (domain, problem) in samples.items():
        # Whatever a problem declares, the library reads no goal with a quantifier, `or` or `=`.
        atoms = [part for part in conjuncts(problem.goal) if isinstance(part, Atom) and part.name != "="]
        problem = problem._replace(goal=all_of(*atoms))
        domain_text, problem_text = portable_texts(domain, problem, numeric_fluents=bool(domain.functions))
        assert len(DomainParser()(domain_text).actions) == len(domain.actions), name
        assert len(ProblemParser()(problem_text).init) >= len(problem.init), name


def test_unified_planning_accepts_what_is_written(samples):
    for name, (domain, problem) in samples.items():
        if not domain.axioms:  # it has no derived predicates
            read = PDDLReader().parse_problem_string(*portable_texts(domain, problem))
            assert len(read.actions) == len(domain.actions), name


def test_fast_downward_accepts_what_is_written(samples, peers_python, tmp_path):
    del samples["fleet"]  # it has no numeric fluents
    for name, (domain, problem) in samples.items():
        costs = [
            *problem.values.values(),
            *(term for action in domain.actions.values() for term in action.cost),
        ]
        if any(isinstance(cost, float) for cost in costs):  # it has only whole costs
            free = {key: action._replace(cost=()) for key, action in domain.actions.items()}
            domain, problem = domain._replace(actions=free), problem._replace(values={})
        for file, text in zip(("domain.pddl", "problem.pddl"), portable_texts(domain, problem), strict=True):
            (tmp_path / file).write_text(text)
        command = [peers_python, "-m", "fast_downward.translate", "domain.pddl", "problem.pddl"]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert result.returncode == 0, (name, result.stdout[-500:], result.stderr[-500:])
