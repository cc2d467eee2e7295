"""`check` and `compare` on domains with numeric fluents."""

import json
from pathlib import Path

import pytest

import worldgen
from worldgen.checks.pddl import check_domain, compare_domains, read_traces
from worldgen.checks.pddl.fragments import read_atom
from worldgen.checks.pddl.suite import Suite, load_suite
from worldgen.errors import InputError
from worldgen.sandboxing import start_sandbox
from worldgen_planner import Interpreter, Problem, parse_domain, why_refused
from worldgen_planner.model import TRUE

FLEET = Path(__file__).parents[2] / "domains" / "fleet"
WELL = """(define (domain well)
  (:requirements :typing :numeric-fluents :conditional-effects)
  (:types can)
  (:predicates (wet))
  (:functions (water ?c - can) (size ?c - can) (poured))
  (:action fill :parameters (?c - can)
    :precondition (<= (+ (water ?c) 3) (size ?c))
    :effect (increase (water ?c) 3))
  (:action pour :parameters (?c - can)
    :precondition (>= (water ?c) 2)
    :effect (and (wet) (decrease (water ?c) 2) (increase (poured) 2))))"""
START = {"objects": "c - can", "state": "(= (water c) 5) (= (size c) 9) (= (poured) 0)"}
POUR = {
    "name": "pour",
    **START,
    "action": "(pour c)",
    "effect": "(wet) (= (water c) 3) (= (poured) 2.0)",
    "needs": "(>= (water c) 2)",
}
NOT_NEGATIVE = {"name": "no debt", "always": "(forall (?c - can) (>= (water ?c) 0))"}
POURED = "(increase (poured) 2)"
THRESHOLD = "(>= (water ?c) 2)"


def edited(old, new, text=WELL):
    assert old in text
    return text.replace(old, new)


def checked(text=WELL, problems=None, traces=(), **tests):
    return check_domain(text, suite=Suite(**tests), problems=problems, traces=traces, portability=False)


def said(result):
    return "\n".join(f"{finding.code}: {finding.message}" for finding in result.findings)


def test_a_right_domain_passes():
    result = checked(units=[POUR], invariants=[NOT_NEGATIVE])
    assert (said(result), [test.outcome for test in result.results]) == ("", ["passed", "passed"])


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            THRESHOLD,
            "(> (water ?c) 2)",
            "should be allowed with (= (water c) 2), but it needs (> (water c) 2)",
        ),
        (THRESHOLD, "(>= (water ?c) 1)", "should be refused with (= (water c) 1)"),
        (THRESHOLD, "(>= (water ?c) 1.9)", "should be refused with (= (water c) 1.999999)"),
        (THRESHOLD, "(and)", "should be refused with (= (water c) 1)"),
        ("(decrease (water ?c) 2)", "(increase (water ?c) 2)", "take (water c) from 5 to 3, but makes it 7"),
        (POURED, "", "should take (poured) from 0 to 2, but leaves it 0"),
        (POURED, f"{POURED} (scale-up (size ?c) 2)", "should leave (size c) at 9, but makes it 18"),
        (POURED, "(increase (poured) (/ 2 (poured)))", "it divides by zero"),
    ],
)
def test_a_unit_test_finds_a_fault_in_a_threshold_or_an_amount(old, new, expected):
    assert expected in said(checked(edited(old, new), units=[POUR]))


def test_where_no_fraction_can_arise_a_threshold_may_be_written_either_way():
    strict = edited(THRESHOLD, "(> (water ?c) 1)")
    assert checked(strict, units=[POUR]).passed
    fractions = {**POUR, "state": POUR["state"].replace("9", "9.5")}
    assert "wrongly-allowed" in said(checked(strict, units=[fractions]))


@pytest.mark.parametrize(
    ("precondition", "needs", "passes"),
    [
        ("(= (water ?c) 5)", "(= (water c) 5)", True),
        ("(>= (water ?c) 5)", "(= (water c) 5)", False),
        ("(<= (water ?c) 5)", "(= (water c) 5)", False),
        ("(>= (water ?c) 4)", "(>= (water c) 2) (not (< (water c) 4))", True),
        ("(<= (water ?c) 7)", "(<= (* (water c) (water c)) 50)", False),
        ("(>= (size ?c) 6)", "(> (size c) (water c))", True),
    ],
)
def test_needs_tries_every_side_of_a_comparison(precondition, needs, passes):
    assert checked(edited(THRESHOLD, precondition), units=[{**POUR, "needs": needs}]).passed == passes


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"state": "(= (water c) 5) (= (water c) 6)"}, "(water c) is given two values"),
        ({"state": "(= (watr c) 5)"}, "function watr is not declared"),
        ({"needs": "(>= (water c) 6)"}, "but (water c) is 5"),
        ({"needs": "(>= 3 2)"}, "compares no function"),
        ({"state": ""}, "(water c) has no value"),
        ({"effect": "(decrease (water c) 2)"}, "give a number's value after the step"),
        ({"effect": "(< (water c) 5)"}, "give a number's value after the step"),
        ({"effect": "(= (water c) 3) (= (water c) 4)"}, "two values"),
        ({"ignores": "(= (size c) 9)"}, "expected a basic fact"),
    ],
)
def test_a_slip_in_a_tests_numbers_is_not_blamed_on_the_domain(fields, cause):
    result = checked(units=[{**POUR, **fields}])
    assert result.results[0].outcome == "malformed"
    assert cause in said(result)


def test_a_cost_that_depends_on_the_state_is_tested_as_a_cost():
    priced = edited(POURED, f"{POURED} (increase (total-cost) (water ?c))").replace(
        "(:functions", "(:functions (total-cost)"
    )
    assert checked(priced, units=[{**POUR, "cost": 5}]).passed
    assert "should cost 4, but costs 5" in said(checked(priced, units=[{**POUR, "cost": 4}]))
    scenario = {"name": "twice", **START, "goal": "(>= (poured) 4)"}
    assert "should cost 2, but costs 8" in said(checked(priced, scenarios=[{**scenario, "cost": 2}]))


def test_coverage_counts_comparisons_thresholds_and_updates():
    allowed = {key: POUR[key] for key in ("name", "objects", "state", "action")}
    refused = {**allowed, "name": "dry", "state": "(= (water c) 0) (= (poured) 0)", "allowed": False}
    lack = "no test has pour refused only for lack of (>= (water ?c) 2)"
    threshold = "no test tries pour at the threshold of (>= (water ?c) 2)"
    update = "no test has pour make (decrease (water ?c) 2)"
    for units, gaps in (
        ([allowed], {lack, update}),
        ([allowed, refused], {threshold, update}),
        ([POUR], set()),
    ):
        assert set(checked(units=units).uncovered) & {lack, threshold, update} == gaps


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            THRESHOLD,
            f"(and {THRESHOLD} (< (water ?c) 1))",
            "impossible-precondition: pour can never be taken",
        ),
        (POURED, f"{POURED} (assign (poured) 0)", "in every state, its updates clash or are undefined"),
        (POURED, f"(when (< (water ?c) 2) {POURED})", "impossible-condition"),
        ("(increase (water ?c) 3)", "(scale-up (water ?c) 1)", "no-effect: fill"),
        ("(:functions", "(:functions (depth)", "unused-function: no action or rule uses the function depth"),
    ],
)
def test_faults_in_numbers_that_show_in_the_domain_alone(old, new, expected):
    assert expected in said(checked(edited(old, new)))


def test_a_function_that_nothing_gives_a_value_is_named():
    scenario = {"name": "s", "objects": "c - can", "state": "(= (water c) 5) (= (size c) 9)", "goal": "(wet)"}
    found = said(checked(scenarios=[scenario]))
    assert "never-given: the value of poured is needed" in found
    assert "unsolvable-scenario" in found


def test_a_spec_fixes_its_functions():
    spec = "## Functions\n- `(water ?c - can)`: l.\n- `(size)`: l.\n- `(depth)`: m.\n- `(total-cost)`: s.\n"
    found = check_domain(WELL, spec=spec, portability=False).findings
    assert [item.code for item in found] == ["wrong-signature", "missing-function", "extra-function"]


def test_a_numeric_invariant_is_broken_by_the_shortest_way():
    scenario = {"name": "s", **START, "goal": "(wet)"}
    result = checked(edited(THRESHOLD, "(> (water ?c) 0)"), invariants=[NOT_NEGATIVE], scenarios=[scenario])
    (finding,) = result.findings
    assert (finding.code, finding.counterexample["plan"]) == ("broken-invariant", ["(pour c)"] * 3)


def test_a_bound_is_proved_only_with_the_invariant_that_it_rests_on():
    text, invariants = (FLEET / "domain.pddl").read_text(), load_suite(FLEET).invariants
    assert said(checked(text, invariants=invariants)) == ""
    (finding,) = checked(text, invariants=[one for one in invariants if "weight" not in one.always]).findings
    assert "not proved: put-down could break it from a state that may never arise" in finding.message
    assert any(fact.startswith("(= (weight tote1) -") for fact in finding.counterexample["state"])


def test_an_invariant_on_a_derived_predicate_depends_on_the_numbers_in_its_rule():
    text = edited("(:predicates (wet))", "(:predicates (wet) (flood))").replace(
        "(:action fill", "(:derived (flood) (> (poured) 9)) (:action fill"
    )
    assert (
        checked(text, invariants=[{"name": "i", "always": "(not (flood))"}]).results[0].outcome == "undecided"
    )


def test_a_scenarios_cost_is_the_value_of_its_metric():
    scenario = {"name": "s", **START, "goal": "(< (water c) 2)", "metric": "minimize (* 10 (poured))"}
    assert said(checked(scenarios=[{**scenario, "cost": 40}])) == ""
    assert "metric should be 2, but is 40" in said(checked(scenarios=[{**scenario, "cost": 2}]))


def test_a_problem_with_no_plan_comes_with_the_amount_that_is_out_of_reach():
    problem = (FLEET / "problems" / "recharge.pddl").read_text().replace("(battery r1) 21", "(battery r1) 20")
    result = checked((FLEET / "domain.pddl").read_text(), problems={"flat.pddl": problem})
    assert result.findings[0].code == "unsolvable-problem"
    assert "(battery r1)" in result.findings[0].message


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"metric": "(poured)", "cost": 2}, "expected a metric"),
        ({"metric": "minimize (/ (poured) 0)", "solvable": False}, "a metric needs a cost"),
    ],
)
def test_a_slip_in_a_metric_is_not_blamed_on_the_domain(fields, cause):
    result = checked(scenarios=[{"name": "s", **START, "goal": "(wet)", **fields}])
    assert result.results[0].outcome == "malformed"
    assert cause in said(result)


def counter(*updates):
    actions = (f"(:action a{n} :parameters () :effect {update})" for n, update in enumerate(updates))
    return f"(define (domain d) (:requirements :numeric-fluents) (:functions (x)) {' '.join(actions)})"


@pytest.mark.parametrize(
    ("updates", "cause"),
    [
        (["(scale-up (x) 10)"], "a number overflows"),
        (["(increase (x) 2)", "(decrease (x) 2)"], "time limit"),
    ],
)
def test_an_overflow_or_an_endless_search_proves_nothing(updates, cause):
    suite = Suite(
        scenarios=[{"name": "s", "state": "(= (x) 1)", "goal": "(= (x) 50)", "solvable": False}],
        invariants=[{"name": "i", "always": "(not (= (x) 50))"}],
    )
    problem = "(define (problem p) (:domain d) (:init (= (x) 1)) (:goal (= (x) 50)))"
    result = check_domain(
        counter(*updates), suite=suite, problems={"p": problem}, seconds=0.05, portability=False
    )
    assert [(item.code, cause in item.message) for item in result.findings] == [("undecided", True)] * 3
    assert "without end" in result.findings[0].hint


def test_a_long_cheat_is_shown_in_part():
    scenario = {"name": "s", "state": "(= (x) 0)", "goal": "(>= (x) 2000)", "solvable": False}
    (finding,) = checked(counter("(increase (x) 1)"), scenarios=[scenario]).findings
    assert finding.counterexample["plan"][499:] == ["(a0)", "... and 1500 more"]


def test_costs_need_no_values_where_nothing_reads_them():
    text = (FLEET.with_name("courier") / "domain.pddl").read_text()
    scenario = {"name": "s", "goal": "(and)"}
    assert "never-given" not in said(checked(text, scenarios=[scenario]))
    assert "never-given" in said(checked(text, scenarios=[{**scenario, "cost": 0}]))


@pytest.mark.parametrize(
    ("prose", "quoted"),
    [
        ("It never holds less than\n10 percent.", '"less than 10 percent"'),
        ("It has a capacity of 2.5 l.", '"capacity of 2.5 l"'),
        ("A lock takes at most 2 boats.", ""),
        ("Lock 12 was built in 1790.", ""),
    ],
)
def test_a_limit_in_the_spec_calls_for_numbers(prose, quoted):
    classical = (FLEET.with_name("canal") / "domain.pddl").read_text()
    warning = f"missing-numbers: the spec says {quoted}, but the domain neither compares nor changes a number"
    assert said(check_domain(classical, spec=prose, portability=False)) == warning * bool(quoted)
    assert said(check_domain(WELL, spec=prose, portability=False)) == ""


def test_a_plain_folder_is_checked_with_the_problems_beside_its_domain(shared_data):
    (finding,) = worldgen.check(shared_data / "faults" / "gallery").findings
    assert finding.code == "unsolvable-problem"
    assert "(hangs p1 h1) and (bare h1)" in finding.message


def test_a_problem_that_ignores_the_costs_gets_a_warning():
    problem = edited(
        "(:metric minimize (total-cost))", "", (FLEET / "problems" / "recharge.pddl").read_text()
    )
    result = checked((FLEET / "domain.pddl").read_text(), problems={"p.pddl": problem})
    assert [(item.severity, item.code) for item in result.findings] == [("warning", "no-metric")]


def test_a_python_test_reads_numbers():
    code = f"def test_pour(world): assert world.start(**{START}).after('(pour c)').value('(water c)') == 3"
    suite = Suite(python=[{"name": "test_pour", "code": code}])
    with start_sandbox("local") as sandbox:
        for text, outcome in ((WELL, "passed"), (edited("(decrease", "(increase"), "failed")):
            assert (
                check_domain(text, suite=suite, sandbox=sandbox, portability=False).results[0].outcome
                == outcome
            )


def trace(tmp_path, state, next_state=None, ok=True):
    line = {"objects": {"c": "can"}, "state": state, "action": "(pour c)", "ok": ok, "next_state": next_state}
    (tmp_path / "trace.jsonl").write_text(json.dumps(line))
    return read_traces(tmp_path / "trace.jsonl")


BEFORE = ["(= (water c) 4.0)", "(=(WATER c) 4)", "(= (size c) 9)", "(= (poured) 0)", "(= (total-cost) 7)"]


@pytest.mark.parametrize(
    ("state", "next_state", "ok", "expected"),
    [
        (BEFORE, ["(wet)", "(= (water c) 2)", "(= (poured) 2e0)", "(= (total-cost) 8)"], True, ""),
        (
            BEFORE,
            ["(wet)", "(= (water c) 1.5)", "(= (poured) 2)"],
            True,
            "trace-effect: (pour c) should take (water c) from 4 to 1.5, but makes it 2",
        ),
        (BEFORE, None, False, "trace-allowed: (pour c) was refused, but the domain allows it"),
        (
            ["(= (watr c) 4)"],
            None,
            False,
            "trace-vocabulary: (= (watr c) 4): the domain has no function watr; did you mean water?",
        ),
        (
            ["(= (water) 4)"],
            None,
            False,
            "trace-vocabulary: (= (water) 4): in the domain, water takes 1 arguments",
        ),
    ],
)
def test_a_trace_holds_numbers_as_entries(tmp_path, state, next_state, ok, expected):
    assert said(checked(traces=trace(tmp_path, state, next_state, ok))) == expected


@pytest.mark.parametrize(
    ("state", "cause"),
    [
        (["(= (water c) 4)", "(= (water c) 5)"], "two values"),
        (["(= (water c) full)"], "expected text such as"),
        (["(= (water c) 1e13)"], "must be from"),
    ],
)
def test_a_bad_entry_in_a_trace_is_refused(tmp_path, state, cause):
    with pytest.raises(InputError, match=cause):
        trace(tmp_path, state)


SUM = "(forall (?o - can) (increase (poured) (water ?o)))"


def compared(old, first, second):
    domains = [
        parse_domain(edited(old, new).replace("(:functions", "(:functions (total-cost)")).value
        for new in (first, second)
    ]
    return domains, compare_domains(*domains)


@pytest.mark.parametrize(
    ("old", "first", "second"),
    [
        (THRESHOLD, THRESHOLD, "(not (< (- (water ?c) 2) 0))"),
        (THRESHOLD, "(<= (+ (water ?c) (poured)) (size ?c))", "(<= (water ?c) (- (size ?c) (poured)))"),
        (POURED, POURED, "(assign (poured) (+ 2 (poured)))"),
        (POURED, POURED, "(increase (poured) 3) (decrease (poured) 1)"),
        (POURED, "(scale-down (poured) 5)", "(scale-up (poured) 0.2)"),
        (POURED, "(scale-up (poured) (size ?c))", "(assign (poured) (* (size ?c) (poured)))"),
        (POURED, SUM, "(forall (?other - can) (increase (poured) (water ?other)))"),
        (POURED, "(increase (total-cost) 4)", "(increase (total-cost) (* 2 2))"),
    ],
)
def test_compare_proves_rewritten_arithmetic_alike(old, first, second):
    assert compared(old, first, second)[1].equivalent is True


@pytest.mark.parametrize(
    ("old", "first", "second"),
    [
        (THRESHOLD, THRESHOLD, "(> (water ?c) 2)"),
        (THRESHOLD, THRESHOLD, "(> (water ?c) 1.999998)"),
        (THRESHOLD, "(<= (water ?c) 5000000000)", "(<= (water ?c) 6000000000)"),
        (THRESHOLD, THRESHOLD, f"(and {THRESHOLD} (= (size ?c) (size ?c)))"),
        (POURED, POURED, f"{POURED} {POURED}"),
        (POURED, POURED, "(increase (poured) (* 3 (/ 2 3)))"),
        (POURED, POURED, "(increase (poured) (* 2 (/ (size ?c) (size ?c))))"),
        (POURED, "(scale-up (poured) (size ?c))", "(scale-up (poured) (water ?c))"),
        (POURED, SUM, "(increase (poured) (water ?c))"),
        (POURED, SUM, SUM.replace("increase", "decrease")),
        (POURED, "(increase (total-cost) 4)", "(increase (total-cost) (water ?c))"),
    ],
)
def test_compare_shows_the_numbers_on_which_two_domains_differ(old, first, second):
    domains, comparison = compared(old, first, second)
    example = comparison.differences[0].counterexample
    state, step = frozenset(map(read_atom, example["state"])), read_atom(example["action"])
    problem = Problem("p", "well", {name: (kind,) for name, kind in example["objects"].items()}, state, TRUE)
    interpreters = [Interpreter(domain, problem) for domain in domains]
    assert (
        len({None if why_refused(one, step, state) else one.apply(step, state) for one in interpreters}) == 2
    )


def test_compare_prefers_small_whole_numbers():
    (difference,) = compared(THRESHOLD, THRESHOLD, "(>= (water ?c) 3)")[1].differences
    assert "(= (water can1) 2)" in difference.counterexample["state"]


def test_compare_prefers_a_changed_effect_to_a_missing_value():
    (difference,) = compared(POURED, POURED, "(assign (poured) 2)")[1].differences
    assert difference.code == "different-effect"


def test_compare_names_the_undefined_effect_behind_a_refusal():
    (difference,) = compared(POURED, "", "(increase (poured) (/ 0 (size ?c)))")[1].differences
    assert difference.code == "different-precondition"
    assert "is refused in B; in B, " in difference.message


def test_compare_says_that_it_left_overflows_out(caplog):
    assert worldgen.compare(FLEET, FLEET).equivalent
    assert "were not compared" in caplog.text
