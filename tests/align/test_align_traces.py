import json
import random
from itertools import product

import pytest

from scripted_server import ScriptedServer
from worldgen.align.proposals import maximum_coverage
from worldgen.api.align import align_domain
from worldgen.api.play import play_pddl
from worldgen.checks.pddl import compare_domains
from worldgen.cli import main
from worldgen.errors import InputError
from worldgen.world import open_world
from worldgen.world.knowledge import PythonRule
from worldgen_planner import Atom, Interpreter, parse_domain, read_domain, why_refused
from worldgen_planner.model import TRUE, Problem

TRUE_DOMAIN = """(define (domain cart) ; a comment worth keeping
  (:requirements :adl)
  (:predicates (at ?p) (road ?a ?b) (icy ?p) (chains) (seen ?p) (skidded))
  (:action drive :parameters (?a ?b)
    :precondition (and (at ?a) (road ?a ?b) (or (not (icy ?b)) (chains)))
    :effect (and (not (at ?a)) (at ?b) (when (icy ?a) (skidded))))
  (:action forget :parameters (?a) :precondition (at ?a) :effect (forall (?p) (not (seen ?p)))))"""
PLACES = ("x", "y", "z")


def record(count=240, refuses=lambda step: False):
    domain, chance = parse_domain(TRUE_DOMAIN).value, random.Random(0)
    interpreter = Interpreter(
        domain, Problem("p", "cart", dict.fromkeys(PLACES, ("object",)), frozenset(), TRUE)
    )
    atoms = [
        Atom(name, args)
        for name, slots in domain.predicates.items()
        for args in product(PLACES, repeat=len(slots))
    ]
    for _ in range(count):
        state = frozenset(atom for atom in atoms if chance.random() < 0.6)
        name = chance.choice(["drive", "drive", "drive", "forget"])
        step = Atom(name, tuple(chance.sample(PLACES, 2 if name == "drive" else 1)))
        ok = not why_refused(interpreter, step, state) and not refuses(step)
        after = interpreter.apply(step, state) if ok else state
        before, after = (sorted(map(str, facts)) for facts in (state, after))
        objects = dict.fromkeys(PLACES, "object")
        yield {"objects": objects, "state": before, "action": str(step), "ok": ok, "next_state": after}


def files(folder, records, old="", new=""):
    assert old in TRUE_DOMAIN
    (folder / "d.pddl").write_text(TRUE_DOMAIN.replace(old, new))
    (folder / "t.jsonl").write_text("".join(json.dumps(item) + "\n" for item in records))
    return folder / "d.pddl", folder / "t.jsonl", folder / "out"


def is_true_domain(world):
    return compare_domains(
        read_domain(world / "domain.pddl").value, parse_domain(TRUE_DOMAIN).value
    ).equivalent


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("(at ?a) (road ?a ?b) (or", "(at ?a) (or"),
        ("(at ?a) (road ?a ?b) (or", "(at ?a) (road ?b ?a) (or"),
        ("(at ?a) (road ?a ?b) (or", "(at ?a) (seen ?b) (road ?a ?b) (or"),
        ("(or (not (icy ?b)) (chains))", ""),
        ("(or (not (icy ?b)) (chains))", "(chains)"),
        ("(not (at ?a)) (at ?b)", "(at ?b)"),
        ("(not (at ?a)) (at ?b)", "(not (at ?a)) (at ?b) (seen ?a)"),
        ("(when (icy ?a) (skidded))", ""),
        ("(when (icy ?a) (skidded))", "(skidded)"),
        ("(forall (?p) (not (seen ?p)))", "(and)"),
    ],
)
def test_a_single_fault_is_repaired_with_evidence(tmp_path, old, new):
    result = align_domain(*files(tmp_path, record(), old, new))
    assert is_true_domain(result.world)
    assert 1 <= len(result.changes) <= 2
    assert any("t.jsonl:" in change.evidence for change in result.changes)
    assert not result.unexplained
    assert "a comment worth keeping" in (result.world / "domain.pddl").read_text()


def test_a_right_domain_is_left_as_it_is(tmp_path, capsys):
    domain, traces, out = files(tmp_path, record())
    assert main(["align", str(domain), "--traces", str(traces), "--out", str(out)]) == 0
    assert capsys.readouterr().out.startswith("no rule changed")
    assert (out / "domain.pddl").read_text() == TRUE_DOMAIN


def test_wrong_records_are_named_and_do_not_bend_the_rules(tmp_path):
    records = list(record())
    first, second, third = [number for number, item in enumerate(records) if item["ok"]][:3]
    records[first] |= {"ok": False, "next_state": None}
    records[second]["next_state"] = records[second]["next_state"][:-2]
    records[third]["action"] = "(fly x)"
    result = align_domain(*files(tmp_path, records, "(at ?a) (road ?a ?b) (or", "(at ?a) (or"))
    assert is_true_domain(result.world)
    assert sorted(int(item.source.rpartition(":")[2]) - 1 for item in result.unexplained) == [
        first,
        second,
        third,
    ]


def test_traces_of_another_domain_are_refused_and_nothing_is_written(tmp_path):
    with pytest.raises(InputError, match=r"t.jsonl:\d+: .* do not fit"):
        align_domain(*files(tmp_path, record(20), "road", "lane"))
    assert not (tmp_path / "out").exists()


def test_an_existing_output_is_not_overwritten(tmp_path):
    domain, traces, _ = files(tmp_path, record(20))
    with pytest.raises(InputError, match="already exists"):
        align_domain(domain, traces, tmp_path)


def rule(words, condition):
    return (
        f'```python\ndef refuses(facts, action, history):\n    """{words}"""\n    return {condition}\n```\n'
    )


def test_a_models_rules_are_run_vetted_and_then_heeded(tmp_path):
    reply = "".join(
        [
            rule("No driving.", "True"),
            rule("Broken.", "1 / 0"),
            rule("Not from x to z.", "action[1:] == ('x', 'z')"),
            rule("Never to z.", "action[2] == 'z'"),
        ]
    )
    paths = files(tmp_path, record(refuses=lambda step: step.args[1:] == ("z",)))
    with ScriptedServer(reply) as server:
        result = align_domain(*paths, model=server.settings(), sandbox="local")
    assert [one.words for one in open_world(result.world).knowledge().rules] == ["Never to z."]
    assert "+ rule Never to z." in str(result)
    assert not result.unexplained

    (tmp_path / "p.pddl").write_text(
        "(define (problem p) (:domain cart) (:objects x y z) (:init (at x) (road x z)) (:goal (at z)))"
    )
    with ScriptedServer("(drive x z)") as server:
        settings = {"policy": "guarded", "model": server.settings(), "sandbox": "local", "max_steps": 1}
        play_pddl(paths[0], [tmp_path / "p.pddl"], result.world, **settings, out=tmp_path / "run")
    assert "Never to z." in server.requests[1]["messages"][-1]["content"]


def test_coverage_is_exact_where_the_greedy_choice_is_not():
    covers = {"greedy": 0b011110, "left": 0b111000, "right": 0b000111}
    rules = {PythonRule(action="a", words=words, code=""): cases for words, cases in covers.items()}
    assert [one.words for one in maximum_coverage(rules, 2)] == ["left", "right"]
