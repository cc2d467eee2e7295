"""Simulators as people write them, on which a search could go wrong in silence."""

import pytest

import worldgen

TEMPLATE = """
import random
class Environment:
    horizon = {horizon}
    def reset(self, seed=None):
        self.steps, self.s = 0, {first}
        return self.s
    def set_state(self, state):
        self.s = state
    def legal_actions(self):
        s = self.s
        return {actions}
    def step(self, a):
        s, self.steps = self.s, self.steps + 1
        self.s, reward, done = {outcome}
        return self.s, reward, done
"""
CASES = {
    "what is legal depends on the day": (
        (14, "[0, 0]", "[0, 1] if s[0] % 7 == 0 else [0]", "[s[0] + 1, a], a, s[0] == 13"),
        [([3, 0], None, 0), ([7, 0], None, 1)],
    ),
    "the first day varies": (
        (
            10,
            "[random.choice([0, 200])]",
            "['ice', 'soup']",
            "[s[0] + 1], float((a == 'ice') == (s[0] > 180)), False",
        ),
        [([0], 10, "soup"), ([200], 10, "ice")],
    ),
    "a state at the edge of those that an episode reaches": (
        (10, "0", "[-1, 0, 1]", "s + a, -abs(s + a), False"),
        [(state, None, -1) for state in (4, 8, 9, 30)],
    ),
    "actions are tuples": (
        (
            5,
            "0",
            "[('a', 1), ('b', 2)] if s else ['wait']",
            "1, {'wait': 0, ('a', 1): 1, ('b', 2): 2}[a], False",
        ),
        [(1, None, ["b", 2])],
    ),
    "a list of lists starts empty": (
        (3, "[]", "[0, 1]", "[job + [] for job in s] + [[0]] * a, a, False"),
        [([[0]], 2, 1)],
    ),
    "a loop pays only while steps are left": (
        (20, "0.0", "range(4)", "[s, s, s * 0.9 + 0.37, s * 0.93 - 0.41][a], 50 if a == 1 else 1, a == 1"),
        [(0.0, 1, 1)],
    ),
}


def controller(folder, horizon, first, actions, outcome):
    (folder / "simulator.py").write_text(TEMPLATE.format(**locals()))
    return worldgen.load_controller(folder, budget=40)


@pytest.mark.parametrize("name", CASES)
def test_the_best_action_is_found(tmp_path, name):
    parts, decisions = CASES[name]
    with controller(tmp_path, *parts) as found:
        assert [found.act(state, left) for state, left, _ in decisions] == [best for *_, best in decisions]


@pytest.mark.parametrize("reward", ["a", "a * random.random()"])
def test_a_count_of_steps_beside_the_state_is_refused(tmp_path, reward):
    with pytest.raises(worldgen.InputError, match="depends on the steps before it"):
        controller(tmp_path, 20, "0", "[0, 1]", f"a, {reward}, self.steps >= 12")
