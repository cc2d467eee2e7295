import json
import random

import pytest

from worldgen.api.check import check
from worldgen.checks.simulator import check_simulator, do_nothing_accuracy, measure_accuracy
from worldgen.cli import main
from worldgen.errors import InputError
from worldgen.world.folder import shipped_world
from worldgen.world.transitions import SimulatorTransition, write_transitions

REFERENCES = {
    "cliff_walking": "CliffWalking",
    "taxi": "Taxi",
    "cart_pole": "CartPole",
    "pendulum": "Pendulum",
}
COUNTER = """
from gymnasium import spaces
class Environment:
    action_space = spaces.Discrete(2)
    def reset(self, seed):
        self.set_state([0])
        return [0]
    def set_state(self, state):
        self.state = list(state)
    def step(self, action):
        self.state = [self.state[0] + action]
        return self.state, 1, self.state[0] >= 9
"""
LAKE = """
import random
class Environment:
    def set_state(self, state):
        self.row, self.column = divmod(state, 4)
    def step(self, action):
        action = (action + random.choice(SLIPS)) % 4
        row = min(3, max(0, self.row + (0, 1, 0, -1)[action]))
        cell = row * 4 + min(3, max(0, self.column + (-1, 0, 1, 0)[action]))
        self.set_state(cell)
        return cell, int(cell == 15), cell in (5, 7, 11, 12, 15)
"""
DRIFT = """
import random
class Environment:
    def set_state(self, state):
        self.place = state
    def step(self, action):
        self.place += action + NOISE
        return self.place, 0, False
"""


def codes(report):
    return {finding.code for finding in report.findings}


@pytest.mark.parametrize("name", REFERENCES)
def test_the_references_agree_with_gymnasium(name, box, recorded, reference):
    transitions = recorded(REFERENCES[name])
    tests = {path.stem: path.read_text() for path in shipped_world(name).tests_folder.glob("*.py")}
    report = check_simulator(box, reference(name), transitions=transitions, tests=tests)
    assert (report.findings, [result.outcome for result in report.results]) == ([], ["passed"] * 2)
    assert measure_accuracy(box, transitions).mean >= 0.99
    assert do_nothing_accuracy(transitions).mean < 0.6


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("wrong-interface", "class Environment", "class World"),
        ("wrong-interface", "def set_state", "def restore"),
        ("wrong-interface", "def step(self, action)", "def step(self)"),
        ("wrong-interface", ">= 9", ">= 9, {}"),
        ("wrong-interface", "self.state, 1,", "self.state, None,"),
        ("wrong-interface", "self.state, 1,", "{1}, 1,"),
        ("code-exception", "+ action]", "// action]"),
        (
            "code-exception",
            "from gymnasium",
            "import gymnasium; gymnasium.make('CartPole-v1')\nfrom gymnasium",
        ),
        ("code-exit", "self.state = [self", "exit = __import__('sys').exit(); self.state = [self"),
        ("not-finite", "self.state, 1,", "self.state, float('nan'),"),
        ("not-deterministic", "self.state, 1,", "self.state, __import__('os').urandom(1)[0],"),
        ("not-restored", "self.state = list(state)", "self.state = getattr(self, 'state', [0])"),
        ("shared-state", "self.state = [self.state[0] + action]", "self.state[0] += action"),
        (
            "outside-space",
            "    def reset",
            "    observation_space = spaces.MultiDiscrete([5])\n    def reset",
        ),
        ("unknown-space", "    def reset", "    observation_space = 10\n    def reset"),
        ("not-played", "def reset", "def begin"),
    ],
)
def test_each_check_fires(box, code, old, new):
    assert old in COUNTER
    assert codes(check_simulator(box, COUNTER.replace(old, new))) == {code}


def test_the_unbroken_fixture_passes(box):
    assert not check_simulator(box, COUNTER).findings


def test_whole_numbers_may_be_written_with_a_point(box, reference):
    transitions = [SimulatorTransition.of(36.0, 0.0, 24.0, -1, False)]
    assert check_simulator(box, reference("cliff_walking"), transitions=transitions).passed


def test_a_whole_action_with_a_point_indexes_a_list_when_no_space_is_declared(box):
    source = """
class Environment:
    def set_state(self, state): self.level = state
    def step(self, action):
        self.level += [-1, 1][action]
        return self.level, 0.0, False
"""
    assert check_simulator(box, source, transitions=[SimulatorTransition.of(3.0, 1.0, 4.0, 0, False)]).passed


def test_a_mismatch_names_its_field_and_the_smallest_example(box):
    transitions = [SimulatorTransition.of([n], 1, [n + 1], 1 if n < 4 else 2, False) for n in (7, 2, 4, 6)]
    (finding,) = check_simulator(box, COUNTER, transitions=transitions).findings
    assert finding.message == "reward differs in 3 of 4 recorded transitions: expected 2.0, got 1.0"
    assert finding.counterexample["state"] == "[4]"


@pytest.mark.parametrize(
    "odd", [SimulatorTransition.of([777], 1, [5], 1, True), SimulatorTransition.of(777, 1, [5], 1, True)]
)
def test_a_held_out_transition_fails_the_check_but_is_never_shown(box, odd):
    report = check_simulator(box, COUNTER, held_out=[odd])
    assert codes(report) == {"held-out"}
    assert "777" not in str(report)


def test_no_case_is_on_both_sides_of_the_split(recorded):
    held, shown = (
        {item.case for item in recorded("Taxi") if item.held_out == side} for side in (True, False)
    )
    assert not held & shown
    assert 0.15 < len(held) / len(held | shown) < 0.35


@pytest.mark.parametrize(
    ("slips", "found"),
    [
        ((-1, 0, 1), set()),
        ((-1, 0, 0, 0, 1), {"wrong-frequencies"}),
        ((-1, 0, 1, 2), {"wrong-frequencies"}),
        ((0, 1), {"wrong-prediction"}),
        ((0,), {"wrong-prediction"}),
    ],
)
def test_a_random_world_is_judged_by_its_frequencies(box, recorded, slips, found):
    source = LAKE.replace("SLIPS", str(slips))
    assert codes(check_simulator(box, source, transitions=recorded("FrozenLake"))) == found


@pytest.mark.parametrize(("noise", "passes"), [("0, 1", True), ("0, 2", False), ("1, 1", False)])
def test_continuous_noise_is_judged_too(box, noise, passes):
    world = random.Random(1)
    transitions = [
        SimulatorTransition.of(float(n), 1, n + 1 + world.gauss(0, 1), 0, False) for n in range(200)
    ]
    source = DRIFT.replace("NOISE", f"random.gauss({noise})")
    assert check_simulator(box, source, transitions=transitions).passed == passes


def test_a_test_that_cannot_run_is_not_held_against_the_simulator(box):
    header = "from simulator import Environment\ndef test_it():\n    "
    tests = {
        "test_wrong": header + "assert Environment().reset(0) == [1]",
        "test_nosy": header + "Environment().x",
    }
    report = check_simulator(box, COUNTER, tests=tests)
    assert [result.outcome for result in report.results] == ["failed", "malformed"]
    assert [finding.code for finding in report.faults] == ["test-failed"]


def test_the_command_points_at_the_users_file(tmp_path, capsys):
    (path := tmp_path / "counter.py").write_text(COUNTER)
    write_transitions(traces := tmp_path / "seen.jsonl", [SimulatorTransition.of([0], 1, [1], 1, False)])
    assert main(["check", str(path), "--traces", str(traces)]) == 0
    assert "local sandbox" in capsys.readouterr().out
    path.write_text(COUNTER.replace("+ action", "+ actoin"))
    assert main(["check", str(path), "--json"]) == 1
    (finding,) = json.loads(capsys.readouterr().out)["findings"]
    assert (finding["file"], finding["line"]) == (str(path), 11)
    traces.write_text('{"state": [0], "action": 1, "next_state": [1], "done": false}')
    with pytest.raises(InputError, match=r"seen\.jsonl:1: reward"):
        check(path, traces=traces)


LAMPS = """(define (domain lamps) (:requirements :strips :negative-preconditions)
  (:predicates (lit ?x) (fuelled ?x))
  (:action light :parameters (?x) :precondition (and (fuelled ?x) (not (lit ?x)))
    :effect (and (lit ?x) (not (fuelled ?x)))))"""
IN_FACTS = """
class Environment:
    def set_state(self, state):
        self.facts = set(state)
    def step(self, action):
        lamp = action.strip("()").split()[1]
        if f"(fuelled {lamp})" in self.facts:
            self.facts = self.facts - {f"(fuelled {lamp})"} | {f"(lit {lamp})"}
        return list(self.facts), 0, False
"""
TRANSLATED = """
class Environment:
    def from_facts(self, facts):
        return [int(f"(lit {lamp})" in facts) for lamp in "abc"]
    def from_step(self, step):
        return "abc".index(step[-2])
    def set_state(self, state):
        self.lit = list(state)
    def step(self, action):
        self.lit[action] = 1
        return list(self.lit), 0, False
"""


@pytest.mark.parametrize(
    ("source", "about"),
    [
        (IN_FACTS, None),
        (IN_FACTS.replace('if f"(fuelled {lamp})" in self.facts', "if True"), "(lit c) after (light c)"),
        (TRANSLATED, None),
        (TRANSLATED.replace("lit[action]", "lit[0]"), "state[1] after (light b)"),
    ],
)
def test_a_domain_and_a_simulator_are_stepped_side_by_side(tmp_path, source, about):
    (tmp_path / "domain.pddl").write_text(LAMPS)
    (tmp_path / "simulator.py").write_text(source)
    (tmp_path / "problems").mkdir()
    (tmp_path / "problems/two.pddl").write_text(
        "(define (problem two) (:domain lamps) (:objects a b c) (:init (fuelled a) (fuelled b))"
        " (:goal (and (lit a) (lit b))))"
    )
    report = check(tmp_path)
    assert "the domain" in report.checks_run
    assert [(item.code, about in item.message) for item in report.faults] == [
        ("differs-from-domain", True)
    ] * bool(about)


@pytest.mark.parametrize("noise", ["random.choice([-2, 0])", "random.choice([0] * 3 + [5])"])
def test_chance_does_not_excuse_a_wrong_simulator_of_a_deterministic_world(box, noise):
    transitions = [SimulatorTransition.of(float(n), 1, n + 1.0, 0, False) for n in range(300)]
    report = check_simulator(box, DRIFT.replace("NOISE", noise), transitions=transitions)
    assert {"wrong-frequencies", "unconfirmed-randomness"} <= {finding.code for finding in report.findings}


@pytest.mark.parametrize(
    ("row", "field"),
    [((["1"], 1, [2]), "state[0]"), (([1], "1", [2]), "action"), (([1], 1, ["2"]), "next_state[0]")],
)
def test_a_number_that_is_saved_as_text_is_named_as_the_cause(box, row, field):
    source = COUNTER.replace("def reset", "def unused")
    report = check_simulator(box, source, transitions=[SimulatorTransition.of(*row, 1, False)])
    assert not report.passed
    (warning,) = [finding for finding in report.findings if finding.code == "quoted-number"]
    assert warning.message.endswith(f"for {field}")


def test_a_name_that_is_made_of_digits_gets_no_warning(box):
    source = DRIFT.replace("self.place += action + NOISE", "self.place = action")
    report = check_simulator(box, source, transitions=[SimulatorTransition.of("101", "102", "102", 0, False)])
    assert not report.findings
