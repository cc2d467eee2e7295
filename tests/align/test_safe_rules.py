"""Learning an action that has no rule from steps that worked."""

import json
import random
from pathlib import Path

import pytest

import worldgen
from worldgen.agent.rule_checker import RuleChecker
from worldgen.align.cases import Case
from worldgen.align.changes import Alignment
from worldgen.align.learner import Learner
from worldgen.align.proposals import RuleBook
from worldgen.envs.adapter import Vocabulary
from worldgen.envs.pddl.game import atoms_in, signatures
from worldgen.world.knowledge import PythonRule
from worldgen_planner import (
    Atom,
    Interpreter,
    parse_domain,
    read_domain,
    read_problem,
    solve,
    validate,
    why_refused,
    write_domain,
)
from worldgen_planner.model import TRUE, Effect, Problem

DOMAINS = Path(__file__).parents[2] / "domains"
MARKS = parse_domain(
    "(define (domain marks) (:predicates (red ?x) (wet ?x)) (:action paint :parameters (?a ?b)))"
).value
OBJECTS = dict.fromkeys("xyz", ("object",))


def state(text):
    return frozenset(atoms_in(text))


def learned_from(*records):
    """Each record is a state, a step, and the next state or None for a refusal."""
    learner = Learner(MARKS, Vocabulary(MARKS))
    for before, step, after in records:
        ok = after is not None
        learner.add(Case("test", OBJECTS, state(before), *atoms_in(step), ok, state(after) if ok else None))
    learner.fit("paint")
    return learner


def allows(learner, before, step):
    interpreter = Interpreter(learner.domain, Problem("p", "marks", OBJECTS, frozenset(), TRUE))
    return not why_refused(interpreter, *atoms_in(step), state(before))


def aligned_to_a_walk(folder, truth, problem, steps):
    interpreter, now, chance = Interpreter(truth, problem), problem.init, random.Random(0)
    objects = {name: types[0] for name, types in problem.objects.items()}
    with (folder / "t.jsonl").open("w") as lines:
        for _ in range(steps):
            step = chance.choice(interpreter.applicable(now))
            record = {"objects": objects, "state": [*map(str, now)], "action": str(step), "ok": True}
            now = interpreter.apply(step, now)
            print(json.dumps({**record, "next_state": [*map(str, now)]}), file=lines)
    (folder / "d.pddl").write_text(write_domain(signatures(truth)))
    return worldgen.align_domain(folder / "d.pddl", folder / "t.jsonl", folder / "out")


@pytest.fixture(scope="module")
def canal():
    truth = read_domain(DOMAINS / "canal/domain.pddl").value
    return truth, read_problem(DOMAINS / "canal/problems/flight.pddl", truth).value


def test_a_log_of_successes_gives_valid_plans_and_says_what_is_unconfirmed(tmp_path, canal):
    truth, problem = canal
    result = aligned_to_a_walk(tmp_path, truth, problem, 600)
    plan = solve(read_domain(result.world / "domain.pddl").value, problem).plan
    assert plan and validate(truth, problem, plan).valid
    assert worldgen.check(result.world).passed
    assert not result.unexplained
    assert {"(sealed ?k)", "(not (= ?from ?to))"} <= set(result.unconfirmed["sluice"])
    assert "held in all" in str(result) and "no refusal has confirmed" in str(result)


@pytest.mark.parametrize("steps", [2, 10, 40])
def test_however_short_the_log_only_steps_that_work_are_allowed(tmp_path, canal, steps):
    truth, problem = canal
    result = aligned_to_a_walk(tmp_path, truth, problem, steps)
    domain = read_domain(result.world / "domain.pddl").value
    assert result.unexercised == [name for name, action in domain.actions.items() if not action.effects]
    true, learned, now, chance = (
        Interpreter(truth, problem),
        Interpreter(domain, problem),
        problem.init,
        random.Random(1),
    )
    compared = 0
    for _ in range(100):
        for step in learned.applicable(now):
            if step.name not in result.unexercised:
                assert not why_refused(true, step, now)
                assert learned.apply(step, now) == true.apply(step, now)
                compared += 1
        now = true.apply(chance.choice(true.applicable(now)), now)
    assert compared


def test_one_object_for_two_parameters_is_required_until_another_step_settles_the_effect():
    same = ("", "(paint x x)", "(red x)")
    assert allows(learned_from(same), "", "(paint y y)")
    assert not allows(learned_from(same), "", "(paint x y)")
    settled = learned_from(same, ("", "(paint x y)", "(red y)"))
    assert settled.domain.actions["paint"].effects == (Effect(*atoms_in("(red ?b)")),)
    assert allows(settled, "", "(paint y z)")


def test_a_delete_that_an_add_may_have_hidden_is_guarded_against():
    learner = learned_from(("(red x)", "(paint x x)", "(red x)"), ("", "(paint x y)", "(red y)"))
    assert allows(learner, "(red z)", "(paint z z)") and allows(learner, "", "(paint y z)")
    assert not allows(learner, "(red x)", "(paint x y)")  # it is unknown whether x stays red


def test_a_refusal_confirms_the_one_condition_that_it_lacked():
    learner = learned_from(("(wet x)", "(paint x y)", "(wet x) (red y)"), ("", "(paint x y)", None))
    assert "(wet ?a)" not in learner.unconfirmed()["paint"]
    assert "(not (wet ?b))" in learner.unconfirmed()["paint"]


def test_refusals_that_no_literal_explains_go_on_to_a_repair():
    worked = [(wet, "(paint x y)", f"{wet} (red y)") for wet in ("(wet x)", "(wet y)", "(wet x) (wet y)")]
    learner = learned_from(*worked, ("", "(paint x y)", None), ("", "(paint y z)", None))
    assert not list(learner.leftovers())
    assert allows(learner, "(wet z)", "(paint x z)") and not allows(learner, "", "(paint x z)")


@pytest.mark.parametrize("after", ["(wet x)", None], ids=["it changes nothing", "it never worked"])
def test_a_blank_action_stays_blank_when(after):
    learner = learned_from(("(wet x)", "(paint x y)", after))
    assert learner.domain == MARKS
    assert learner.unexercised() == ([] if after else ["paint"])


def test_the_summary_names_failing_tests_and_steps_and_no_facts_that_it_lacks():
    totals = {"episodes": 2, "steps": 31, "stopped": "done", "failing_tests": ["boats may pass"]}
    text = str(
        Alignment(world=Path("w"), transitions=31, changes=[], unexplained=[], unexercised=[], **totals)
    )
    assert "1 saved test fail:\n  boats may pass" in text
    assert "2 episodes and 31 steps" in text
    assert "about kinds" not in text


def test_a_success_is_evidence_though_one_of_its_changes_was_forgotten():
    domain = parse_domain(
        "(define (domain d) (:predicates (p) (q) (seen)) (:action a :precondition (p) :effect (q)))"
    ).value
    p, q, seen, step = map(Atom, ["p", "q", "seen", "a"])
    learner = Learner(domain, Vocabulary(domain))
    learner.add(Case("", {}, frozenset([p]), step, True, frozenset([p, q])))
    for index in range(1, 6):
        learner.add(Case("", {}, frozenset(), step, True, frozenset([q, seen])))
        learner.tables["a"].forget(index, frozenset([seen]))
    learner.fit("a")
    assert learner.domain.actions["a"].precondition == TRUE


def test_a_rule_about_earlier_steps_survives_transitions_that_have_none():
    learner = Learner(MARKS, Vocabulary(MARKS))
    learner.add(Case("", {"a": ("object",)}, frozenset(), Atom("paint", ("a", "a")), True, frozenset()))
    rule = PythonRule(
        action="paint", words="", code="def refuses(facts, action, history): return not history"
    )
    assert RuleBook(learner, [rule], RuleChecker([], "local")).chosen() == [rule]
