"""Model-written exchanges, replayed through the real graph. See tests/replays/README.md."""

import json

import worldgen
from replaying import REPLAYS, replay


def test_a_model_written_household_plays_and_exports(tmp_path):
    world, games, run, sft = (tmp_path / name for name in ("world", "games", "run", "sft.jsonl"))
    assert replay(REPLAYS / "household", world).passed
    worldgen.make_games(games, 12)
    score = worldgen.play(games, "train", world=world, out=run)
    assert (score.episodes, score.won) == (12, 12)
    worldgen.export_runs([world, run], sft)
    replies = [json.loads(line)["messages"][-1]["content"] for line in sft.read_text().splitlines()]
    assert sum("(define (domain household)" in reply for reply in replies) == 1
    assert len(replies) > 12


def test_a_model_written_game(tmp_path):
    assert replay(REPLAYS / "lighthouse", tmp_path / "world").passed


def test_a_model_written_simulator(tmp_path):
    assert replay(REPLAYS / "pendulum", tmp_path / "world", gym="Pendulum-v1").passed
