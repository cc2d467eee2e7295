import os
import signal
import threading
from bisect import bisect_left
from concurrent.futures import ThreadPoolExecutor

import pytest

from worldgen.world import shipped_world
from worldgen_planner import (
    GroundTask,
    LimitExceeded,
    Limits,
    Planner,
    read_domain,
    read_problem,
    solve,
    validate,
)
from worldgen_planner.model import Atom, Not

KITCHEN = """(:predicates (powered) (hot) (served) (fuse) (egg) (omelette) (cake))
  (:action switch :precondition (fuse) :effect (powered))
  (:action heat :precondition (powered) :effect (hot))
  (:action fry :precondition (egg) :effect (and (omelette) (not (egg))))
  (:action bake :precondition (egg) :effect (and (cake) (not (egg))))
  (:action serve :effect (served))"""


@pytest.fixture
def garden(greenhouse):
    domain = read_domain(greenhouse[0]).value
    return domain, read_problem(greenhouse[1], domain).value


def test_ipc_plans_are_valid_and_optimal_ones_have_the_known_cost(ipc):
    for domain_path, problem_path, cheapest in ipc:
        if cheapest is not None:
            domain = read_domain(domain_path).value
            problem = read_problem(problem_path, domain).value
            for optimal in (False, True):
                solution = solve(domain, problem, optimal=optimal, limits=Limits(megabytes=100))
                assert validate(domain, problem, solution.plan)[:2] == (True, solution.cost), problem_path
            assert solution.cost == cheapest, problem_path


@pytest.mark.parametrize(
    "folder", ["assembly", "citycar-opt14-adl", "miconic-fulladl", "psr-middle", "schedule"]
)
def test_adl_plans_are_valid(ipc, folder):
    domain_path, problem_path, _ = next(entry for entry in ipc if entry[0].parent.name == folder)
    domain = read_domain(domain_path).value
    problem = read_problem(problem_path, domain).value
    assert validate(domain, problem, solve(domain, problem).plan).valid


@pytest.mark.parametrize(
    ("goal", "reason"),
    [
        (
            "(and (served) (hot))",
            "the goal (hot) cannot be reached: heat would need (powered), but switch would need (fuse),"
            " but no action makes (fuse) true",
        ),
        (
            "(and (omelette) (served) (cake))",
            "the goals (omelette) and (cake) hold together in no reachable state",
        ),
    ],
)
def test_no_plan_comes_with_what_blocks_it(task, goal, reason):
    for optimal in (False, True):
        solution = solve(*task(KITCHEN, f"(:init (egg)) (:goal {goal})"), optimal=optimal)
        assert (solution.plan, solution.reason) == (None, reason)


def test_costs_decide_the_optimal_plan_only_with_a_metric(task):
    domain = """(:predicates (at ?x)) (:functions (toll ?a ?b) (total-cost))
      (:action go :parameters (?a ?b) :precondition (at ?a)
        :effect (and (not (at ?a)) (at ?b) (increase (total-cost) (toll ?a ?b))))"""
    problem = """(:objects a b c) (:goal (at c))
      (:init (at a) (= (toll a c) 1) (= (toll a b) 0.25) (= (toll b c) 0.5))"""
    assert solve(*task(domain, problem), optimal=True)[:2] == ((Atom("go", ("a", "c")),), 1)
    assert solve(*task(domain, problem + "(:metric minimize (total-cost))"), optimal=True).cost == 0.75


@pytest.mark.parametrize("optimal", [False, True])
@pytest.mark.parametrize(
    ("limits", "which"), [(Limits(seconds=0.05), "time"), (Limits(megabytes=1), "memory")]
)
def test_limits_end_a_search(task, endless, optimal, limits, which):
    with pytest.raises(LimitExceeded, match=f"{which} limit") as raised:
        solve(*task(*endless), optimal=optimal, limits=limits)
    assert raised.value.limit == which


@pytest.mark.parametrize("optimal", [False, True])
def test_a_search_frees_the_gil_and_honours_ctrl_c(task, endless, optimal):
    ground = GroundTask(*task(*endless))
    # The timer's thread can only send the signal if the search lets it run.
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            ground.solve(ground.initial, optimal, Limits(seconds=30))
    finally:
        signal.signal(signal.SIGINT, previous)


@pytest.mark.parametrize(
    ("body", "goal", "culprit"),
    [
        ("(:action mix :parameters (?a ?b ?c ?d ?e ?f) :effect (p ?a))", "(p o1)", "action mix"),
        (
            "(:action a :parameters (?a) :effect (p ?a))",
            "(exists (?a ?b ?c ?d) (or (p ?a) (p ?d)))",
            "the goal",
        ),
    ],
)
def test_an_explosion_is_blamed_on_its_cause(task, body, goal, culprit):
    objects = " ".join(f"o{number}" for number in range(100))
    with pytest.raises(LimitExceeded, match=f"^{culprit} takes the task past the limit of 5,000,000"):
        solve(*task(f"(:predicates (p ?x)) {body}", f"(:objects {objects}) (:goal {goal})"))


def test_control_queries(garden):
    planner, state = Planner(*garden), garden[1].init
    fill, walk = Atom("fill", ("tin", "north")), Atom("walk", ("north", "south"))
    water = Atom("water", ("fern", "tin", "north"))
    assert planner.applicable(state) == [fill, walk]
    assert planner.unmet(water, state) == [Atom("full", ("tin",))]
    assert planner.unmet(fill, planner.apply(fill, state)) == [Not(Atom("full", ("tin",)))]
    assert planner.costs_to_go(state, [fill, walk, water], optimal=True) == [4, 6, None]
    with pytest.raises(ValueError, match="needs"):
        planner.apply(water, state)
    with pytest.raises(ValueError, match="mint"):
        planner.applicable(state | {Atom("watered", ("mint",))})


def test_threads_share_a_ground_task(garden):
    ground = GroundTask(*garden)
    states = [
        ground.initial,
        *(ground.apply(operator, ground.initial) for operator in ground.applicable(ground.initial)),
    ]
    with ThreadPoolExecutor(4) as pool:
        lengths = list(pool.map(lambda state: len(ground.solve(state, optimal=True)), states * 50))
    assert sorted(lengths[:3]) == [4, 5, 6]
    assert lengths == lengths[:3] * 50


def test_a_ground_task_refuses_what_is_not_its_own(garden):
    ground = GroundTask(*garden)
    for foreign in (b"", b"\xff" * len(ground.initial)):
        with pytest.raises(ValueError, match="not a state"):
            ground.applicable(foreign)
    with pytest.raises(IndexError):
        ground.apply(ground.operator_count, ground.initial)
    with pytest.raises(ValueError, match="not applicable"):
        ground.apply(ground.operator(Atom("walk", ("south", "north"))), ground.initial)


@pytest.mark.parametrize(
    ("objects", "lack"), [("", "an object of type key"), ("k - key", "a value for its cost (effort ?k)")]
)
def test_a_missing_object_or_cost_is_named_as_the_block(task, objects, lack):
    domain = """(:types key) (:predicates (open)) (:functions (total-cost) (effort ?k - key))
        (:action unlock :parameters (?k - key) :effect (and (open) (increase (total-cost) (effort ?k))))"""
    problem = f"(:objects {objects}) (:init) (:goal (open)) (:metric minimize (total-cost))"
    assert solve(*task(domain, problem)).reason.endswith(f"would need {lack}, but the problem has none")


def test_a_limit_on_work_ends_a_search_at_the_same_point_each_time():
    folder = shipped_world("canal").folder
    domain = read_domain(folder / "domain.pddl").value
    problem = read_problem(folder / "problems/flight.pddl", domain).value

    def is_enough(work):
        try:
            return solve(domain, problem, limits=Limits(work=work)).plan is not None
        except LimitExceeded as error:
            assert error.limit == "work"
            return False

    least = bisect_left(range(10**7), True, key=is_enough)
    assert 0 < least < 10**7
    assert [(is_enough(least - 1), is_enough(least)) for _ in range(3)] == [(False, True)] * 3
