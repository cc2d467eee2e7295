"""Text games and Gymnasium, whose worlds are programs, through the same path as the rest."""

from pathlib import Path

import pytest

import worldgen
from scripted_server import ScriptedServer
from worldgen.agent.reading import read_reply
from worldgen.agent.score import score
from worldgen.envs.gym import real
from worldgen.envs.gym.environment import _GymGame
from worldgen.envs.simulator.controlled import JsonAdapter
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.world import shipped_world

TEA = ["play", "game", "--world", shipped_world("tea").folder, "--sandbox", "local"]


def test_the_planner_wins_a_text_game_and_its_run_exports(tmp_path, command):
    _, score = command(*TEA, "--policy", "planner", "--limit", 2, "--out", tmp_path / "run")
    assert (score["won"], score["invalid_actions"]) == (2, 0)
    assert worldgen.export_runs(tmp_path / "run", tmp_path / "rows.jsonl").rows >= 1


@pytest.mark.parametrize(
    ("policy", "won", "invalid", "vetoes"), [("llm", 0, 20, 0), ("guarded", 0, 0, 20), ("mpc", 1, 0, None)]
)
def test_a_useless_model_in_a_text_game(tmp_path, command, monkeypatch, policy, won, invalid, vetoes):
    with ScriptedServer("dance") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        _, score = command(*TEA, "--policy", policy, "--max-steps", 20, "--out", tmp_path / "run")
    assert (score["won"], score["invalid_actions"]) == (won, invalid)
    assert score["vetoes"] == (vetoes if vetoes is not None else score["overrules"])


def test_a_gymnasium_run_resumes_and_uses_workers(tmp_path, command):
    flags = ["play", "gym:Taxi", "--world", shipped_world("taxi").folder, "--sandbox", "local", "--out"]
    _, whole = command(*flags, tmp_path / "whole")
    command(*flags, tmp_path / "parts", "--limit", 1)
    _, parts = command(*flags, tmp_path / "parts", "--workers", 2)
    assert parts["returns"] == whole["returns"]
    episodes = list(open_run(Path(parts["run"])).events(Episode))
    assert [sum(step.reward for step in episode.steps) for episode in episodes] == whole["returns"]


def test_a_program_cannot_be_aligned(tmp_path, command):
    code, result = command("align", "game", "--out", tmp_path / "w")
    assert (code, "is a program" in result["error"]) == (2, True)


def test_a_text_games_wins_come_with_their_caveat(tmp_path, command):
    command(*TEA, "--policy", "planner", "--limit", 1, "--out", tmp_path)
    assert "no score" in score(open_run(tmp_path)).warnings[0]


@pytest.mark.parametrize(
    "reply",
    ['"left"', 'Action: "left"', '<action>"left"</action>', '{"action": "left"}', '{"action": ["left"]}'],
)
def test_an_action_in_json_keeps_its_quotes(reply):
    assert read_reply(reply, JsonAdapter("", "0")).command == ('["left"]' if "[" in reply else '"left"')


def test_a_refusal_does_not_keep_a_gymnasium_episode_from_its_end():
    game = _GymGame(real.make("CartPole"), seed=0, max_steps=5, threshold=3)
    game.reset()
    *_, last = map(game.step, ["oops", "1", "0", "1", "0"])
    assert (last.done, last.won) == (True, True)
