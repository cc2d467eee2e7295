"""Learning by acting in PDDL problems, from the names alone or from a given world."""

import os
import random
import re
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest

import worldgen
from worldgen.align.cases import Case
from worldgen.align.experimenter import Experimenter
from worldgen.align.experimenter.pool import StateSpace
from worldgen.align.learner import Learner
from worldgen.checks.pddl import compare_domains
from worldgen.envs.adapter import Vocabulary
from worldgen.envs.pddl.game import signatures
from worldgen.world import create_world
from worldgen_planner import (
    Atom,
    Interpreter,
    parse_domain,
    parse_problem,
    read_domain,
    read_problem,
    solve,
    validate,
)
from worldgen_planner.model import conjuncts

DOMAINS = Path(__file__).parents[2] / "domains"

# It has no types, an action with six parameters, a negative condition and an inequality.
MILL = """(define (domain mill) (:requirements :negative-preconditions :equality)
  (:predicates (at ?cart ?yard) (lane ?from ?to) (stock ?yard ?level) (load ?cart ?level) (above ?high ?low)
               (flooded ?yard) (greeted ?cart))
  (:action roll :parameters (?cart ?from ?to)
    :precondition (and (at ?cart ?from) (lane ?from ?to) (not (flooded ?to)))
    :effect (and (not (at ?cart ?from)) (at ?cart ?to)))
  (:action greet :parameters (?cart ?other ?yard)
    :precondition (and (at ?cart ?yard) (at ?other ?yard) (not (= ?cart ?other)))
    :effect (greeted ?other))
  (:action fill :parameters (?cart ?yard ?stock ?less ?load ?more)
    :precondition (and (at ?cart ?yard) (stock ?yard ?stock) (above ?stock ?less) (load ?cart ?load)
                       (above ?more ?load))
    :effect (and (not (stock ?yard ?stock)) (stock ?yard ?less)
                 (not (load ?cart ?load)) (load ?cart ?more))))"""
HARVEST = """(define (problem harvest) (:domain mill) (:objects ox mule farm ford barn weir n0 n1 n2 n3)
  (:init (at ox farm) (at mule weir) (load ox n0) (load mule n1) (stock barn n3) (stock weir n1)
         (flooded ford)
         (lane farm ford) (lane farm barn) (lane barn farm) (lane barn weir) (lane weir barn) (lane weir farm)
         (above n1 n0) (above n2 n1) (above n3 n2))
  (:goal (and (load ox n3) (greeted ox) (greeted mule) (at ox farm) (at mule farm))))"""
LAMPS = """(define (domain lamps) (:requirements :adl :derived-predicates)
  (:predicates (wire ?a ?b) (source ?a) (live ?a) (lit ?a) (fragile ?a) (burst ?a))
  (:derived (live ?a) (or (source ?a) (exists (?b) (and (wire ?b ?a) (live ?b) (lit ?b)))))
  (:action light :parameters (?a)
    :precondition (and (live ?a) (not (lit ?a)))
    :effect (and (lit ?a) (when (fragile ?a) (burst ?a))))
  (:action douse :parameters (?a)
    :precondition (and (lit ?a) (forall (?b) (imply (wire ?a ?b) (not (lit ?b)))))
    :effect (not (lit ?a))))"""
HALL = """(define (problem hall) (:domain lamps) (:objects a b c d)
  (:init (source a) (wire a b) (wire b c) (wire a d) (fragile c)) (:goal (and (burst c) (not (lit a)))))"""


def aligned(folder, truth, problem, first=None):
    """Acts in the problem, from the first domain or else from scratch. Returns the result and its domain."""
    (folder / "true.pddl").write_text(truth)
    (folder / "problem.pddl").write_text(problem)
    start = {"from_scratch": True}
    if first:
        create_world(folder / "first", "A world.\n").domain_path.write_text(first)
        start = {"world": folder / "first"}
    result = worldgen.align_pddl(folder / "true.pddl", [folder / "problem.pddl"], folder / "out", **start)
    return result, read_domain(result.world / "domain.pddl").value


def parts(action):
    return {*conjuncts(action.precondition), *action.effects}


def without_meaning(text):
    """Replaces each variable and predicate by a name that suggests nothing."""
    chance = random.Random(0)
    for number, name in enumerate(parse_domain(MILL).value.predicates):
        text = re.sub(rf"\({name} ", f"(q{number} ", text)
    sections = []
    for section in re.split(r"(?=\(:action)", text):
        names = {name: f"?{chance.randrange(10**6)}" for name in sorted(set(re.findall(r"\?\w+", section)))}
        sections.append(
            re.sub(r"\?\w+", lambda match, names=names: names[match[0]].replace("?", "?v"), section)
        )
    return "".join(sections)


# With neither types nor names to go by, a first success of `fill` is luck: it has a million steps.
SMALL_MILL = MILL[: MILL.index("(:action fill")] + ")"
MEETING = HARVEST.replace("(load ox n3) ", "")


@pytest.mark.parametrize(
    ("mill", "task"),
    [(MILL, HARVEST), (without_meaning(SMALL_MILL), without_meaning(MEETING))],
    ids=["with meaning", "without meaning"],
)
def test_an_untyped_domain_is_learned_from_its_names(tmp_path, mill, task):
    result, learned = aligned(tmp_path, mill, task)
    truth = parse_domain(mill).value
    assert result.stopped.startswith("no experiment is left") and not result.unexplained
    for name, action in truth.actions.items():
        assert set(learned.actions[name].effects) == set(action.effects)
    assert parts(truth.actions["roll"]) <= parts(learned.actions["roll"])
    problem = parse_problem(task, truth).value
    assert validate(truth, problem, solve(learned, problem).plan).valid
    assert worldgen.check(result.world).passed


def test_what_is_learned_in_one_problem_serves_in_another_and_has_no_idle_negations(tmp_path):
    folder = DOMAINS / "canal"
    worldgen.align_pddl(
        folder / "domain.pddl", [folder / "problems/passing.pddl"], tmp_path / "w", from_scratch=True
    )
    truth, learned = (read_domain(one / "domain.pddl").value for one in (folder, tmp_path / "w"))
    problem = read_problem(folder / "problems/flight.pddl", truth).value
    assert validate(truth, problem, solve(learned, problem).plan).valid
    assert all(isinstance(part, Atom) for part in conjuncts(learned.actions["leave"].precondition))


@pytest.mark.parametrize(("truth", "problem"), [(MILL, HARVEST), (LAMPS, HALL)], ids=["mill", "lamps"])
def test_a_right_world_is_tested_and_left_as_it_is(tmp_path, truth, problem):
    result, _ = aligned(tmp_path, truth, problem, truth)
    assert (result.world / "domain.pddl").read_text() == truth
    assert result.stopped.startswith("no experiment is left")
    assert not result.unexercised and not result.unexplained


@pytest.mark.parametrize(
    ("truth", "old", "new"),
    [
        (MILL, "(not (flooded ?to))", ""),
        (MILL, "(not (flooded ?to))", "(flooded ?to)"),
        (MILL, "(lane ?from ?to) (not", "(lane ?from ?to) (lane ?to ?from) (not"),
        (MILL, "(above ?stock ?less)", "(above ?less ?stock)"),
        (MILL, "(not (load ?cart ?load))", ""),
        (MILL, ":effect (greeted ?other)", ":effect (and (greeted ?other) (greeted ?cart))"),
        (LAMPS, "(and (live ?a) (not (lit ?a)))", "(not (lit ?a))"),
        (LAMPS, "(when (fragile ?a)", "(when (not (fragile ?a))"),
        (LAMPS, "(imply (wire ?a ?b)", "(imply (wire ?b ?a)"),
    ],
    ids=lambda text: text if len(text) < 60 else "",
)
def test_a_single_fault_is_found_and_mended(tmp_path, truth, old, new):
    assert old in truth
    result, learned = aligned(tmp_path, truth, HARVEST if truth == MILL else HALL, truth.replace(old, new))
    assert compare_domains(learned, parse_domain(truth).value).equivalent
    assert 1 <= len(result.changes) <= 2


@pytest.mark.parametrize("answer", ["always refused", "at random", "all unknown"])
def test_the_trials_end_even_if_they_teach_nothing(answer):
    truth = parse_domain(LAMPS).value
    problem, names, chance = parse_problem(HALL, truth).value, signatures(truth), random.Random(0)
    learner = Learner(names, Vocabulary(names), has_experimenter=True)
    experimenter = Experimenter(learner, chance)
    unknown = problem.init if answer == "all unknown" else frozenset()
    steps = 0
    while path := experimenter.design(problem):
        ok = answer == "all unknown" or (answer == "at random" and chance.random() < 0.5)
        case = Case("test", problem.objects, problem.init - unknown, path[0], ok, unknown=unknown)
        if learner.add(case) or learner.is_stale(path[0].name):
            learner.fit(path[0].name)
        steps += 1
        assert steps < 100
    assert steps


def test_formulas_have_the_interpreters_values_in_the_states_that_the_paths_lead_to():
    domain = parse_domain(LAMPS).value
    problem = parse_problem(HALL, domain).value
    pool = StateSpace(domain, problem).pool(problem.init, 1000, set(), random.Random(0))
    interpreter, objects = Interpreter(domain, problem), pool.relations.objects
    assert len(pool.paths) > 8
    for number, path in enumerate(pool.paths):
        state = problem.init
        for step in path:
            assert step in interpreter.applicable(state)
            state = interpreter.apply(step, state)
        for action, at in product(domain.actions.values(), range(len(objects))):
            holds = pool.relations.holds(
                action.precondition, pool.truth, np.array(number), {"?a": np.array(at)}
            )
            assert holds == (Atom(action.name, (objects[at],)) in interpreter.applicable(state))


def test_the_result_does_not_depend_on_the_hash_seed(tmp_path):
    (tmp_path / "d.pddl").write_text(MILL)
    (tmp_path / "p.pddl").write_text(HARVEST)
    results = []
    for seed in "12":
        program = (
            f"import worldgen; print(worldgen.align_pddl('d.pddl', ['p.pddl'], '{seed}', from_scratch=True))"
        )
        variables = {**os.environ, "PYTHONHASHSEED": seed}
        output = subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=variables, text=True
        )
        results.append(output.splitlines()[:-1])
    assert results[0] == results[1] and len(results[0]) > 10
