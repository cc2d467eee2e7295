"""Thresholds and amounts, repaired and learned from traces and by acting."""

import json
from dataclasses import replace
from itertools import product

import pytest

import worldgen
from worldgen import Vocabulary
from worldgen.align.cases import Case
from worldgen.align.learner import Learner
from worldgen.world import shipped_world
from worldgen_planner import Atom, Interpreter, Problem, parse_domain, why_refused
from worldgen_planner.arithmetic import entry, millionths
from worldgen_planner.model import TRUE

PUMP = """(define (domain pump) (:requirements :typing :numeric-fluents :conditional-effects)
  (:types tank)
  (:predicates (leaky ?t - tank) (alarm))
  (:functions (level ?t - tank) (room ?t - tank) (power) (rate))
  (:action pump :parameters (?t - tank)
    :precondition (and (>= (power) 4) ; the motor stalls below that
                       (<= (+ (level ?t) (rate)) (room ?t)))
    :effect (and (increase (level ?t) (rate)) (decrease (power) (/ (rate) 2))
                 (when (> (level ?t) 7) (alarm))))
  (:action wait :parameters (?t - tank)
    :effect (and (assign (power) 9) (when (leaky ?t) (decrease (level ?t) 1.5))))
  (:action rain :parameters ()
    :effect (and (forall (?other - tank) (increase (level ?other) 2)) (scale-up (rate) 2))))"""
OBJECTS = {"a": "tank", "b": "tank"}


def transitions():
    """Each action, over a grid of numbers."""
    objects = {name: (kind,) for name, kind in OBJECTS.items()}
    truth = Interpreter(parse_domain(PUMP).value, Problem("p", "pump", objects, frozenset(), TRUE))
    for number, (level, power, rate, room) in enumerate(product((0, 5, 7, 8), (3, 4, 10), (1, 3), (8, 10))):
        values = {Atom("level", ("a",)): level, Atom("power"): power, Atom("rate"): rate}
        values |= {Atom("room", ("a",)): room, Atom("level", ("b",)): 1, Atom("room", ("b",)): 20}
        state = frozenset(entry(term, millionths(value)) for term, value in values.items())
        state |= {Atom("leaky", ("a",))} if number % 5 < 2 else set()
        for step in (Atom("pump", ("a",)), Atom("wait", ("a",)), Atom("rain")):
            ok = not why_refused(truth, step, state)
            after = truth.apply(step, state) if ok else state
            texts = {"state": [*map(str, state)], "next_state": [*map(str, after)]}
            yield {"objects": OBJECTS, "action": str(step), "ok": ok, **texts}


LINES = list(transitions())
SUCCESSES = [line for line in LINES if line["ok"]]


def aligned(tmp_path, text, lines=LINES):
    (tmp_path / "domain.pddl").write_text(text)
    (tmp_path / "seen.jsonl").write_text("\n".join(map(json.dumps, lines)))
    result = worldgen.align_domain(tmp_path / "domain.pddl", tmp_path / "seen.jsonl", tmp_path / "out")
    return result, (tmp_path / "out/domain.pddl").read_text()


def edited(old, new, text=PUMP):
    assert text.count(old) == 1
    return text.replace(old, new)


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(>= (power) 4)", "(>= (power) 4)"),
        ("(>= (power) 4)", "(>= (power) 2)"),
        ("(>= (power) 4)", "(>= (power) 6)"),
        ("(>= (power) 4)", "(> (power) 4)"),
        ("(>= (power) 4)", "(<= (power) 4)"),
        ("(>= (power) 4)", "(>= (room ?t) 4)"),
        ("(rate)) (room ?t))", "(rate)) (+ (room ?t) 2))"),
        ("(/ (rate) 2)", "(/ (rate) 4)"),
        ("(decrease (power)", "(increase (power)"),
        ("(assign (power) 9)", "(assign (power) 12)"),
        ("(assign (power) 9)", "(increase (power) 9)"),
        ("(level ?t) 1.5", "(level ?t) 1"),
        ("(level ?other) 2", "(level ?other) 3"),
        ("(scale-up (rate) 2)", "(scale-up (rate) 3)"),
        ("(> (level ?t) 7)", "(>= (level ?t) 7)"),
    ],
)
def test_a_slip_is_mended_in_place(tmp_path, right, wrong):
    result, text = aligned(tmp_path, edited(right, wrong))
    assert text == PUMP and not result.unexplained


@pytest.mark.parametrize(
    "part",
    [
        "(>= (power) 4)",
        "(<= (+ (level ?t) (rate)) (room ?t))",
        "(decrease (power) (/ (rate) 2))",
        "(when (leaky ?t) (decrease (level ?t) 1.5))",
        "(forall (?other - tank) (increase (level ?other) 2))",
    ],
)
def test_a_missing_part_is_found(tmp_path, part):
    result, text = aligned(tmp_path, edited(part, ""))
    assert [(change.sign, change.text) for change in result.changes] == [("+", part)]
    assert part in text and "; the motor stalls below that" in text


def test_the_range_of_a_threshold_is_said(tmp_path):
    gappy = [line for line in LINES if "(= (power) 4)" not in line["state"]]
    result, _ = aligned(tmp_path, edited("(power) 4", "(power) 1"), gappy)
    assert "(power) down to 10 and was refused at 3" in result.changes[-1].evidence


def test_without_refusals_a_threshold_is_lowered_and_not_dropped(tmp_path):
    result, text = aligned(tmp_path, edited("(power) 4", "(power) 12"), SUCCESSES)
    assert text == PUMP and result.unconfirmed == {"pump": ["(>= (power) 4)"]}
    assert "may lie anywhere beyond" in result.changes[-1].evidence


def test_a_wrong_record_is_outvoted_and_named(tmp_path):
    first = next(line for line in SUCCESSES if line["action"] == "(pump a)")
    wrong = {**first, "next_state": [fact for fact in first["next_state"] if "power" not in fact]}
    result, text = aligned(tmp_path, PUMP, [*LINES, wrong])
    assert text == PUMP and [item.reason for item in result.unexplained] == ["left (power) at 4, not 3.5"]


def test_a_refusal_for_an_undefined_amount_changes_nothing(tmp_path):
    rain = next(line for line in LINES if line["action"] == "(rain)")
    state = [fact for fact in rain["state"] if "rate" not in fact] + ["(alarm)"]
    result, text = aligned(
        tmp_path, PUMP, [*LINES, {**rain, "state": state, "next_state": state, "ok": False}]
    )
    assert text == PUMP and not result.unexplained


def test_an_action_without_a_rule_allows_only_what_works(tmp_path):
    blank = PUMP[: PUMP.index("\n    :precondition")] + ")\n  " + PUMP[PUMP.index("(:action wait") :]
    quiet = [line for line in LINES if "(alarm)" not in line["next_state"]]
    _, text = aligned(tmp_path, blank, [line for line in quiet if line["ok"]])
    result, _ = aligned(_folder(tmp_path / "again"), text, quiet)
    assert "(increase (level ?t) (rate))" in text and not (result.changes or result.unexplained)


@pytest.mark.parametrize(("is_hidden", "learned"), [(False, []), (True, ["(<= (depth) 2)"])])
def test_a_number_that_a_success_lacked_is_bounded_only_if_it_was_out_of_sight(is_hidden, learned):
    domain = parse_domain(
        "(define (domain ford) (:requirements :numeric-fluents) (:predicates (wet)) (:functions (depth))"
        " (:action wade :parameters () :effect (wet)))"
    ).value
    learner, depth = Learner(domain, Vocabulary(domain)), Atom("depth")
    for value, ok in (None, True), (1, True), (2, True), (5, False), (9, False):
        amounts = {depth: millionths(value)} if value else {}
        hidden = frozenset([depth] if is_hidden and not value else [])
        case = Case("play", {}, frozenset(), Atom("wade"), ok, amounts=amounts, has_all_amounts=False)
        learner.add(replace(case, hidden_amounts=hidden))
    learner.fit("wade")
    assert [change.text for change in learner.changes()] == learned


def _folder(path):
    path.mkdir()
    return path


def test_acting_mends_the_fleet(tmp_path):
    fleet = shipped_world("fleet")
    text = fleet.source("pddl")
    wrong = edited("5)) 10)", "5)) 2)", edited("(battery ?r) 100", "(battery ?r) 80", text))
    (_folder(tmp_path / "world") / "domain.pddl").write_text(wrong)
    problems = [fleet.folder / "problems/recharge.pddl"]
    result = worldgen.align_pddl(fleet.domain_path, problems, tmp_path / "out", world=tmp_path / "world")
    added = {change.action: change.text for change in result.changes if change.sign == "+"}
    assert added.keys() == {"charge", "drive"} and added["charge"] == "(assign (battery ?r) 100)"
    assert 10 <= float(added["drive"].split()[-1][:-1]) < 11 and not result.unexplained
