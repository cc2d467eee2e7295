"""Each kind of numeric search is needed by some task, and each metric is read the right way round."""

from itertools import pairwise
from pathlib import Path

import pytest

from worldgen.world import shipped_world
from worldgen_planner import Limits, Planner, read_domain, read_problem, solve, validate

DIALS = """(:functions (turn ?d))
  (:action up :parameters (?d) :precondition (< (turn ?d) 30) :effect (increase (turn ?d) 1))
  (:action down :parameters (?d) :precondition (> (turn ?d) 0) :effect (decrease (turn ?d) 1))"""
SHOP = """(:functions (stock) (cash))
  (:action sell :precondition (>= (stock) 1) :effect (and (decrease (stock) 1) (increase (cash) (stock))))
  (:action dump :effect (and (assign (stock) 0) (decrease (cash) 1)))"""


def test_a_distant_amount_is_reached_in_a_few_evaluations(task):
    domain = "(:functions (x)) (:action step :effect (increase (x) 0.25))"
    solution = solve(*task(domain, "(:init (= (x) 0)) (:goal (>= (x) 1000))"))
    assert (len(solution.plan), solution.statistics.evaluations < 5) == (4000, True)


def test_goals_that_pull_against_each_other_are_met(task):
    names = [f"d{number}" for number in range(15)]
    start = " ".join(f"(= (turn {name}) {28 - 2 * number})" for number, name in enumerate(names))
    order = " ".join(f"(< (turn {a}) (turn {b}))" for a, b in pairwise(names))
    rules, problem = task(DIALS, f"(:objects {' '.join(names)}) (:init {start}) (:goal (and {order}))")
    assert validate(rules, problem, solve(rules, problem, limits=Limits(work=200_000_000)).plan).valid


def test_the_optimum_of_a_metric_that_steps_can_improve_is_exact(task):
    problem = "(:init (= (stock) 3) (= (cash) 0)) (:goal (<= (stock) 2)) (:metric maximize (cash))"
    assert solve(*task(SHOP, problem), optimal=True).cost == 6


def test_the_cost_to_go_is_how_much_worse_the_metric_gets(task):
    domain = """(:functions (x) (fuel))
      (:action near :effect (and (increase (x) 1) (decrease (fuel) 1.5)))
      (:action far :effect (and (increase (x) 2) (decrease (fuel) 4)))"""
    rules, problem = task(
        domain, "(:init (= (x) 0) (= (fuel) 9)) (:goal (>= (x) 3)) (:metric maximize (fuel))"
    )
    planner = Planner(rules, problem)
    assert planner.costs_to_go(problem.init, planner.applicable(problem.init), optimal=True) == [1.5, 3]


def test_improving_within_a_limit_on_work_gives_the_same_cheaper_plan_each_time():
    folder = shipped_world("fleet").folder
    domain = read_domain(folder / "domain.pddl").value
    problem = read_problem(folder / "problems/four-orders.pddl", domain).value
    planner, limits = Planner(domain, problem), Limits(work=30_000_000)
    plans = [planner.solve(problem.init, improve=True, limits=limits) for _ in range(2)]
    assert plans[0] == plans[1]
    assert validate(domain, problem, plans[0]).cost < solve(domain, problem).cost


@pytest.mark.parametrize(
    "name", ["delivery", "drone", "fo-sailing", "markettrader", "settlersnumeric", "tpp"]
)
def test_plans_for_public_numeric_tasks_are_valid(shared_data, name):
    folder = Path(shared_data, "numeric", name)
    domain = read_domain(folder / "domain.pddl").value
    problem = read_problem(folder / "pfile3.pddl", domain).value
    solution = solve(domain, problem, limits=Limits(work=10**9))
    assert validate(domain, problem, solution.plan)[:2] == (True, solution.cost)
