import json
import random
import re
import shutil
from itertools import product
from pathlib import Path

import pytest

from worldgen.align import inheritance, output
from worldgen.align.cases import Case, Table
from worldgen.align.repair import repair
from worldgen.align.rewriting import rewritten
from worldgen.align.traces import fit_traces
from worldgen.api.align import align_domain
from worldgen.api.check import check
from worldgen.checks.pddl import Transition, check_domain, compare_domains
from worldgen.checks.pddl.suite import load_suite
from worldgen.envs.adapter import Vocabulary
from worldgen.errors import InputError, WorldgenError
from worldgen.world.folder import shipped_world
from worldgen_planner import Atom, Interpreter, parse_domain, why_refused, write_domain
from worldgen_planner.model import TRUE, Not, Problem, all_of, conjuncts

PROVING = Path(__file__).parents[1] / "data" / "proving"
WORLDS = sorted(path.parent.name for path in shipped_world("canal").folder.parent.glob("*/domain.pddl"))


def transitions(domain, name, count, chance):
    """Of one action, in random states. Most of them are bent to meet the literals of its precondition."""
    objects = {f"{kind}{number}": kind for kind in domain.types for number in (1, 2)}
    problem = Problem("p", domain.name, {key: (kind,) for key, kind in objects.items()}, frozenset(), TRUE)
    interpreter, action = Interpreter(domain, problem), domain.actions[name]
    derived = {axiom.name for axiom in domain.axioms}
    atoms = [
        Atom(predicate, args)
        for predicate, slots in domain.predicates.items()
        if predicate not in derived
        for args in product(*(sorted(interpreter.objects(slot.types)) for slot in slots))
    ]
    for line in range(count):
        binding = {key: chance.choice(sorted(interpreter.objects(types))) for key, types in action.parameters}
        state = {atom for atom in atoms if chance.random() < 0.4}
        for part in conjuncts(action.precondition):
            atom = part.part if isinstance(part, Not) else part
            if isinstance(atom, Atom) and atom.bind(binding) in atoms and chance.random() < 0.9:
                (state.add if atom is part else state.discard)(atom.bind(binding))
        step, state = Atom(name, tuple(binding.values())), frozenset(state)
        ok = not why_refused(interpreter, step, state)
        yield Transition(objects, state, step, ok, interpreter.apply(step, state) if ok else state, "t", line)


def with_fault(action, chance):
    """Drops or negates one condition or effect."""
    parts, effects = conjuncts(action.precondition), list(action.effects)
    if parts and (chance.random() < 0.5 or not effects):
        part = parts.pop(chance.randrange(len(parts)))
        parts += chance.choice([[], [part.part if isinstance(part, Not) else Not(part)]])
    else:
        effect = effects.pop(chance.randrange(len(effects)))
        effects += chance.choice([[], [effect._replace(value=not effect.value)]])
    return action._replace(precondition=all_of(*parts), effects=tuple(effects))


CORRUPTIONS = {
    "none": lambda item, chance: item,
    "all refused": lambda item, chance: item._replace(ok=False, next_state=None),
    "nothing happens": lambda item, chance: item._replace(ok=True, next_state=item.state),
    "random verdicts": lambda item, chance: item._replace(ok=chance.random() < 0.5, next_state=None),
    "facts vanish": lambda item, chance: item._replace(
        ok=True, next_state=frozenset(atom for atom in sorted(item.next_state) if chance.random() < 0.9)
    ),
}


@pytest.mark.parametrize("world", WORLDS)
@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_any_repair_is_sound_and_keeps_every_comment(world, corruption, caplog, seed=0):
    chance = random.Random(f"{world} {corruption} {seed}")
    text = shipped_world(world).source("pddl")
    text = "\n".join(f"{line} ; line {number}." for number, line in enumerate(text.splitlines()))
    true = parse_domain(text).value
    name = chance.choice(sorted(true.actions))
    faulty = rewritten(
        text, true._replace(actions={**true.actions, name: with_fault(true.actions[name], chance)})
    )
    records = [CORRUPTIONS[corruption](item, chance) for item in transitions(true, name, 6, chance)]
    learner, _ = fit_traces(parse_domain(faulty).value, records)
    repaired = rewritten(faulty, learner.domain)
    assert not check_domain(repaired, portability=False).faults
    assert not parse_domain(repaired).diagnostics
    assert sorted(re.findall(";.*", repaired)) == sorted(re.findall(";.*", text))
    assert "written anew" not in caplog.text


@pytest.mark.parametrize("world", WORLDS)
def test_a_rule_learned_from_the_names_alone_is_sound(world, caplog):
    chance = random.Random(world)
    true = parse_domain(shipped_world(world).source("pddl")).value
    blanks = {name: action._replace(precondition=TRUE, effects=()) for name, action in true.actions.items()}
    text = write_domain(true._replace(actions=blanks))
    records = list(transitions(true, chance.choice(sorted(blanks)), 8, chance))
    learned = rewritten(text, fit_traces(parse_domain(text).value, records)[0].domain)
    assert not check_domain(learned, portability=False).faults
    assert not parse_domain(learned).diagnostics
    assert "written anew" not in caplog.text


def test_an_effect_that_never_happens_is_removed_and_not_made_ill_typed(tmp_path):
    result = align_domain(PROVING / "domain.pddl", PROVING / "traces.jsonl", tmp_path / "w")
    assert [(change.sign, change.section) for change in result.changes] == [("-", "effect")]
    assert check(result.world, traces=PROVING / "traces.jsonl").passed


def repaired_action(text, *cases):
    """Each case is a state, and the state after the step or None if that was refused."""
    domain = parse_domain(text).value
    (action,) = domain.actions.values()
    table, objects = Table(domain, action, Vocabulary(domain)), dict.fromkeys("xy", ("object",))
    for state, after in cases:
        table.add(Case("", objects, frozenset(state), Atom(action.name, ("x",)), after is not None, after))
    return domain._replace(actions={action.name: repair(table).action})


@pytest.mark.parametrize("precondition", ["(a)", "(d)", "(forall (?y) (and (a) (= ?y ?y)))"])
def test_refusals_alone_make_no_precondition_contradictory(precondition):
    text = f"""(define (domain d) (:predicates (a) (b) (d)) (:derived (d) (a))
      (:action go :parameters (?x) :precondition {precondition} :effect (b)))"""
    domain = repaired_action(text, *[({Atom("a")}, None), ({Atom("a"), Atom("b")}, None)] * 3)
    assert not check_domain(rewritten(text, domain), portability=False).faults


def test_a_new_forall_hides_no_parameter():
    text = "(define (domain d) (:predicates (p ?x)) (:action go :parameters (?other) :effect (and)))"
    domain = repaired_action(text, *[({Atom("p", ("y",))}, frozenset())] * 2)
    assert len(domain.actions["go"].effects) == 1
    assert not parse_domain(rewritten(text, domain)).diagnostics


KITCHEN = """(define (domain kitchen) (:requirements :adl :derived-predicates)
  (:types food tool kind) (:constants stove oven grill - kind)
  (:predicates (is-a ?a - tool ?k - kind) (on ?i - food ?a - tool) (lit ?a - tool) (busy ?a - tool)
    (fried ?i - food) (roasted ?i - food) (warm ?i - food) (hot ?i - food) (smoky ?i - food) (done ?i - food))
  (:derived (busy ?a - tool) (exists (?i - food) (on ?i ?a)))
  (:derived (done ?i - food) (and (fried ?i) (roasted ?i)))
  (:action cook :parameters (?i - food ?a - tool)
    :precondition (and (lit ?a) (busy ?a))
    :effect (and (when (is-a ?a stove) (fried ?i)) (when (is-a ?a oven) (roasted ?i))
      (forall (?o - food) (when (on ?o ?a) (warm ?o)))
      (forall (?o - food) (when (done ?o) (not (hot ?o))))
      (forall (?o - food) (when (is-a ?a grill) (smoky ?o))))))"""


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("?a stove) (fried", "?a oven) (fried"),
        ("?a stove) (fried", "?a stove) (roasted"),
        ("(when (is-a ?a stove) (fried ?i))", ""),
        ("(when (is-a ?a stove) (fried ?i))", "(fried ?i)"),
        ("(lit ?a) (busy ?a)", "(lit ?a)"),
        ("(lit ?a) (busy ?a)", "(lit ?a) (busy ?a) (done ?i)"),
        ("(forall (?o - food) (when (on ?o ?a) (warm ?o)))", ""),
        ("(on ?o ?a) (warm ?o)", "(on ?o ?a) (fried ?o)"),
        ("(when (done ?o) (not (hot ?o)))", "(not (hot ?o))"),
        ("(forall (?o - food) (when (done ?o) (not (hot ?o))))", ""),
        ("?a grill) (smoky", "?a oven) (smoky"),
        ("(forall (?o - food) (when (is-a ?a grill) (smoky ?o)))", ""),
    ],
)
def test_a_fault_among_conditional_effects_is_mended_alone(old, new):
    true, faulty = parse_domain(KITCHEN).value, parse_domain(KITCHEN.replace(old, new)).value
    assert true != faulty
    learner, _ = fit_traces(faulty, list(transitions(true, "cook", 120, random.Random(0))))
    assert compare_domains(learner.domain, true).equivalent
    assert len(list(learner.changes())) <= 2


@pytest.mark.parametrize("slip", ["?a oven) (fried", "?a stove) (smoky"])
def test_one_step_mends_the_wrong_kind_or_atom_in_a_conditional_effect(slip):
    true, faulty = parse_domain(KITCHEN).value, parse_domain(KITCHEN.replace("?a stove) (fried", slip)).value
    state = frozenset({Atom("is-a", ("t", "stove")), Atom("lit", ("t",)), Atom("on", ("f", "t"))})
    after = state | {Atom("fried", ("f",)), Atom("warm", ("f",))}
    step = Transition({"f": "food", "t": "tool"}, state, Atom("cook", ("f", "t")), True, after)
    assert fit_traces(faulty, [step])[0].domain == true


LAMP = """(define (domain lamp) (:requirements :strips) (:predicates (on) (plugged) (paid))
  (:action plug :parameters () :precondition (and) :effect (plugged))
  (:action switch :parameters () :precondition (plugged) ; no power without it
    :effect (on)))
"""
OUTDATED = ["plugged is enough", "problems/unpaid.pddl", "traces.jsonl"]


def record(state, ok):
    return json.dumps({"state": state, "action": "(switch)", "ok": ok}) + "\n"


@pytest.fixture
def lamp(tmp_path):
    """The arguments that align a world to traces in which the bill must be paid too."""
    world = tmp_path / "old"
    (world / "problems").mkdir(parents=True)
    (world / "domain.pddl").write_text(LAMP)
    units = [
        {"name": "plugged is enough", "state": "(plugged)", "action": "(switch)"},
        {"name": "needs a plug", "state": "(paid)", "action": "(switch)", "allowed": False},
    ]
    (world / "tests.json").write_text(json.dumps({"units": units}))
    for name, facts in {"paid": "(paid)", "unpaid": ""}.items():
        problem = f"(define (problem {name}) (:domain lamp) (:init {facts}) (:goal (on)))"
        (world / "problems" / f"{name}.pddl").write_text(problem)
    (world / "traces.jsonl").write_text(record([], False) + record(["(plugged)"], True))
    evidence = record(["(plugged)"], False) + record(["(plugged)", "(paid)"], True)
    (tmp_path / "new.jsonl").write_text(evidence * 2)
    return world, tmp_path / "new.jsonl", tmp_path / "new"


def add_python_test(world):
    (world / "tests").mkdir()
    code = 'def test_it(world):\n    assert world.start("", "(plugged)").allows("(switch)")\n'
    (world / "tests" / "test_switch.py").write_text(code)


def test_the_old_tests_go_along_and_the_outdated_ones_are_named(lamp):
    result = align_domain(*lamp)
    world, outdated = result.world, result.world / "outdated"
    assert result.failing_tests == OUTDATED
    assert check(world).passed
    assert [test.name for test in load_suite(world).tests] == ["needs a plug"]
    assert [test.name for test in load_suite(outdated).tests] == ["plugged is enough"]
    assert [path.name for path in world.glob("problems/*")] == ["paid.pddl"]
    assert [path.name for path in outdated.glob("problems/*")] == ["unpaid.pddl"]
    assert (world / "traces.jsonl").read_text() == record([], False)
    assert (outdated / "traces.jsonl").read_text() == record(["(plugged)"], True)
    assert check(lamp[0]).passed


def test_tests_that_were_edited_after_a_late_stop_are_kept(lamp):
    world = align_domain(*lamp).world
    (world / "alignment.json").unlink()
    (world / "tests.json").write_text("mine")
    assert align_domain(*lamp).failing_tests == OUTDATED
    assert (world / "outdated-earlier/not-moved/tests.json").read_text() == "mine"


@pytest.mark.skipif(not shutil.which("bwrap"), reason="needs bubblewrap")
def test_an_outdated_python_test_is_moved(lamp):
    add_python_test(lamp[0])
    result = align_domain(*lamp, sandbox="local")
    assert "test_switch" in result.failing_tests
    assert list(result.world.rglob("*.py")) == [result.world / "outdated/tests/test_switch.py"]


def test_without_a_sandbox_python_tests_stay_with_a_warning(lamp, monkeypatch, caplog):
    def unavailable(backend):
        raise InputError("there is no sandbox")

    add_python_test(lamp[0])
    monkeypatch.setattr(inheritance, "start_sandbox", unavailable)
    assert align_domain(*lamp).failing_tests == OUTDATED
    assert (lamp[2] / "tests/test_switch.py").exists()
    assert "Python tests were not run" in caplog.text


def test_a_test_that_failed_before_stays_with_a_warning(lamp, caplog):
    (lamp[0] / "tests.json").write_text(json.dumps({"units": [{"name": "magic", "action": "(switch)"}]}))
    assert "magic" not in align_domain(*lamp).failing_tests
    assert [test.name for test in load_suite(lamp[2]).tests] == ["magic"]
    assert "still do: magic" in caplog.text


def test_an_unchanged_world_keeps_its_tests_as_they_are(lamp):
    old, _, new = lamp
    assert not align_domain(old, old / "traces.jsonl", new).failing_tests
    assert (new / "tests.json").read_text() == (old / "tests.json").read_text()


def test_a_run_that_was_stopped_after_the_move_names_the_same_tests(lamp):
    (align_domain(*lamp).world / "alignment.json").unlink()
    assert align_domain(*lamp).failing_tests == OUTDATED


@pytest.mark.parametrize("given", ["", "domain.pddl"])
def test_windows_line_ends_stay(lamp, given):
    old, traces, new = lamp
    (old / "domain.pddl").write_text(LAMP, newline="\r\n")
    align_domain(old / given, traces, new)
    expected = LAMP.replace("(plugged) ;", "(and (plugged) (paid)) ;").replace("\n", "\r\n")
    assert (new / "domain.pddl").read_bytes() == expected.encode()


def test_an_error_that_the_first_world_had_is_only_a_warning(lamp, caplog):
    (lamp[0] / "domain.pddl").write_text(LAMP.replace("(on) (plugged)", "(on), (plugged)"))
    assert align_domain(*lamp).changes
    assert "still fails `check`: PDDL has no commas" in caplog.text


def test_an_unsound_repair_is_never_written_in_silence(lamp):
    _old, _, new = lamp
    first = parse_domain(LAMP).value
    text = LAMP.replace("(plugged) ;", "(and (plugged) (not (plugged))) ;")
    learner, _ = fit_traces(first, [Transition({}, frozenset(), Atom("switch"), False, None)])
    learner.domain = parse_domain(text).value
    with (
        output.open_output_world(new, None, text, {}) as (target, run),
        pytest.raises(WorldgenError, match="unsound"),
    ):
        output.conclude(target, run, learner, None, None, [])
