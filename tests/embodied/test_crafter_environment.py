import json
import subprocess
import sys
from types import ModuleType

import pytest

import worldgen
from arenas import Arena, crafter
from worldgen.agent.achievements import geometric_score, success_rates
from worldgen.agent.episode import play_episode
from worldgen.api.agent import AgentSettings
from worldgen.cli import main
from worldgen.envs.crafter.adapter import CrafterAdapter
from worldgen.envs.crafter.environment import CrafterEnvironment
from worldgen.envs.crafter.words import ACHIEVEMENTS
from worldgen.errors import InputError

SEED = worldgen.Task("seed-3", data=3)

REPLAY = """
import json, sys
sys.modules["crafter"] = None  # importing it now fails
import worldgen
agent = worldgen.load_agent("crafter")
print(json.dumps([agent.act(text) for text in json.load(sys.stdin)]))
"""


@pytest.fixture(scope="module")
def episode():
    """On a generated map, and far enough into the first night for creatures to come and go."""
    environment = CrafterEnvironment()
    return play_episode(AgentSettings().agent_for(environment), environment, SEED, 300)


def test_the_shipped_world_climbs_the_tree_of_achievements(episode):
    assert episode.achievements["make_stone_pickaxe"]
    assert sum(episode.achievements.values()) >= 12


def test_the_text_alone_decides_every_command(episode):
    texts = json.dumps([step.observation for step in episode.steps])
    done = subprocess.run([sys.executable, "-c", REPLAY], input=texts, capture_output=True, text=True)
    assert json.loads(done.stdout) == [step.command for step in episode.steps], done.stderr


def test_an_episode_repeats_from_its_seed_and_the_map_is_remembered_rightly(episode):
    game, adapter, tiles = CrafterEnvironment().open(SEED), CrafterAdapter(), {}
    text, command = game.reset().observation, None
    for step in episode.steps:
        assert text == step.observation
        scene = adapter.observe(text, command)
        tiles |= scene.tiles
        assert scene.position == tuple(game._env._player.pos - 32)
        assert len(scene.aims) == len(ACHIEVEMENTS) - sum(game.achievements().values())
        text, command = game.step(step.command).observation, step.command
    wrong = [(x, y) for x, y in tiles if (game._env._world[x + 32, y + 32][0] or "edge") != tiles[x, y]]
    assert len(wrong) <= 1 < len(tiles)  # the last step may have changed one


def test_nothing_outside_the_window_shows_in_the_text():
    def first_text(*changes):
        rows = [["."] * 13 for _ in range(11)]
        for x, y, sign in [(0, 0, "@"), *changes]:
            rows[5 + y][6 + x] = sign
        return Arena(" ".join(map("".join, rows))).open(SEED).reset().observation

    assert first_text((5, 0, "d"), (0, -4, "Z"), (-5, 3, "C"), (2, 4, "~")) == first_text()
    assert first_text((4, 3, "d")) != first_text() != first_text((-4, -3, "Z"))


def test_the_conformance_check_passes():
    class Few(Arena):
        def tasks(self, split):
            return super().tasks(split)[:1]

    assert worldgen.check_environment(Few(max_steps=150)).findings == []


def test_the_score_is_the_geometric_mean_of_the_success_rates():
    rates = success_rates([{"a": True, "b": False}, {"a": True, "b": False}, {"a": False, "b": False}, {}])
    assert rates == {"a": 50, "b": 0}
    assert geometric_score(rates) == pytest.approx(51**0.5 - 1)
    assert geometric_score({}) is None


def test_play_prints_the_score(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(CrafterEnvironment, "max_steps", 40)
    assert main(["play", "crafter", "--limit", "1", "--json", "--out", str(tmp_path / "run")]) == 0
    result = json.loads(capsys.readouterr().out)
    assert 0 < result["score"] < 100
    assert (result["achievements"]["collect_wood"], result["achievements"]["collect_diamond"]) == (100, 0)
    assert result["achievements"].keys() == set(crafter.constants.achievements)


def test_no_training_seed_is_scored():
    train, test = map(CrafterEnvironment().tasks, ("train", "test"))
    assert {task.data for task in train}.isdisjoint(task.data for task in test)
    assert all(task.evaluation for task in test)


@pytest.mark.parametrize(
    ("name", "module", "message"),
    [
        ("crafter", None, r"pip install '.\[crafter\]'"),
        ("mars", None, "clone https://github.com/XiaojuanTang/Mars"),
        ("mars", ModuleType("mars"), "is not the game"),
    ],
)
def test_a_missing_game_says_where_to_get_it(name, module, message, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, name, module)
    with pytest.raises(InputError, match=message):
        worldgen.play_environment(name, worldgen.PlaySettings(out=tmp_path / "run"))
    assert not (tmp_path / "run").exists()


def test_bad_input_is_named(tmp_path, monkeypatch):
    with pytest.raises(InputError, match="takes no --data"):
        worldgen.play_environment("crafter", worldgen.PlaySettings(data=tmp_path))
    with pytest.raises(InputError, match="choose from train, test"):
        worldgen.play_environment("crafter", worldgen.PlaySettings(split="valid"))
    with pytest.raises(InputError, match="no observation of Crafter"):
        worldgen.load_agent("crafter").act("You are in the kitchen.")
    monkeypatch.setitem(sys.modules, "mars", crafter)
    with pytest.raises(InputError, match=r"no folder with a world\.yaml"):
        worldgen.play_environment("mars", worldgen.PlaySettings(data=tmp_path))


@pytest.mark.parametrize(
    ("reply", "commands"),
    [
        ("Action: Move Left", ["move_left"]),
        ("What do I do next? sleep", ["sleep"]),
        ("do, noop", ["do", "noop"]),
    ],
)
def test_commands_are_found_in_a_reply(reply, commands):
    assert CrafterAdapter().commands_in(reply) == commands
