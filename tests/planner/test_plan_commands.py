import json
import re
import subprocess
import sys

import pytest
from unified_planning import shortcuts as up
from unified_planning.engines import PlanGenerationResultStatus as Status
from unified_planning.io import PDDLReader

import worldgen
from worldgen.cli import main
from worldgen_planner.up_engine import register

NUMERIC = (
    """(define (domain d) (:requirements :numeric-fluents) (:functions (fuel))
      (:action fill :parameters () :effect (increase (fuel) 1)))""",
    "(define (problem p) (:domain d) (:init (= (fuel) 0)) (:goal (>= (fuel) 2)))",
)
CONSTRAINED = NUMERIC[0], NUMERIC[1][:-1] + " (:constraints (always (<= (fuel) 5))))"
# The first plan flies, for 10. Three rides cost 6.
TRIP = (
    """(define (domain d) (:requirements :numeric-fluents) (:functions (miles) (fare))
      (:action fly :parameters () :effect (and (increase (miles) 3) (increase (fare) 10)))
      (:action ride :parameters () :effect (and (increase (miles) 1) (increase (fare) 2))))""",
    """(define (problem p) (:domain d) (:init (= (miles) 0) (= (fare) 0)) (:goal (>= (miles) 3))
      (:metric minimize (fare)))""",
)
# Each step earns more, without end.
MINT = NUMERIC[0], NUMERIC[1][:-1] + " (:metric maximize (fuel)))"


@pytest.fixture
def files(tmp_path):
    def write(*texts):
        for number, text in enumerate(texts):
            (tmp_path / f"{number} caf\xe9.pddl").write_text(text)
        return [str(tmp_path / f"{number} caf\xe9.pddl") for number in range(len(texts))]

    return write


def test_a_printed_plan_validates(greenhouse, files, capsys):
    assert main(["plan", *greenhouse, "--optimal"]) == 0
    printed = capsys.readouterr().out
    assert printed.splitlines()[5:] == ["; cost = 5"]
    assert main(["validate", *greenhouse, *files(printed)]) == 0
    assert capsys.readouterr().out == "valid; cost = 5\n"


@pytest.mark.parametrize(
    ("plan", "said"),
    [
        ("(water fern tin north)", "step 1, (water fern tin north): it needs (full tin)"),
        (
            "(fill tin north)\n(watter fern)",
            "step 2, (watter fern): there is no action watter; did you mean water?",
        ),
        ("(fill fern north)", "fern is not of type can"),
        ("1. teleport here there\n2. fill tin north", "step 1, (teleport here there)"),
        ("fil tin north\nfill tin north", "step 1, (fil tin north)"),
        ("(fill tin)", "takes 2 arguments"),
        ("", "the goal still needs (watered fern) (watered basil)"),
    ],
)
def test_an_invalid_plan_says_where_it_fails(greenhouse, files, capsys, plan, said):
    assert main(["validate", *greenhouse, *files(plan)]) == 1
    assert said in capsys.readouterr().out


def test_each_outcome_has_its_exit_code(greenhouse, mistakes, endless, files, capsys):
    domain, problem = greenhouse
    dry = (mistakes / "problem.pddl").read_text().replace("(tap-at north)", "")
    assert main(["plan", domain, *files(dry), "--json"]) == 1
    assert "no action makes (tap-at" in json.loads(capsys.readouterr().out)["reason"]
    assert main(["plan", str(mistakes / "three_errors.pddl"), problem]) == 2
    assert capsys.readouterr().err.count("error[") == 3
    assert main(["plan", problem, domain]) == 2
    assert "this is a problem" in capsys.readouterr().err
    assert main(["plan", "nowhere.pddl", problem, "--json"]) == 2
    assert "No such file" in json.loads(capsys.readouterr().out)["error"]
    hard = files(f"(define (domain d) {endless[0]})", f"(define (problem p) {endless[1]})")
    assert main(["plan", *hard, "--time-limit", "0.05"]) == 3
    assert "time limit of 0.05 s" in capsys.readouterr().err


def test_a_fault_with_one_meaning_only_warns(greenhouse, mistakes, files, capsys):
    text = (mistakes / "clean.pddl").read_text().replace("?c - can ?b", "?c - can, ?b")
    assert main(["plan", *files(text), greenhouse[1]]) == 0
    assert "warning[stray-comma]" in capsys.readouterr().err


def test_plan_loads_no_heavy_library(greenhouse):
    script = "import sys; from worldgen.cli import main; main(sys.argv[1:]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, "plan", *greenhouse], text=True).split()
    assert "worldgen_ext.greedy" in loaded
    assert not {"dataclasses", "langgraph", "logging", "openai", "pydantic", "rich", "z3"} & set(loaded)


def test_another_engine_gets_the_task(greenhouse, capsys):
    assert main(["plan", *greenhouse, "--engine", "worldgen-opt", "--optimal"]) == 0
    assert capsys.readouterr().out.endswith("; cost = 5\n")
    assert main(["plan", *greenhouse, "--engine", "nonesuch"]) == 2
    assert "there are: " in capsys.readouterr().err


def test_improve_announces_each_plan_and_prints_the_best(files, capsys):
    assert main(["plan", *files(*TRIP)]) == 0
    assert "--improve" in capsys.readouterr().err
    assert main(["plan", *files(*TRIP), "--improve"]) == 0
    printed, announced = capsys.readouterr()
    assert printed == "(ride)\n" * 3 + "; it is proved that no plan is better\n; cost = 6\n"
    assert re.findall(r"cost (\d+)", announced) == ["10", "6"]
    assert main(["validate", *files(*TRIP, printed)]) == 0
    assert main(["plan", *files(*TRIP), "--improve", "--optimal"]) == 2


def test_a_task_without_a_metric_gets_no_hint(files, capsys):
    assert main(["plan", *files(*NUMERIC)]) == 0
    assert capsys.readouterr() == ("(fill)\n(fill)\n; cost = 2\n", "")


def test_a_limit_or_ctrl_c_ends_improve_with_the_best_plan(files, capsys):
    assert main(["plan", *files(*MINT), "--improve", "--time-limit", "0.5", "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert (result["ended_by"], result["cost"]) == ("time", len(result["plan"]))

    def interrupt(found):
        if found.cost > 2:
            raise KeyboardInterrupt

    best = worldgen.plan(*files(*MINT), improve=True, on_plan=interrupt)
    assert (best.ended_by, best.cost > 2) == ("interrupt", True)


def test_an_overflow_and_an_endless_search_end_with_exit_code_3(files, capsys):
    doubling = NUMERIC[0].replace("(increase (fuel) 1)", "(scale-up (fuel) 2)")
    odd = NUMERIC[1].replace("(fuel) 0", "(fuel) 2").replace("(>= (fuel) 2)", "(= (fuel) 7)")
    assert main(["plan", *files(doubling, odd)]) == 3
    assert "a number overflows" in capsys.readouterr().err
    both_ways = NUMERIC[0][:-1] + "(:action drain :parameters () :effect (decrease (fuel) 1)))"
    half = NUMERIC[1].replace("(>= (fuel) 2)", "(= (fuel) 0.5)")
    assert main(["plan", *files(both_ways, half), "--memory-limit", "2"]) == 3
    assert "memory limit" in capsys.readouterr().err


def test_the_anytime_engine_yields_better_plans_of_a_numeric_problem():
    register()
    problem = PDDLReader().parse_problem_string(*TRIP)
    with up.AnytimePlanner(name="worldgen-anytime") as planner:
        assert planner.supports(problem.kind)
        results = list(planner.get_solutions(problem))
    assert [(result.status, len(result.plan.actions)) for result in results] == [
        (Status.INTERMEDIATE, 1),
        (Status.INTERMEDIATE, 3),
        (Status.SOLVED_OPTIMALLY, 3),
    ]


def test_an_unsupported_feature_goes_to_an_engine_that_has_it(files, capsys):
    paths = files(*CONSTRAINED)
    assert main(["plan", *paths]) == 2
    assert "--engine" in capsys.readouterr().err
    assert main(["plan", *paths, "--engine", "worldgen"]) == 2
    assert "does not support" in capsys.readouterr().err
    up.get_environment().factory.add_engine("twice", "repeating_engine", "RepeatingEngine")
    assert main(["plan", *paths, "--engine", "twice"]) == 0
    assert capsys.readouterr().out == "(fill)\n(fill)\n; cost = 2\n"


def test_unified_planning_solves_with_our_engine(ipc):
    register()
    domain, problem, cheapest = next(entry for entry in ipc if "pegsol" in str(entry[0]))
    task = PDDLReader().parse_problem(str(domain), str(problem))
    with up.OneshotPlanner(name="worldgen-opt") as planner:
        assert planner.supports(task.kind)
        result = planner.solve(task)
    assert result.status == Status.SOLVED_OPTIMALLY
    with up.PlanValidator(name="sequential_plan_validator") as validator:
        assert list(validator.validate(task, result.plan).metric_evaluations.values()) == [cheapest]


def test_our_engine_takes_a_false_goal_and_a_computed_cost_and_warns_of_a_stream():
    register()
    problem, far = up.Problem("Trip"), up.Fluent("far", up.IntType())
    problem.add_fluent(far, default_initial_value=3)
    go = up.InstantaneousAction("go")
    go.add_effect(there := problem.add_fluent("there", default_initial_value=False), True)
    problem.add_action(go)
    problem.add_goal(there)
    problem.add_quality_metric(up.MinimizeActionCosts({go: far() * 2 + 1}))
    with up.OneshotPlanner(name="worldgen-opt") as planner:
        assert planner.supports(problem.kind)
        with pytest.warns(UserWarning, match="output_stream"):
            assert planner.solve(problem, output_stream=sys.stdout).status == Status.SOLVED_OPTIMALLY
        problem.add_goal(up.FALSE())
        assert planner.solve(problem).status == Status.UNSOLVABLE_PROVEN


def test_our_engine_proves_a_problem_built_in_python_unsolvable():
    register()
    problem = up.Problem("Dark")
    problem.add_goal(problem.add_fluent("Lit", default_initial_value=False))
    with up.OneshotPlanner(name="worldgen") as planner:
        assert planner.solve(problem).status == Status.UNSOLVABLE_PROVEN
