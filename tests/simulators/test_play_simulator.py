"""`play simulator` and `load_controller`, through the sandbox."""

import json
from pathlib import Path

import pytest

import worldgen
from scripted_server import ScriptedServer
from worldgen.cli import main
from worldgen.runs import open_run
from worldgen.runs.events import Episode

INVENTORY = Path(__file__).parents[1] / "data" / "faults" / "inventory"
STALL = '''
import numpy as np

class Environment:
    """The state is the stock. An order arrives overnight."""
    horizon = 8

    def reset(self, seed=None):
        self.rng, self.stock, self.seed = np.random.default_rng(seed), 0, seed
        return 0

    def set_state(self, state):
        self.stock = state

    def legal_actions(self):
        return range(5 - self.stock)

    def step(self, action):
        sold = min(self.stock, int(self.rng.integers(4)))
        self.stock += action - sold
        reward = 5.0 * sold - 2 * action
        return self.stock, reward, False
'''
STEP = "        return self.stock, reward, False"


@pytest.fixture
def stall(tmp_path):
    def flags(*edits):
        source = STALL
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / "simulator.py").write_text(source)
        return [
            "play",
            "simulator",
            "--world",
            str(tmp_path),
            "--sandbox",
            "local",
            "--budget",
            "20",
            "--out",
        ]

    return flags


def episodes(run):
    return list(open_run(run).events(Episode))


def test_the_inventory_is_run_near_its_optimum(tmp_path, command):
    _, result = command(
        "play", "simulator", "--world", INVENTORY, "--budget", 1600, "--limit", 30, "--out", tmp_path / "run"
    )
    assert (result["method"], result["can_win"], result["lost"]) == ("dynamic programming", False, {})
    assert result["mean_return"] == pytest.approx(224.6, abs=2 * result["margin"])
    assert result["margin"] < 15 and result["random_return"] < 50


def test_a_run_resumes_uses_workers_exports_and_reports(stall, tmp_path, command, capsys):
    _, whole = command(*stall(), tmp_path / "whole")
    command(*stall(), tmp_path / "parts", "--limit", 2)
    _, parts = command(*stall(), tmp_path / "parts", "--workers", 2)
    assert (parts["returns"], parts["random_return"]) == (whole["returns"], whole["random_return"])
    assert len(set(whole["returns"])) > 5
    assert worldgen.export_runs(tmp_path / "whole", tmp_path / "rows.jsonl").rows == 20
    assert main([*stall(), str(tmp_path / "whole")]) == 0
    assert main(["report", str(tmp_path / "whole"), "--out", str(tmp_path / "page.html")]) == 0
    said, page = capsys.readouterr().out, (tmp_path / "page.html").read_text()
    assert "±" in said and "chose dynamic programming, since only 5 states" in said and "won" not in said
    assert "The usual action, by <code>state</code>" in page and "random actions" in page
    assert "Won" not in page and "Why " not in page


def test_the_planner_never_has_the_draws_of_an_episode(tmp_path, stall, command):
    guessing = "        return 0, float(action == self.rng.integers(5)), False"
    _, result = command(*stall((STEP, guessing)), tmp_path / "run", "--limit", 40)
    assert result["mean_return"] == pytest.approx(8 / 5, abs=0.6)


def test_the_return_is_discounted_and_the_flags_beat_the_simulator(stall, tmp_path, command):
    paying = (STEP, "        return 0, 1.0, False"), ("horizon = 8", "horizon, discount = 3, 0.5")
    _, own = command(*stall(*paying), tmp_path / "own", "--limit", 1)
    _, given = command(*stall(*paying), tmp_path / "given", "--limit", 1, "--steps", 2, "--discount", 0.1)
    assert (own["mean_return"], own["random_return"], given["mean_return"]) == (1.75, 1.75, 1.1)


@pytest.mark.parametrize(
    ("fault", "code"),
    [
        ("1 / 0", "code-exception"),
        ("reward = float('nan')", "not-finite"),
        ("self.stock = float('inf')", "not-finite"),
        ("while True: pass", "code-timeout"),
    ],
)
def test_a_fault_in_a_search_is_a_finding_with_the_state_and_action(stall, tmp_path, command, fault, code):
    in_the_search = "self.seed > 1000 and self.stock - action + sold == 1 and action == 2"
    faulty = f"        if {in_the_search}:\n            {fault}\n{STEP}"
    exit_code, result = command(*stall((STEP, faulty)), tmp_path / "run")
    (finding,) = result["findings"]
    assert (exit_code, finding["code"]) == (2, code)
    assert "from the state 1 with the action 2" in finding["message"]


def test_the_finished_episodes_are_kept_after_a_fault(stall, tmp_path, capsys):
    assert main([*stall((STEP, f"        assert self.seed != 2\n{STEP}")), str(tmp_path / "run")]) == 2
    assert "The 2 finished games are in" in capsys.readouterr().err
    assert len(episodes(tmp_path / "run")) == 2


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("def reset", "def start", "add `reset(seed)`"),
        ("def legal_actions", "def options", "add action_space or legal_actions()"),
        ("range(5 - self.stock)", "[]", "lists nothing in the first state"),
        ("horizon = 8", "horizon = 'long'", "horizon must be a whole number"),
        ("horizon = 8", "discount = 95", "discount must be above 0 and at most 1"),
    ],
)
def test_what_a_simulator_lacks_is_named(stall, tmp_path, command, old, new, message):
    code, result = command(*stall((old, new)), tmp_path / "run")
    assert (code, message in result["error"], (tmp_path / "run").exists()) == (2, True, False)


def test_values_guide_a_model_that_never_orders(stall, tmp_path, command, monkeypatch):
    results = {}
    with ScriptedServer("Action: 0") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for policy in ("llm", "guarded", "mpc"):
            results[policy] = command(*stall(), tmp_path / policy, "--policy", policy, "--limit", 3)[1]
    assert results["llm"]["mean_return"] == 0 < results["mpc"]["mean_return"]
    assert 0 < results["mpc"]["own_share"] < 1
    first, *_, last = episodes(tmp_path / "mpc")[0].steps
    assert first.overruled and "less than the best action" in first.calls[-1].messages[-1].content
    assert (last.overruled, last.regrets) == (False, {"0": 0})
    assert "less than the best action" in episodes(tmp_path / "guarded")[0].steps[0].vetoes["0"]


def test_the_checks_take_only_legal_actions(stall, tmp_path, command):
    strict = ("        sold = ", "        assert action in self.legal_actions()\n        sold = ")
    stall(strict)
    code, result = command("check", tmp_path / "simulator.py")
    assert (code, [finding["code"] for finding in result["findings"]]) == (0, [])


def test_an_illegal_action_is_refused(stall, tmp_path, command, monkeypatch):
    with ScriptedServer("9") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        _, alone = command(*stall(), tmp_path / "llm", "--policy", "llm", "--limit", 1)
        _, guided = command(*stall(), tmp_path / "mpc", "--policy", "mpc", "--limit", 1)
    assert (alone["invalid_actions"], guided["invalid_actions"], guided["overrules"]) == (8, 0, 8)


def test_a_controller_acts_in_a_program_of_the_users(stall, tmp_path):
    stall()
    with worldgen.load_controller(tmp_path, budget=20) as controller:
        assert controller.method == "dynamic programming"
        first = controller.act(0)
        assert first in (3, 4)  # by backward induction, both earn 25.72
        assert json.dumps([controller.act(4), controller.act(0, steps_left=1)]) == "[0, 0]"
        with pytest.raises(worldgen.InputError, match="in the state 'many'"):
            controller.act("many")
        assert controller.act(0) == first
