"""Each part of the mapping's format, on a domain other than the fleet."""

import json
import re

import pytest

import worldgen
from worldgen.checks.pddl.fragments import whole_state
from worldgen.llm import Prompts, json_in
from worldgen_planner import parse_domain, parse_problem, write_formula

CLINIC = """(define (domain clinic) (:requirements :adl :numeric-fluents)
  (:types person room skill slot - object nurse - person) (:constants waiting-room - room)
  (:predicates (in ?p - person ?r - room) (can ?n - nurse ?s - skill) (urgent ?p - person)
               (next ?a ?b - slot) (seen ?p - person))
  (:functions (walk ?a ?b - room) (crowd ?r - room) (due ?p - person))
  (:action see :parameters (?p - person) :effect (seen ?p)))"""
PATIENTS = {"table": "patients", "objects": ["{name} - person"], "goal": ["(seen {name})"]}
TABLE = """name,room,age,due,triage,mass
Ann,Waiting Room,70,8:30,red,61 kg
Bo,101,7,1:05 PM,green,20kg
Cy,101,30,9:00,,80
"""
ROOMS = {"table": "patients", "repeated_objects": ["{room} - room"]}


@pytest.fixture
def build(tmp_path):
    def build(*rules, tables=None, domain=CLINIC, **fields):
        (tmp_path / "clinic.pddl").write_text(domain)
        (tmp_path / "clinic.mapping.json").write_text(json.dumps({"rules": rules, **fields}))
        for name, text in (tables or {"patients": TABLE}).items():
            (tmp_path / f"{name}.csv").write_text(text)
        built = worldgen.problem_from_tables(tmp_path / "clinic.pddl", sorted(tmp_path.glob("*.csv")))
        problem = parse_problem(built.text, parse_domain(domain).value).value
        return " ".join(map(str, sorted(whole_state(problem)))), problem, built.warnings

    return build


@pytest.mark.parametrize(
    ("rule", "facts"),
    [
        ({"init": "(in {name} {room})"}, "(in ann waiting-room) (in bo room-101) (in cy room-101)"),
        (
            {"where": {"Triage": {"keep": "RED", "skip": ["green", ""]}}, "init": "(urgent {name})"},
            "(urgent ann)",
        ),
        ({"where": {"triage": {"skip": ""}}, "init": "(urgent {name})"}, "(urgent ann) (urgent bo)"),
        ({"when": ["(> {age} 7)", "(not (= {age} 70))"], "init": "(urgent {name})"}, "(urgent cy)"),
        ({"init": "(= (due {name}) {due|minutes})"}, "(= (due ann) 510) (= (due bo) 785) (= (due cy) 540)"),
        (
            {"init": "(= (due {name}) (/ {mass|unit kg} {#}))"},
            "(= (due ann) 61) (= (due bo) 10) (= (due cy) 26.666667)",
        ),
        ({"init": "(increase (crowd {room}) 1)"}, "(= (crowd room-101) 2) (= (crowd waiting-room) 1)"),
        (
            {"table": None, "objects": "hall - room", "init": "(in ann hall) (in bo room-101)"},
            "(in ann hall) (in bo room-101)",
        ),
    ],
)
def test_a_rule(build, rule, facts):
    assert build(PATIENTS, ROOMS, {"table": "patients", **rule})[0] == facts


def test_lists_and_a_narrower_type(build):
    rule = {"table": "nurses", "split": {"skills": ";/"}}
    rule |= {"repeated_objects": "{who} - nurse {skills} - skill", "init": "(can {who} {skills})"}
    tables = {"patients": TABLE, "nurses": "who,skills\nann,X-ray; first aid\nDi,x-ray/\n"}
    facts, problem, _ = build(PATIENTS, rule, tables=tables)
    assert facts == "(can ann first-aid) (can ann x-ray) (can di x-ray)"
    assert problem.objects["ann"] == ("nurse",)


def test_a_matrix(build):
    rooms = {"table": "walks", "objects": "{row} - room"}
    walks = {"table": "walks", "unpivot": ["row"], "where": {"cell": {"skip": ""}}}
    walks["init"] = "(= (walk {row} {column}) {cell})"
    tables = {"patients": TABLE, "walks": "Minutes\n,A,B\nA,,4\nB,5,\n"}
    assert build(PATIENTS, rooms, walks, tables=tables)[0] == "(= (walk a b) 4) (= (walk b a) 5)"


def test_the_order_of_rows(build):
    slots = {"table": "slots", "objects": "{day}-{hour} - slot"}
    order = {"table": "slots", "init": "(next {day}-{hour} {next.day}-{next.hour})"}
    tables = {"patients": TABLE, "slots": "day,hour\nMon,9\nMon,10\nTue,9\n"}
    assert build(PATIENTS, slots, order, tables=tables)[0] == "(next mon-10 tue-9) (next mon-9 mon-10)"


def test_a_lookup_in_another_table(build):
    rule = {"table": "patients", "where": {"triage": {"skip": ""}}, "init": "(= (due {name}) {triage|wait})"}
    lookups = {"wait": {"table": "waits", "key": "colour", "value": "min"}}
    tables = {"patients": TABLE, "waits": "colour;min\nRed;0,5\nGreen;60\n"}
    assert (
        build(PATIENTS, rule, tables=tables, table_lookups=lookups)[0] == "(= (due ann) 0.5) (= (due bo) 60)"
    )


def test_goals_and_a_metric(build):
    rule = {
        **PATIENTS,
        "when": "(< {age} 18)",
        "goal": "(or (<= (due {name}) {age}) (forall (?r - room) (not (in {name} ?r))))",
    }
    _, problem, warnings = build(rule, metric="maximize (due bo)")
    assert write_formula(problem.goal) == "(or (<= (due bo) 7) (forall (?r - room) (not (in bo ?r))))"
    assert problem.metric == ("maximize", ("due", ("bo",)))
    assert "leave out 2 of its rows: 2, 4" in warnings[0].message


def test_tables_with_the_same_columns_are_told_by_name(build, tmp_path):
    rules = [{**PATIENTS, "table": "calm"}, {**PATIENTS, "table": "rush", "init": "(urgent {name})"}]
    assert build(*rules, tables={"Rush week 2": "name\nAnn", "calm": "name\nBo"})[0] == "(urgent ann)"
    for path in tmp_path.glob("*.csv"):
        path.unlink()
    with pytest.raises(worldgen.InputError, match="fit both the table calm and the table rush"):
        build(*rules, tables={"x": "name\nAnn", "y": "name\nBo"})


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ({"init": "(urgnt {name})"}, "did you mean urgent"),
        ({"init": "(in {name})"}, "in takes 2 arguments"),
        ({"init": "(not (seen {name}))"}, "only basic facts"),
        ({"init": "(= (due {name}) (crowd {room}))"}, "a value is"),
        ({"init": "({triage} {name})"}, "a hole cannot name a predicate"),
        ({"init": "(seen {name}))"}, "an extra )"),
        ({"init": "(seen {name)"}, "{name"),
        ({"init": "(in {name} attic)"}, 'there is no room "attic"'),
        ({"init": "(= (due {name}) {triage|wait})"}, "the lookup wait, which is not defined"),
        ({"init": "(= (due {name}) (/ 1 (- {age} 7)))"}, 'row 3, column "age": (due bo) has no value'),
        ({"objects": "{room} - rom"}, "did you mean room"),
        ({"objects": "{room}"}, "an object needs a type"),
        ({"when": "(seen {name})"}, "when compares numbers"),
        ({"table": None, "init": "(seen {name})"}, "names no table"),
        (
            {"where": {"triage": {"keep": "red", "skip": ""}}},
            'row 3, column "triage": "green" is not in the filter',
        ),
        ({"code": "print(1)"}, "Extra inputs"),
    ],
)
def test_a_faulty_rule_is_named(build, rule, cause):
    with pytest.raises(worldgen.InputError, match=re.escape(cause)):
        build(PATIENTS, {"table": "patients", **rule})


def test_a_domain_without_types(build):
    domain = "(define (domain d) (:predicates (seen ?p)) (:action see :parameters (?p) :effect (seen ?p)))"
    assert [*build({**PATIENTS, "objects": "{name}"}, domain=domain)[1].objects] == ["ann", "bo", "cy"]


def test_a_newer_format_is_refused(build):
    with pytest.raises(worldgen.InputError, match="format 2; upgrade"):
        build({"unheard of": 1}, format=2)


def test_the_example_in_the_prompt_works(build):
    domain = """(define (domain d) (:requirements :typing :numeric-fluents) (:types town bus party shift)
      (:predicates (road ?a ?b - town) (at ?b - bus ?t - town) (has-ramp ?b - bus)
                   (waiting ?p - party ?t - town) (current ?s - shift))
      (:functions (km ?a ?b - town) (seats ?b - bus) (aboard ?b - bus) (size ?p - party) (total-cost)))"""
    example = json_in(Prompts("worldgen.tables").render("mapping"))
    tables = {
        "roads": "from,to,km\nA,B,3",
        "buses": "plate,depot,model,ramp\nX 1,A,van,yes",
        "trips": "id,origin,destination,adults,children\n1,A,B,2,1",
    }
    facts = build(*example.pop("rules"), tables=tables, domain=domain, **example)[0]
    for fact in (
        "(= (km b a) 3)",
        "(= (seats x-1) 8)",
        "(= (size party-1) 3)",
        "(has-ramp x-1)",
        "(current day)",
    ):
        assert fact in facts


@pytest.mark.parametrize(
    ("table", "where", "cause"),
    [("row,A,A\nA,,4\n", "cell", "2 columns are called"), ("row,A,open\nA,4,x\n", "open", "does not keep")],
)
def test_a_matrix_loses_no_column_in_silence(build, table, where, cause):
    walks = {"table": "walks", "unpivot": ["row"], "where": {where: {"skip": ""}}}
    walks |= {"repeated_objects": "{row} {column} - room", "init": "(= (walk {row} {column}) {cell})"}
    with pytest.raises(worldgen.InputError, match=cause):
        build(PATIENTS, walks, tables={"patients": TABLE, "walks": table})
