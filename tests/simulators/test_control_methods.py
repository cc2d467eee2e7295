"""The methods of control, in this process, on small problems whose best actions are known."""

import random
from itertools import product
from statistics import fmean, pvariance

import numpy as np
import pytest
from gymnasium import spaces

from worldgen.guest.control.actions import ActionSpace
from worldgen.guest.control.choice import Decider
from worldgen.guest.control.model import Model
from worldgen.guest.control.survey import Problem
from worldgen.guest.spaces import describe_space, holds


class Toy:
    """`rule(state, action, rng)` is the whole of a step."""

    def __init__(self, rule):
        self.rule = rule
        self.reset(0)

    def reset(self, seed):
        self.rng = np.random.default_rng(seed)

    def set_state(self, state):
        self.state = state

    def step(self, action):
        return self.rule(self.state, action, self.rng)


def posed(rule, space, start, horizon=10, discount=1.0, toy=Toy, **options):
    environment = toy(rule)
    model = Model(environment, environment.reset, start, space and space.sample())
    return Problem(model, space and ActionSpace(describe_space(space)), [start], horizon, discount, **options)


def shop(state, action, rng):
    """An order arrives a day later. The season has six days."""
    stock, day = state["stock"], state["day"]
    sold = min(stock, int(rng.integers(4)))
    after = {"stock": min(6, stock - sold + action), "day": day + 1}
    return after, 5.0 * sold - 2 * action, day == 5


SHOP = {"stock": 0, "day": 0}


@pytest.mark.parametrize(
    "space",
    [
        spaces.Discrete(300, start=-5),
        spaces.MultiDiscrete([[3, 40], [2, 2]]),
        spaces.MultiBinary([2, 5]),
        spaces.Box(-3, 50, (2,), int),
        spaces.Box(0, 1, ()),
        spaces.Dict(
            {
                "price": spaces.Box(1, 2, (2,)),
                "both": spaces.Tuple([spaces.Discrete(2), spaces.MultiBinary(2)]),
            }
        ),
    ],
    ids=str,
)
def test_every_action_that_is_drawn_or_tried_is_in_its_space(space):
    ours, chooser, tried = ActionSpace(describe_space(space)), np.random.default_rng(0), []
    ours.climb(lambda actions: tried.extend(actions) or chooser.random(len(actions)))
    assert 2 < len(tried) <= ours.most_tried
    assert all(holds(space, action) for action in [*tried, *(ours.sample(chooser) for _ in range(50))])


@pytest.mark.parametrize("seed", range(5))
def test_dynamic_programming_finds_the_values_of_a_random_decision_process(seed):
    chooser = np.random.default_rng(seed)
    moves, rewards = chooser.dirichlet([0.5] * 4, (4, 3)), chooser.normal(size=(4, 3))
    ladders, exact = moves.cumsum(axis=2), np.zeros(4)
    for _ in range(6):
        exact = (worths := rewards + 0.9 * moves @ exact).max(axis=1)

    def rule(state, action, rng):
        return int(ladders[state, action].searchsorted(rng.random())), rewards[state, action], False

    decider = Decider(posed(rule, spaces.Discrete(3), 0, horizon=6, discount=0.9), 200)
    assert decider.method == "dynamic programming"
    assert np.allclose(
        [[value for _, value in decider.values(at, None)] for at in range(4)], worths, atol=0.15
    )


@pytest.mark.parametrize("whole_states", [False, True])
def test_the_first_few_scenarios_stand_for_all_and_repeat(whole_states):
    def demand(state, _, rng):
        return state, float(rng.poisson(3)), False

    problem = posed(demand, spaces.Discrete(2), 0, whole_states=whole_states)
    drawn, again = (
        [problem.model.sample(problem.starts[0], action, [one])[0] for one in problem.luck.scenarios[:24]]
        for action in (0, 1)
    )
    assert drawn == again
    assert (fmean(drawn), pvariance(drawn)) == (pytest.approx(3, abs=0.12), pytest.approx(3, abs=0.6))


class DrawsInReset(Toy):
    def reset(self, seed):
        self.rng = random.Random(seed).random()


class HidesItsGenerator(Toy):
    def reset(self, seed):
        self.rng = [random.Random(seed)]


@pytest.mark.parametrize(
    ("toy", "draw"),
    [
        (Toy, lambda rng: rng.random()),
        (DrawsInReset, float),
        (HidesItsGenerator, lambda rng: rng[0].random()),
    ],
)
def test_every_action_meets_the_same_luck(toy, draw):
    problem = posed(
        lambda state, action, rng: (state, 1000 * draw(rng) + action, False), spaces.Discrete(2), 0, toy=toy
    )
    worse, better = problem.outcomes(problem.starts[0], [0, 1], problem.luck.scenarios[:20])
    assert better.reward - worse.reward == pytest.approx(1)
    assert worse.reward == pytest.approx(500, abs=30)


def test_a_count_of_days_is_set_aside_and_still_ends_the_season():
    decider = Decider(posed(shop, spaces.Discrete(4), SHOP, horizon=100), 100)
    assert "only 7 states" in decider.reason
    assert [decider.act({"stock": 0, "day": day}) for day in (0, 4, 5)] == [3, 2, 0]
    assert decider.act(SHOP, steps_left=1) == 0


def test_what_the_last_day_pays_counts():
    def with_salvage(state, action, rng):
        after, reward, done = shop(state, action, rng)
        return after, reward + 3 * after["stock"] * done, done

    decider = Decider(posed(with_salvage, spaces.Discrete(4), SHOP, horizon=100), 100)
    assert ("only 7 states" in decider.reason, decider.act({"stock": 0, "day": 5})) == (True, 3)


def test_a_day_that_matters_is_kept():
    def with_a_sale(state, action, rng):
        after, reward, done = shop(state, action, rng)
        return after, reward - 20 * action * (state["day"] == 2), done

    decider = Decider(posed(with_a_sale, spaces.Discrete(4), SHOP, horizon=100), 100)
    assert [decider.act({"stock": 0, "day": day}) for day in (1, 2)] == [3, 0]


@pytest.mark.parametrize(("discount", "action"), [(1.0, 1), (0.5, 0)])
def test_a_discount_makes_it_impatient(discount, action):
    def rule(state, action, _):
        return state + 1, [1.0, 3.0 * (state == 3)][action], action == 0 or state == 3

    assert Decider(posed(rule, spaces.Discrete(2), 0, discount=discount), 100).act(0) == action


def test_chance_is_found_where_random_play_never_comes():
    def rule(state, action, rng):
        if state < 25:
            return (state + 1) * action, 0.0, False
        return 0, (10.0 if rng.random() < 0.5 else -30.0) * action + 1 - action, True

    decider = Decider(posed(rule, spaces.Discrete(2), 0, horizon=40), 400)
    assert dict(decider.values(25, None)) == pytest.approx({0: 1, 1: -10}, abs=2)


def test_a_state_that_the_sample_never_reached_is_solved_when_it_comes():
    def rule(state, action, _):
        row, column = state
        return [row, column + action], 1.0 * (column == row), column == row

    assert Decider(posed(rule, spaces.Discrete(2), [2, 0]), 100).act([7, 0], steps_left=8) == 1


def test_only_legal_actions_are_tried():
    class Budgeted(Toy):
        def legal_actions(self):
            return [name for name, price in PRICES.items() if price <= self.state]

    def buy(cash, name, _):
        assert PRICES[name] <= cash
        return cash - PRICES[name], {"pen": 4.0, "book": 7.0}[name], False

    decider = Decider(posed(buy, None, 6, toy=Budgeted), 100)
    assert (decider.act(6), decider.act(5)) == ("pen", "book")


PRICES = {"pen": 3, "book": 5}


def tank(level, action, rng):
    """What is pumped today is sold tomorrow, so a short-sighted search pumps nothing."""
    sold = min(level[0], rng.uniform(0, 4))
    pumped = float(np.sum(action))
    return [level[0] - sold + level[1], pumped], 5 * sold - pumped - 0.4 * level[0], False


@pytest.mark.parametrize("space", [spaces.Discrete(9), spaces.Box(0, 8, (1,))], ids=str)
def test_a_fitted_value_sees_a_payoff_that_is_late_and_noisy(space):
    decider = Decider(posed(tank, space, [0.0, 0.0], horizon=12), 400)
    assert decider.method == "expectimax search with a fitted value"
    empty, full, late = (
        np.sum(decider.act(*now)) for now in [([0.0, 0.0], 12), ([9.0, 3.0], 12), ([0.0, 0.0], 2)]
    )
    assert (empty >= 2.5, full < 1, late) == (True, True, 0)
    before = decider.problem.model.steps
    decider.act([1.0, 1.0], 9)
    assert 200 < decider.problem.model.steps - before <= 400


def test_the_cross_entropy_method_takes_whole_numbers_and_reals_together():
    space = spaces.Dict({"gear": spaces.Discrete(50), "push": spaces.Box(-1, 1, (1,))})

    def rule(state, action, _):
        return state, -abs(action["gear"] - 40) / 25 - abs(action["push"][0] + 0.5), False

    decider = Decider(posed(rule, space, 0, horizon=1), 4000)
    action = decider.act(0)
    assert decider.method == "the cross-entropy method"
    assert (action["gear"], *action["push"]) == (pytest.approx(40, abs=2), pytest.approx(-0.5, abs=0.1))


def test_an_episode_does_not_depend_on_the_one_before():
    decider = Decider(
        posed(lambda x, push, _: (x + float(push[0]), -(x**2), False), spaces.Box(-1, 1, (1,)), 3.0), 300
    )
    actions = []
    for _, state in product(range(2), (3.0, 1.0, 0.2)):
        if state == 3:
            decider.begin()
        actions.append(decider.act(state))
    assert actions[:3] == actions[3:]
