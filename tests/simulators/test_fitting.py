"""The optimisers, on small simulators whose true constants are known."""

import math
import random

import numpy as np
import pytest

from small_simulators import measured, records, simulator
from worldgen.checks.simulator import check_simulator
from worldgen.checks.simulator.declarations import declared_parameters
from worldgen.fitting import fit_parameters
from worldgen.world.transitions import split_transitions
from worldgen_sandbox import CodeFailed

LINEAR = simulator(
    "KEEP = 0.5  # fit: 0 to 2\nPUSH = 1  # fit: 0.01 to 10", "KEEP * x + PUSH * a, 0.0, False"
)


def fitted(box, source, transitions):
    _, fit = fit_parameters(box, source, *split_transitions(transitions))
    return {item.name: item for item in fit.parameters}


def values(found):
    return {name: item.value for name, item in found.items()}


def unsettled(found):
    return {name: item.unsettled for name, item in found.items() if item.unsettled}


def test_only_the_numbers_are_rewritten_and_derived_constants_follow(box):
    declarations = "# größe\nθ: float = -1.0  # per second; fit: -5 to 5\nHALF = θ / 2"
    source = simulator(declarations, "x + HALF * a, 0.0, False")
    shown, held_out = split_transitions(records(lambda x, a, _: (x + 1.25 * a, 0, False)))
    text, fit = fit_parameters(box, source, shown, held_out)
    assert text == source.replace("-1.0", "2.5")
    assert (fit.method, fit.transitions, fit.held_out) == ("least squares", len(shown), len(held_out))
    assert fit.held_out_error["next_state"] < 1e-9 < 1 < fit.error_before["next_state"]


def test_held_out_transitions_do_not_move_the_values(box):
    shown, held_out = split_transitions(records(lambda x, a, _: (0.9 * x + 0.3 * a, 0, False)))
    _, fit = fit_parameters(box, LINEAR, shown, measured(held_out, lambda x: x + 10))
    assert [item.value for item in fit.parameters] == pytest.approx([0.9, 0.3])
    assert fit.held_out_error["next_state"] == pytest.approx(1)


def test_the_program_cannot_keep_the_outcomes_that_it_was_fitted_to(box):
    fitted(box, LINEAR + "\nopen('kept', 'w').close()\n", records(lambda x, a, _: (x, 0, False), 10))
    assert not box.call("os.path:exists", "kept")


CASES = {
    "an integer that another parameter makes up for": (
        "POWER = 1  # fit: 1 to 6, integer\nSCALE = 1.0  # fit: 0.01 to 10",
        "SCALE * abs(x) ** POWER, 0.0, False",
        lambda x, a, _: (0.3 * abs(x) ** 4, 0, False),
        {"POWER": 4, "SCALE": 0.3},
    ),
    "an angle that wraps": (
        "TURN = 0.2  # fit: 0 to 3",
        "math.remainder(x * math.pi / 2 + TURN * a, math.tau), 0.0, False",
        lambda x, a, _: (math.remainder(x * math.pi / 2 + 2.6 * a, math.tau), 0, False),
        {"TURN": 2.6},
    ),
    "a limit that the first guess never reaches": (
        "LIMIT = 50.0  # fit: 0.1 to 100\nPUSH = 1.0  # fit: 0.1 to 10",
        "max(-LIMIT, min(x + PUSH * a, LIMIT)), 0.0, False",
        lambda x, a, _: (max(-1.7, min(x + 0.4 * a, 1.7)), 0, False),
        {"LIMIT": 1.7, "PUSH": 0.4},
    ),
    "a frequency, with many local minima": (
        "RATE = 1.0  # fit: 0.5 to 30",
        "math.sin(RATE * x), 0.0, False",
        lambda x, a, _: (math.sin(17.3 * x), 0, False),
        {"RATE": 17.3},
    ),
    "an exception at the first guess": (
        "ROOM = 0.5  # fit: 0 to 10",
        "math.sqrt(ROOM - 2 + x * x), 0.0, False",
        lambda x, a, _: (math.sqrt(0.01 + x * x), 0, False),
        {"ROOM": 2.01},
    ),
    "NaN for most values, and a module that does not load": (
        "RATE = 0  # fit: 0 to 10\nSLOW = 1 / RATE",
        "x * SLOW if RATE < 1 else math.nan, 0.0, False",
        lambda x, a, _: (x / 0.8, 0, False),
        {"RATE": 0.8},
    ),
    "a result that the simulator rounds": (
        "KEEP = 0.5  # fit: 0 to 2",
        "round(KEEP * x * 1000), 0.0, False",
        lambda x, a, _: (round(1.234 * x * 1000), 0, False),
        {"KEEP": 1.234},
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_it_copes_with(box, case):
    declarations, outcome, truth, expected = CASES[case]
    found = fitted(box, simulator(declarations, outcome), records(truth))
    assert (values(found), unsettled(found)) == (pytest.approx(expected, rel=1e-4), {})


def test_a_jump_in_a_nested_state_is_placed_between_its_nearest_records(box):
    outcome = (
        "{'tank': [x['tank'][0] + (GAIN if x['tank'][0] > LEVEL else 0)], 'mode': x['mode']}, 0.0, False"
    )
    source = simulator("LEVEL = 1.0  # fit: 0 to 10\nGAIN = 1.0  # fit: 0 to 5", outcome)
    transitions = records(
        lambda x, a, _: ({**x, "tank": [x["tank"][0] + 2.5 * (x["tank"][0] > 6.3)]}, 0, False),
        state=lambda chooser: {"tank": [chooser.uniform(0, 10)], "mode": chooser.choice(["on", "off"])},
    )
    found = fitted(box, source, transitions)
    levels = [item.state["tank"][0] for item in transitions if not item.held_out]
    gap = max(x for x in levels if x < 6.3), min(x for x in levels if x > 6.3)
    assert found["LEVEL"].interval == pytest.approx(gap, abs=0.01)
    assert (found["LEVEL"].value, found["GAIN"].value) == pytest.approx((sum(gap) / 2, 2.5), abs=0.01)


def test_noise_in_the_states_does_not_bias_the_fit(box):
    chooser = random.Random(1)
    exact = records(lambda x, a, _: (0.9 * x + 0.3 * a, 0, False), 1500)
    noisy = measured(exact, lambda x: x + chooser.gauss(0, 0.4))
    plain_slope = np.polyfit([item.state for item in noisy], [item.next_state for item in noisy], 1)[0]
    keep = fitted(box, LINEAR, noisy)["KEEP"]
    assert plain_slope < 0.82
    assert keep.value == pytest.approx(0.9, abs=0.04)  # three deviations


def test_a_noisy_angle_is_compared_the_short_way_round(box):
    chooser = random.Random(1)
    source = simulator("TURN = 0.5  # fit: 0 to 1", "math.remainder(x + TURN * a, math.tau), 0.0, False")
    exact = records(
        lambda x, a, _: (x + 0.1 * a, 0, False), state=lambda chooser: chooser.gauss(math.pi, 0.1)
    )
    noisy = measured(exact, lambda x: math.remainder(x + chooser.gauss(0, 0.02), math.tau))
    _, fit = fit_parameters(box, source, *split_transitions(noisy))
    assert fit.parameters[0].value == pytest.approx(0.1, rel=0.06)
    assert fit.held_out_error["next_state"] < 0.05


def test_wild_records_are_outvoted(box):
    transitions = records(lambda x, a, chooser: (0.9 * x + 0.3 * a + 50 * (chooser.random() < 0.1), 0, False))
    assert values(fitted(box, LINEAR, transitions)) == pytest.approx({"KEEP": 0.9, "PUSH": 0.3}, rel=1e-5)


@pytest.mark.parametrize("cast", ["float", "__import__('numpy').float32"])
def test_what_the_data_does_not_settle_is_named(box, cast):
    names = "FORCE", "MASS", "UNUSED", "KEEP", "PRICE"
    declarations = "\n".join(f"{name} = 1.0  # fit: 0.1 to 10" for name in names)
    source = simulator(declarations, f"{cast}(KEEP * x + FORCE / MASS * a), min(PRICE, 20) * a, False")
    transitions = records(lambda x, a, _: (float(np.float32(0.9 * x + 0.3 * a)), 12 * a, False))
    found = fitted(box, source, transitions)
    assert unsettled(found) == {
        "FORCE": "the data settles it only in combination with MASS",
        "MASS": "the data settles it only in combination with FORCE",
        "UNUSED": "it has no clear effect on these transitions",
        "PRICE": "it is at an end of its range, so the best value may lie beyond",
    }
    assert (found["FORCE"].value / found["MASS"].value, found["UNUSED"].value) == pytest.approx((0.3, 1))


def test_an_integer_that_only_counts_in_a_product_is_named(box):
    source = simulator(
        "COUNT = 2  # fit: 1 to 9, integer\nEACH = 1.0  # fit: 0.1 to 10", "x, COUNT * EACH, False"
    )
    assert unsettled(fitted(box, source, records(lambda x, a, _: (x, 6.6, False)))).keys() == {
        "COUNT",
        "EACH",
    }


def test_an_effect_that_drowns_in_noise_has_a_wide_interval(box):
    chooser = random.Random(1)
    noisy = measured(
        records(lambda x, a, _: (0.9 * x + 0.05 * a, 0, False)), lambda x: x + chooser.gauss(0, 0.1)
    )
    (reason,) = unsettled(found := fitted(box, LINEAR, noisy)).values()
    assert reason.startswith("any value from")
    assert found["PUSH"].interval[0] < 0.05 < found["PUSH"].interval[1]


def test_a_random_simulator_gets_its_mean_its_spread_and_a_chance(box):
    declarations = "DRIFT = 0.0  # fit: -2 to 2\nSPREAD = 0.1  # fit: 0.01 to 5\nRISK = 0.0  # fit: 0 to 1"
    source = simulator(declarations, "x + random.gauss(DRIFT * a, SPREAD), 0.0, random.random() < RISK")
    transitions = records(lambda x, a, chooser: (x + chooser.gauss(a, 0.5), 0, chooser.random() < 0.3), 600)
    found = fitted(box, source, transitions)
    for name, truth in {"DRIFT": 1, "SPREAD": 0.5, "RISK": 0.3}.items():
        low, high = found[name].interval
        assert abs(found[name].value - truth) < 0.75 * (high - low) < 0.3 * truth  # three deviations


def test_a_random_simulator_gets_an_integer_limit_and_names_an_idle_parameter(box):
    declarations = "SLIP = 0.5  # fit: 0 to 1\nROOM = 10  # fit: 2 to 30, integer\nIDLE = 2.0  # fit: 1 to 5"
    source = simulator(declarations, "min(ROOM, x + (-a if random.random() < SLIP else a)), 0.0, False")
    transitions = records(
        lambda x, a, chooser: (min(7, x + (-a if chooser.random() < 0.2 else a)), 0, False),
        state=lambda chooser: chooser.randrange(8),
    )
    found = fitted(box, source, transitions)
    assert (found["ROOM"].interval, found["IDLE"].value) == ((7, 7), 2)
    assert unsettled(found)["IDLE"] == "it has no clear effect on these transitions"


def test_prices_in_a_random_simulator_come_out_exactly_and_it_passes(box):
    declarations = "CHANCE = 0.2  # fit: 0 to 1\nPRICE = 1.0  # fit: 0.1 to 20\nRENT = 1.0  # fit: 0 to 5"
    source = simulator(
        declarations, "x - (sold := int(random.random() < CHANCE)), PRICE * sold - RENT * x, False"
    )

    def truth(x, a, chooser):
        sold = int(chooser.random() < 0.6)
        return x - sold, 7.5 * sold - 0.25 * x, False

    transitions = records(truth, 300, state=lambda chooser: chooser.randrange(1, 9))
    text, fit = fit_parameters(box, source, *split_transitions(transitions))
    assert [item.value for item in fit.parameters] == [pytest.approx(0.6, abs=0.07), 7.5, 0.25]
    assert fit.method == "simulated moments"
    assert check_simulator(box, text, transitions=transitions).passed


@pytest.mark.parametrize(
    ("declaration", "cause"),
    [
        ("K = 1.0  # fit: 5 to 2", "must be finite and rise"),
        ("K = 1.0  # fit: 0 to 1e999", "must be finite and rise"),
        ("K = 9.0  # fit: 0 to 2", "K is 9, which is outside its range"),
        ("K = 1.0  # fit: [0, 2]", "two plain numbers"),
        ("K = 1.0  # fit: 0 to 2*pi", "two plain numbers"),
        ("K = 1 / 3  # fit: 0 to 2", "must be a plain number, not 1 / 3"),
        ("K = 1.5  # fit: 0 to 2, integer", "whole numbers"),
        ("K, J = 1.0, 2.0  # fit: 0 to 2", "one name"),
        ("# fit: 0 to 2\nK = 1.0", "must follow an assignment"),
        ("if True:\n    K = 1.0  # fit: 0 to 2", "not indented"),
        ("K = 1.0  # fit: 0 to 2\nK = 2.0", "K is set again"),
    ],
)
def test_a_bad_declaration_is_a_finding_with_its_cause(box, declaration, cause):
    source = simulator(declaration, "x, 0.0, False")
    (finding,) = check_simulator(box, source).faults
    assert (finding.code, finding.file) == ("bad-parameter", "simulator.py")
    assert cause in finding.message
    assert "# fit" in source.split("\n")[finding.line - 1]
    assert fit_parameters(box, source, records(lambda x, a, _: (x, 0, False))) == (source, None)


def test_other_comments_and_strings_declare_nothing():
    source = "K = 4  # the shelves fit 1 to 5 boxes\nJ = 1  # fit the curve\nS = '# fit: 0 to 2'\n"
    assert declared_parameters(source) == ([], [])


def test_a_slow_simulator_is_fitted_on_less_and_says_so(box):
    slow = LINEAR + "\nquick = Environment.step\ndef step(self, a):\n"
    slow += "    for _ in range(60_000): pass\n    return quick(self, a)\nEnvironment.step = step\n"
    transitions = split_transitions(
        measured(records(lambda x, a, _: (0.9 * x + 0.3 * a, 0, False)), lambda x: round(x, 2))
    )
    _, fit = fit_parameters(box, slow, *transitions)
    assert fit.cut_short
    assert [item.value for item in fit.parameters] == pytest.approx([0.9, 0.3], rel=0.05)
    assert not fit_parameters(box, LINEAR, *transitions)[1].cut_short


def test_an_amount_that_jumps_is_not_taken_for_an_angle(box):
    source = simulator("REFILL = 11.0  # fit: 1 to 20", "x + REFILL if x < 0.6 else x * 0.7, 0.0, False")
    tank = records(
        lambda x, a, _: (x + 5.5 if x < 0.6 else x * 0.7, 0, False),
        state=lambda chooser: chooser.uniform(0.3, 3),
    )
    assert values(fitted(box, source, tank)) == pytest.approx({"REFILL": 5.5})


def test_luck_that_no_seed_reaches_is_named(box):
    source = simulator("P = 0.5  # fit: 0 to 1\nOWN = random.Random(0)", "int(OWN.random() < P), 0.0, False")
    with pytest.raises(CodeFailed, match=r"reset\(seed\)"):
        fitted(box, source, records(lambda x, a, chooser: (int(chooser.random() < 0.3), 0, False)))


@pytest.mark.parametrize(("push", "spread"), [(0.3, 0), (1.0, 0), (1.0, 0.1)])
def test_a_first_guess_is_not_traded_for_a_gain_in_round_off(box, push, spread):
    # The limit is never reached, but taking it off and adding it again changes the last digit.
    source = simulator(
        f"LIMIT = 21.7  # fit: 5 to 50\nPUSH = {push}  # fit: 0.01 to 10",
        f"LIMIT + min(x + random.gauss(PUSH * a, {spread}) - LIMIT, 0), 0.0, False",
    )
    transitions = records(lambda x, a, chooser: (x + chooser.gauss(0.3 * a, spread), 0, False))
    found = fitted(box, source, transitions)
    assert values(found) == {"LIMIT": 21.7, "PUSH": pytest.approx(0.3, abs=1e-6 + spread / 3)}
    assert list(unsettled(found)) == ["LIMIT"]
