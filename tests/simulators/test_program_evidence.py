"""Mutation testing of simulators and text games."""

import re
from pathlib import Path

import pytest

from worldgen.api.check import check
from worldgen.api.check_programs import program_file_evidence
from worldgen.checks.game import game_evidence
from worldgen.checks.mutation import evidence as mutation_evidence
from worldgen.checks.mutation.mutants import list_mutants
from worldgen.checks.simulator import check_simulator, simulator_evidence
from worldgen.checks.verdict import rate
from worldgen.generate.kinds.game import GameKind
from worldgen.generate.kinds.simulator import SimulatorKind
from worldgen.world.folder import shipped_world
from worldgen.world.transitions import SimulatorTransition, split_transitions

REPLAYS = Path(__file__).parents[1] / "replays"
TANK = """
from gymnasium import spaces
class Environment:
    action_space = spaces.Discrete(2)
    def reset(self, seed):
        self.level = 0
        return 0
    def set_state(self, state):
        self.level = state
    def step(self, action):
        self.level += action
        return self.level, REWARD, self.level == 60
    def render(self):
        return "#" * (self.level // 2)
"""
PLAIN = TANK.replace("REWARD", "-self.level")
FILLING = [SimulatorTransition.of(n, a, n + a, -n - a, n + a == 60) for n in range(60) for a in (0, 1)]
HEADER = """import pytest
from simulator import Environment
def step(state, action):
    env = Environment()
    env.set_state(state)
    return env.step(action)
"""
START = "def test_start(): assert Environment().reset(0) == 0\n"
STEPS = "def test_steps(): assert (step(3, 1)[::2], step(59, 1)[2]) == ((4, False), True)\n"
GOOD = HEADER + START + STEPS + "def test_cost(): assert step(3, 1)[1] == -4\n"
DOOR = """
class TextGame:
    def __init__(self, randomSeed):
        self.observationStr, self.score, self.gameOver, self.gameWon, self.key = "", 0, False, False, False
    def getTaskDescription(self): return "Get out."
    def calculateScore(self): pass
    def generatePossibleActions(self): return {"take key": 0, "open door": 0}
    def step(self, command):
        if command == "take key":
            self.key = True
        if command == "open door" and self.key:
            self.gameOver = self.gameWon = True
        return "Well done." if self.gameWon else "Go on.", self.score, 0, self.gameOver, self.gameWon
"""


def texts(evidence):
    return "\n".join(gap.text for gap in evidence.gaps)


@pytest.mark.parametrize("name", ["cliff_walking", "tea"])
def test_a_shipped_world_is_verified(name):
    world = shipped_world(name)
    evidence = program_file_evidence(world.kind, world.path_of(world.kind), world, None, None)
    rating, reason = rate(check(world.folder), evidence)
    assert (rating, evidence.caught > 50) == ("verified", True)
    assert ("were not tried" in reason) == (evidence.untried > 0)


@pytest.mark.parametrize("source", [PLAIN, "\ufeff# é\n" + PLAIN.replace("\n", "\r\n")])
def test_good_tests_leave_no_gap(box, source):
    evidence = SimulatorKind(box).evidence(source, {"test_good": GOOD})
    assert (list(evidence.gaps), evidence.caught > 5, evidence.untried) == ([], True, 0)


def test_a_survivor_is_told_to_the_owner_and_asked_of_the_tester(box):
    (gap,) = simulator_evidence(box, PLAIN, tests={"test_most": HEADER + START + STEPS}).gaps
    assert gap.text == "no test notices if, in line 12 of simulator.py, `-self.level` becomes `self.level`"
    assert gap.question == "After set_state(0) and step(1), what is reward?"


def test_a_rule_that_play_does_not_reach_is_not_harmless(box):
    source = TANK.replace("REWARD", "9 if self.level > 70_000 else 0").replace("== 60", "< 0")
    evidence = simulator_evidence(box, source)
    (gap,) = [gap for gap in evidence.gaps if "`9` becomes `10`" in gap.text]
    assert int(re.search(r"set_state\((\d+)", gap.question)[1]) >= 70_000


def test_without_states_to_probe_nothing_is_harmless(box):
    evidence = simulator_evidence(
        box, PLAIN.replace("action_space", "moves"), tests={"test_a": HEADER + STEPS}
    )
    assert "`-self.level` becomes `self.level`; play never reached that line" in texts(evidence)


def test_shown_transitions_catch_nothing_and_held_out_ones_do(box):
    tests = {"test_most": HEADER + START + STEPS}
    assert simulator_evidence(box, PLAIN, transitions=FILLING, tests=tests).survived == 1
    assert not SimulatorKind(box, FILLING).evidence(PLAIN, tests).gaps


def test_a_table_of_the_transitions_is_not_verified(box):
    rows = {(item.state, item.action): item.outcome for item in FILLING}
    source = PLAIN.replace(
        "return self.level, -self.level, self.level == 60", "return ROWS[self.level - action, action]"
    )
    source += f"ROWS = {rows}"
    shown, held_out = split_transitions(FILLING)
    evidence = simulator_evidence(box, source, transitions=shown, held_out=held_out)
    report = check_simulator(box, source, transitions=FILLING)
    assert (report.faults, rate(report, evidence)[0]) == ([], "unverified")
    assert not any(f"set_state({item.state}) and step({item.action})" in str(evidence) for item in held_out)


def test_a_random_simulator_differs_only_by_its_frequencies(box):
    source = "import random\n" + TANK.replace(
        "REWARD", "(random.random() < 0.5) - 9 * (random.random() < 0.004)"
    )
    found = texts(simulator_evidence(box, source, tests={"test_most": HEADER + START + STEPS}))
    assert "`0.5` becomes `0.625`" in found
    assert "`9` becomes `10`" in found
    assert ">= 0.5" not in found


def test_a_mutant_that_hangs_does_not_stop_the_others(box):
    source = PLAIN.replace(
        "self.level += action", "while action:\n            self.level, action = self.level + 1, None"
    )
    assert not simulator_evidence(box, source, tests={"test_good": GOOD}).gaps


@pytest.mark.parametrize(
    "test",
    [
        "@pytest.mark.skip\ndef test_cost(): assert step(3, 1)[1] == -4",
        "@pytest.mark.xfail\ndef test_cost(): assert step(3, 1)[1] == -4",
        "def test_cost(): assert step(3, 1)[1] == -4; pytest.skip()",
        "def test_cost(): 1 / (step(3, 1)[1] - 4)",
    ],
)
def test_an_idle_test_earns_nothing(box, test):
    evidence = simulator_evidence(box, PLAIN, tests={"test_all": HEADER + START + STEPS + test})
    assert evidence.survived == 1
    assert evidence.gaps[0].text.startswith("a test earns nothing: tests/test_all.py::test_cost")


def test_a_test_that_reads_the_source_catches_nothing(box):
    test = f"def test_it(): assert open('simulator.py').read() == {PLAIN!r}"
    assert simulator_evidence(box, PLAIN, tests={"test_source": test}).caught == 0


def test_a_test_that_passes_only_once_catches_nothing(box):
    test = "import os\ndef test_it():\n    assert not os.path.exists('once')\n    open('once', 'w').close()"
    evidence = simulator_evidence(box, PLAIN, tests={"test_once": test})
    assert (evidence.caught, "behaves differently each time" in texts(evidence)) == (0, True)


@pytest.mark.parametrize("source", ["", "def (", "\0", "import os; os._exit(0)"])
def test_a_program_that_does_not_load_has_a_gap(box, source):
    for evidence in (simulator_evidence(box, source, held_out=FILLING), game_evidence(box, source)):
        assert (evidence.caught, "could be tried" in texts(evidence)) == (0, True)


def test_a_game_is_asked_about_its_rules_and_not_its_wording(box):
    evidence = GameKind(box, "").evidence(DOOR, {})
    (gap,) = [gap for gap in evidence.gaps if gap.text.endswith("becomes `command == 'open door'`")]
    assert gap.question == 'With randomSeed=0, after the commands ["open door"]: is the game won?'
    assert "`self.gameWon` becomes" not in texts(evidence)
    assert evidence.harmless >= 2


def test_a_rule_about_a_distractor_is_found(box):
    source = (REPLAYS / "lighthouse/game.py").read_text()
    line = source.split("\n").index("        if match.is_damp:") + 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            mutation_evidence,
            "list_mutants",
            lambda *given: [item for item in list_mutants(*given) if item.line == line],
        )
        assert "`match.is_damp` becomes `False`" in texts(game_evidence(box, source))


def test_the_legal_actions_and_the_horizon_are_rules_too(box):
    source = PLAIN.replace(
        "action_space = spaces.Discrete(2)",
        "horizon = 70\n    def legal_actions(self):\n        return [0, 1] if self.level < 30 else [1]",
    )
    questions = [gap.question for gap in SimulatorKind(box).evidence(source, {"test_good": GOOD}).gaps]
    assert "What is the environment's horizon?" in questions
    assert any("which actions does legal_actions list" in question for question in questions)
