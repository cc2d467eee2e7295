"""A random simulator must make the recorded data likely."""

import random
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from small_simulators import simulator
from worldgen.api.check import check
from worldgen.checks.simulator import check_simulator
from worldgen.world.transitions import SimulatorTransition

DATA = Path(__file__).parents[1] / "data/faults"
COINS = """
import random
class Environment:
    def set_state(self, state): pass
    def step(self, action):
        first, second = random.randrange(2), random.randrange(2)
        return [first, SECOND], 0, False
"""


def errors(report):
    return [finding.code for finding in report.faults]


@pytest.mark.parametrize("chance", ["0.007", "0.02"])
def test_an_ending_by_chance_does_not_explain_a_goal(tmp_path, chance):
    (file := tmp_path / "simulator.py").write_text(
        (DATA / "lucky/simulator.py").read_text().replace("0.007", chance)
    )
    assert errors(check(file, traces=DATA / "lucky/traces.jsonl")) == ["unlikely-data"]


def test_nor_a_threshold(box, recorded, reference):
    transitions = recorded("CartPole")[:300]
    chance = f"__import__('random').random() < {np.mean([item.done for item in transitions])}"
    source = reference("cart_pole", ("abs(position) > FARTHEST or abs(angle) > STEEPEST", chance))
    assert errors(check_simulator(box, source, held_out=transitions)) == ["unlikely-data"]


def test_a_right_random_simulator_passes(box):
    chance, state, transitions = np.random.default_rng(0), [10, 0, 0, 0], []
    for order in chance.integers(11, size=90).tolist():
        stock = min(20, state[0] + state[1])
        sold = min(stock, int(chance.poisson(3)))
        after = [stock - sold, state[2], order, state[3] + 1]
        reward = 5 * sold - 2 * order - 4 * bool(order) - 0.1 * after[0]
        transitions.append(SimulatorTransition.of(state, order, after, reward, after[3] == 30))
        state = [10, 0, 0, 0] if after[3] == 30 else after
    assert check_simulator(box, (DATA / "inventory/simulator.py").read_text(), transitions=transitions).passed


@pytest.mark.parametrize(("value", "found"), [(15, []), (-1, ["wrong-prediction"])])
def test_one_outcome_may_be_very_rare(box, value, found):
    source = COINS.replace("[first, SECOND]", "random.getrandbits(15).bit_count()")  # 15 once in 32,768
    chance = random.Random(0)
    values = [value, *(chance.getrandbits(15).bit_count() for _ in range(300))]
    transitions = [SimulatorTransition.of(0, 0, item, 0, False) for item in values]
    assert errors(check_simulator(box, source, transitions=transitions)) == found


@pytest.mark.parametrize(("second", "found"), [("first", []), ("second", ["wrong-frequencies"])])
def test_fields_that_go_together_must_do_so_in_the_simulator(box, second, found):
    tosses = random.Random(0).choices((0, 1), k=100)
    transitions = [SimulatorTransition.of([0, 0], 0, [toss, toss], 0, False) for toss in tosses]
    assert errors(check_simulator(box, COINS.replace("SECOND", second), transitions=transitions)) == found


def test_a_wrong_certain_field_is_found_beyond_the_transitions_that_get_many_draws(box, monkeypatch):
    monkeypatch.setattr(import_module("worldgen.checks.simulator.fit"), "_RANDOM_CASES", 20)
    source, chooser = simulator("", "x + 1, random.random(), False"), random.Random(0)
    right = [SimulatorTransition.of(x, 0, x + 1, chooser.random(), False) for x in range(100)]
    assert "60 transitions" in check_simulator(box, source, transitions=right).not_checked[0]
    wrong = [*right, SimulatorTransition.of(100, 0, -5, 0.5, False)]
    assert "next_state differs" in check_simulator(box, source, transitions=wrong).faults[0].message
