"""Noisy and rounded records: near misses, the tolerance, and what the mutation trial makes of it."""

import math
import random
import re

import pytest

from small_simulators import measured, records, simulator
from worldgen.checks.simulator import check_simulator, simulator_evidence
from worldgen.world.transitions import split_transitions

RIGHT = simulator("", "3 * x + 0.5 * a, 0.0, x > 1")
EXACT = records(lambda x, a, _: (3 * x + 0.5 * a, 0, x > 1), 400)
ROUNDED = measured(EXACT, lambda x: round(x, 1))


def test_a_near_miss_is_reported_with_its_size_and_the_tolerance_that_accepts_it(box):
    findings = check_simulator(box, RIGHT, transitions=ROUNDED).faults
    assert {(item.code, item.message[:10]) for item in findings} == {("wrong-prediction", "near miss:")}
    assert "typically off by 0.1" in findings[-1].message
    tolerance = float(re.search(r"--tolerance ([\d.]+)", findings[0].hint)[1])
    assert tolerance == 0.05  # half of the last digit
    assert check_simulator(box, RIGHT, transitions=ROUNDED, tolerance=tolerance).passed
    assert not check_simulator(box, RIGHT, transitions=ROUNDED, tolerance=0.02).passed


@pytest.mark.parametrize(
    "change", [("+ 0.5", "- 0.5"), ("x > 1", "x > 1.5"), ("0.0", "1.0"), ("3 *", "[x], 3 *")]
)
def test_a_wrong_rule_is_no_near_miss_and_fails_with_the_tolerance(box, change):
    source = RIGHT.replace(*change).replace("[x], 3 * x + 0.5 * a", "[x]")
    for tolerance in (None, 0.05):
        findings = check_simulator(box, source, transitions=ROUNDED, tolerance=tolerance).faults
        assert "wrong-prediction" in [item.code for item in findings]
        assert not [item for item in findings if "near miss" in item.message]


def test_a_large_miss_on_small_numbers_is_not_near(box):
    tiny = records(lambda x, a, _: (x + 0.001 * a, 0, False), state=lambda chooser: chooser.uniform(0, 0.002))
    (finding,) = check_simulator(box, simulator("", "x, 0.0, False"), transitions=tiny).faults
    assert "near miss" not in finding.message


def test_noise_may_cross_a_wrap_and_leave_the_space(box, reference, recorded):
    chooser = random.Random(0)

    def noisy(state):
        return [x + chooser.uniform(-0.01, 0.01) for x in state]

    assert check_simulator(
        box, reference("pendulum"), transitions=measured(recorded("Pendulum", 200), noisy), tolerance=0.01
    ).passed
    angles = records(
        lambda x, a, _: (x + 0.1 * a, 0, False), state=lambda chooser: chooser.gauss(math.pi, 0.1)
    )
    wrapped = measured(angles, lambda x: math.remainder(x + chooser.uniform(-0.02, 0.02), math.tau))
    source = simulator("", "math.remainder(x + 0.1 * a, math.tau), 0.0, False")
    assert check_simulator(box, source, transitions=wrapped, tolerance=0.01).passed


def test_a_random_simulator_is_held_to_rounded_rewards(box):
    source = simulator("", "x, random.choice((10 / 3, 20 / 3)), False")
    transitions = records(
        lambda x, a, chooser: (x, chooser.choice((3.33, 6.67)), False),
        state=lambda chooser: chooser.randrange(2),
    )
    (finding,) = check_simulator(box, source, transitions=transitions).faults
    assert finding.message.startswith("near miss: reward")
    assert finding.message.endswith("typically off by 0.0033")
    assert check_simulator(box, source, transitions=transitions, tolerance=0.001).passed
    biased = source.replace("(10 / 3,", "(10 / 3, 10 / 3, 10 / 3, 10 / 3,")
    faults = check_simulator(box, biased, transitions=transitions, tolerance=0.001).faults
    assert [item.code for item in faults] == ["wrong-frequencies"]


def test_held_out_records_catch_only_the_mutants_that_the_tolerance_would_refuse(box):
    source = simulator(
        "KEEP = 0.9  # fit: 0 to 2\nPUSH = 0.04  # fit: 0 to 1", "KEEP * x + PUSH * a, 0.0, False"
    )
    exact = records(lambda x, a, _: (0.9 * x + 0.04 * a, 0, False))

    def survivors(transitions, tolerance):
        shown, held_out = split_transitions(transitions)
        evidence = simulator_evidence(box, source, transitions=shown, held_out=held_out, tolerance=tolerance)
        return sorted(re.search("`.*`", gap.text)[0] for gap in evidence.gaps)

    assert survivors(exact, None) == []
    rounded = measured(exact, lambda x: round(x, 2))
    assert check_simulator(box, source.replace("0.04", "0.05"), transitions=rounded, tolerance=0.01).passed
    assert survivors(rounded, 0.01) == ["`0.04` becomes `0.032`", "`0.04` becomes `0.05`"]
