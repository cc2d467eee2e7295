import json
import os
import random
import re
from contextlib import suppress
from pathlib import Path

import pytest

from random_tasks import random_task
from worldgen_planner import (
    LimitExceeded,
    Limits,
    PddlError,
    encoding,
    parse_domain,
    parse_plan,
    parse_problem,
    read_domain,
    read_problem,
    solve,
    validate,
    write_domain,
    write_problem,
)
from worldgen_planner.model import TRUE, Atom

MISTAKES = Path(__file__).parents[1] / "data" / "pddl-mistakes"
EXPECTED = json.loads((MISTAKES / "expected.json").read_text())
CLEAN = read_domain(MISTAKES / "clean.pddl").value
MUTANTS = int(os.environ.get("WORLDGEN_MUTANTS", "1500"))


def found_in(read, *args):
    try:
        return read(*args).diagnostics
    except PddlError as error:
        return error.diagnostics


def errors_in(body):
    return [
        item for item in found_in(parse_domain, f"(define (domain d)\n{body})") if item.level != "warning"
    ]


@pytest.mark.parametrize("name", EXPECTED)
def test_typical_mistakes_get_their_verdict(name):
    expected, path = EXPECTED[name], MISTAKES / name
    found = (
        found_in(read_domain, path) if expected["kind"] == "domain" else found_in(read_problem, path, CLEAN)
    )
    errors = [item for item in found if item.level != "warning"]
    if expected["verdict"] == "accept":
        assert errors == []
        assert read_domain(path).value.actions == CLEAN.actions
    elif "errors" in expected:
        assert [error.line for error in errors] == [error["line"] for error in expected["errors"]]
    else:
        assert errors[0].line in [expected["line"], *expected.get("also_ok_lines", ())]
        assert errors[0].source_line[errors[0].column - 1 :].startswith(expected.get("token", ""))
        assert len({error.line for error in errors}) == 1


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        (
            "(:predicates (holding)) (:action a :effect (holdng))",
            "undeclared-predicate",
            "did you mean holding?",
        ),
        ("(:types block) (:predicates (p ?x - blok))", "undeclared-type", "did you mean block?"),
        (
            "(:predicates (p ?x)) (:action a :parameters (?from) :effect (p ?frm))",
            "undeclared-variable",
            "?from",
        ),
        ("(:predicates (p ?x)) (:action a :parameters (?x) :effect (p x))", "undeclared-constant", "mean ?x"),
        ("(:predicates (p) (q)) (:action a :effect (if (p) (q)))", "bad-effect", "did you mean when?"),
        ("(:predicates (p)) (:action a :preconditions (p))", "bad-action", "did you mean :precondition?"),
        ("(:predicates (p)) (:action a :effect (p) (p))", "bad-action", "(and ...)"),
        (
            "(:predicates (p)) (:action a :precondition (and (p) :effect (p))",
            "missing-parenthesis",
            ":effect",
        ),
        ("(:predicates (p)) (:action a :precondition (p)) :effect (p))", "extra-parenthesis", "action a"),
        ("(:predicate (p))", "unknown-section", "did you mean :predicates?"),
        ("(:types a - b b - a)", "type-cycle", "its own ancestor"),
        ("(:predicates (p)) (:derived (p) (not (p)))", "negation-cycle", "negates itself"),
        ("(:predicates (p) (q)) (:derived (p) (q)) (:action a :effect (p))", "bad-effect", "derived"),
        ("(:functions (total-cost)) (:action a :effect (increase (total-cost) -1))", "bad-number", "from 0"),
        ("(:types box) (:functions (top) - box)", "unsupported-feature", "object fluents"),
        ("(:functions (fuel)) (:action a :effect (increase (fuel) #t))", "unsupported-feature", "--engine"),
        ("(:functions (fuel)) (:action a :precondition (fuel))", "bad-formula", "a number, not a fact"),
        ("(:functions (fuel)) (:action a :precondition (== (fuel) 1))", "bad-formula", "did you mean =?"),
        ("(:functions (fuel)) (:action a :precondition (> (fule) 1))", "undeclared-function", "mean fuel?"),
        ("(:functions (fuel)) (:action a :precondition (> (fuel) nan))", "undeclared-function", "nan"),
        ("(:functions (fuel)) (:action a :precondition (> (fuel) 1e13))", "bad-number", "1,000,000,000,000"),
        ("(:functions (f)) (:action a :precondition (> (abs (f)) 1))", "undeclared-function", "+ - * and /"),
        ("(:functions (f)) (:action a :parameters (?n) :effect (assign (f) ?n))", "bad-expression", "?n"),
        ("(:functions (f)) (:action a :effect (= (f) 1))", "bad-effect", "assign"),
        ("(:functions (f)) (:action a :effect (assign (f) (/ 1)))", "bad-expression", "two numbers"),
        (f"(:functions (f)) (:action a :effect (assign (f) (+ {'1 ' * 3000})))", "too-long", "2,000"),
        ("(:durative-action a :duration (= ?duration 1))", "unsupported-feature", "durative actions"),
        (f"(:action a :precondition {'(and ' * 5000}{')' * 5000})", "too-deep", "128"),
    ],
    ids=lambda value: value[:40],
)
def test_an_error_names_its_cause(body, code, said):
    error = errors_in(body)[0]
    assert (error.code, error.line) == (code, 2)
    assert said in str(error)


def test_a_parenthesis_does_not_hide_later_errors():
    body = "(:predicates (p))\n(:action a :effect (and (p))\n(:action b :effect (q))"
    assert [(e.code, e.line) for e in errors_in(body)] == [
        ("missing-parenthesis", 3),
        ("undeclared-predicate", 4),
    ]


def test_unusual_but_clear_text_loads():
    text = """(define (domain d) (:types lamp - device device - thing)
      (:predicates (lit?l - lamp) (near ?a ?a - thing))
      (:action lit :parameters (?l - lamp) :precondition () :effect (and (lit?l) (near ?l ?l)))
      (:action wait))"""
    reading = parse_domain(text)
    assert {item.level for item in reading.diagnostics} == {"warning"}
    assert reading.value.actions["lit"].precondition == reading.value.actions["wait"].precondition == TRUE
    assert reading.value.actions["lit"].effects[0].atom == Atom("lit", ("?l",))
    assert reading.value.supertypes("lamp") == {"lamp", "device", "thing", "object"}


def test_a_hidden_variable_is_not_captured(task):
    domain, problem = task(
        "(:predicates (p ?x) (q ?x)) (:action a :parameters (?x) :effect (when (p ?x) (forall (?x) (q ?x))))",
        "(:objects one two) (:init (p one)) (:goal (q two))",
    )
    assert solve(domain, problem).plan == (Atom("a", ("one",)),)


@pytest.mark.parametrize("codec", ["latin-1", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_any_usual_encoding_reads_the_same(codec, tmp_path):
    text = "; arros\xe9\n" + (MISTAKES / "clean.pddl").read_text()
    (path := tmp_path / "domain.pddl").write_bytes(text.replace("\n", "\r\n").encode(codec))
    assert read_domain(path).value == CLEAN


def test_a_file_past_the_limit_or_binary_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "domain.pddl").write_bytes(b"\x89PNG\0\0\0\1" * 300)
    assert found_in(read_domain, path)[0].code == "binary-file"
    monkeypatch.setattr(encoding, "MAX_FILE_BYTES", 100)
    assert found_in(read_domain, path)[0].code == "file-too-large"


FAST_DOWNWARD = """INFO     Running translator.
Building causal graph
0 implied preconditions added
[t=0.002s, 10184 KB] Solution found!
{}
[t=0.002s, 10184 KB] Plan length: 2 step(s).
Solution found.
search exit code: 0"""
FF = """Cueing down from goal distance:    2 into depth [1]
                                   1            [1]
                                   0
ff: found legal plan as follows

step    {}

time spent:    0.00 seconds instantiating 2 easy, 0 hard action templates
               0.00 seconds reachability analysis, yielding 4 facts and 2 actions
               0.00 seconds total time"""


@pytest.mark.parametrize("log", ["{}", FAST_DOWNWARD])
@pytest.mark.parametrize("form", ["{}", "({})", "1: {}", "{} (1)"])
@pytest.mark.parametrize(
    "typo", ["wlak north south", "go north south", "walk north", "walk nort sout", "walk north.south"]
)
@pytest.mark.parametrize("place", [0, 1, 2])
def test_a_mistyped_step_is_never_taken_for_a_log(log, form, typo, place):
    steps = ["walk north south", "fill tin south"]
    steps.insert(place, typo)
    with suppress(PddlError):
        text = log.format("\n".join(map(form.format, steps)))
        assert len(parse_plan(text, CLEAN, objects={"north", "south", "tin"}).value) == 3


def test_a_planners_own_last_step_gets_a_warning():
    (warning,) = parse_plan("(walk north south)\n(reach-goal)", CLEAN).diagnostics
    assert (warning.code, warning.line) == ("added-step", 2)


def test_a_negated_head_of_a_rule_is_named():
    with pytest.raises(PddlError, match="the head of a rule cannot be negated"):
        parse_domain("(define (domain d) (:predicates (p) (q)) (:derived (not (p)) (q)))")


@pytest.mark.parametrize(
    ("text", "codec"),
    [
        ("仓库里的机器人把货物从货架运到打包台。每个机器人一次只能搬一个箱子。", "gbk"),
        ("倉庫のロボットは棚から荷物を運びます。一度に一つの箱しか持てません。", "shift_jis"),
        ("Робот переносит коробки из склада. Он несёт только одну коробку.", "cp1251"),
        ("Le café est “chaud”, et la crème coûte 2 €.", "cp1252"),
        ("Le café est chaud.", "utf-16"),
        ("A set is written ~{ab~}, and a bonus +AGE- too.", "ascii"),
        ("A word. " * 30_000 + "é", "utf-8"),
    ],
    ids=lambda value: value[:9],
)
def test_a_spec_in_any_usual_encoding_is_read_rightly(text, codec, tmp_path):
    (tmp_path / "spec.md").write_bytes(text.encode(codec))
    assert encoding.read_text(tmp_path / "spec.md") == text


def test_a_name_in_latin_1_is_that_in_unicode(tmp_path):
    (tmp_path / "d.pddl").write_bytes("(define (domain café) (:predicates (crème)))".encode("latin-1"))
    assert [*read_domain(tmp_path / "d.pddl").value.predicates] == ["crème"]


@pytest.mark.parametrize(
    "text",
    [
        "(walk north south)\n(fill tin south)\n; cost = 2",
        "Plan:\n\n1. (WALK NORTH SOUTH)\n2) (fill tin south)",
        "0.000: (walk north south) [1.000]\n1.000: (fill tin south) [1.000]",
        "```\nstep 0: walk north south\n- fill(tin, south)\n```",
        "(walk north south) (fill tin south)",
        "Plan (2 steps):\nStep 1:(walk north south)\nStep 2:(fill tin south)",
        "walk north south (1)\nfill tin south (2.5)",
        "0.0003:   (WALK NORTH SOUTH) [D:1.00; C:1.00]\n1.0005:   (FILL TIN SOUTH) [D:1.00; C:1.00]",
        "Found Plan:\n0.0: (walk north south)\n1.0: -----waiting---- [2.0]\n"
        "2.0: (fill tin south)\nPlan-Length:2",
        FAST_DOWNWARD.format("walk north south (1)\nfill tin south (1)"),
        FF.format("0: WALK NORTH SOUTH\n  1: FILL TIN SOUTH"),
        FF.format("0: WALK NORTH SOUTH\n  1: FILL TIN SOUTH\n  2: REACH-GOAL"),
        "Walk plan\n1.000:(fill tin south) [1.000]\n0.000:(walk north south) [1.000]",
    ],
)
def test_plans_as_people_write_them(text):
    assert list(map(str, parse_plan(text, CLEAN).value)) == ["(walk north south)", "(fill tin south)"]


@pytest.mark.parametrize(
    "text", ["(walk north south)\nfil tin south", "(walk north south", "no plan here", "()"]
)
def test_a_line_that_is_no_step_is_an_error(text):
    with pytest.raises(PddlError, match="step"):
        parse_plan(text, CLEAN)


def test_mutated_text_is_refused_or_solved_correctly():
    outcomes = set()
    for seed in range(MUTANTS):
        rng = random.Random(seed)
        domain, problem = random_task(seed % 97)
        texts = [write_domain(domain), write_problem(domain, problem)]
        which = rng.random() < 0.4
        tokens = re.findall(r"[()]|[^\s()]+", texts[which])
        for _ in range(rng.choice([1, 1, 2, 6])):
            odd = rng.choice(
                ["", "", "()", "?", "-", ",", "1e999", "nan", ";", "(either)", "=", "\u0130", "```\n"]
            )
            tokens[rng.randrange(len(tokens))] = rng.choice([odd, rng.choice(tokens), rng.choice(tokens)])
        texts[which] = " ".join(tokens)
        try:
            domain = parse_domain(texts[0]).value
            problem = parse_problem(texts[1], domain).value
            plan = solve(domain, problem, limits=Limits(seconds=5)).plan
        except PddlError as error:
            assert str(error) and all(item.line >= 1 for item in error.diagnostics), seed
            outcomes.add("refused")
        except LimitExceeded:
            continue
        else:
            assert plan is None or validate(domain, problem, plan).valid, seed
            outcomes.add("solved")
    assert outcomes == {"refused", "solved"}


def test_every_ipc_task_reads_without_a_fault(ipc):
    for domain_path, problem_path, _ in ipc:
        domain = read_domain(domain_path)
        found = domain.diagnostics + read_problem(problem_path, domain.value).diagnostics
        assert {item.level for item in found} <= {"warning"}, problem_path


def test_every_well_formed_text2world_domain_reads(shared_data):
    items = json.loads((shared_data / "text2world" / "our_benchmark.json").read_text())
    refused = [
        (item["id"], found.code)
        for item in items
        for found in found_in(parse_domain, item["pddl_domain"])
        if found.level == "error"
    ]
    assert refused == [(187, "missing-parenthesis")]


def test_every_alfworld_game_loads_despite_its_faults(shared_data):
    domains, faults = {}, set()
    for path in shared_data.glob("alfworld*/*/*/*/*/game.tw-pddl"):
        game = json.loads(path.read_text())
        if (text := game["pddl_domain"]) not in domains:
            domains[text] = parse_domain(text)
        found = (
            domains[text].diagnostics + parse_problem(game["pddl_problem"], domains[text].value).diagnostics
        )
        faults |= {item.code for item in found if item.level == "fault"}
    assert faults == {"stray-comma", "undeclared-constant", "wrong-type"}


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("(define (domain d) (:action a :effect (increase (total-cost) 1)))", "undeclared-function"),
        ("(define (domain d)) (define (domain e))", "second-definition"),
    ],
)
def test_a_fault_that_leaves_the_meaning_clear(text, code):
    assert [found.code for found in found_in(parse_domain, text) if found.level == "fault"] == [code]
