"""A sample of what benchmarks/engine_agreement.py covers."""

import json
import runpy
import sys
from pathlib import Path
from random import Random

import pytest

from worldgen.api.games import make_games, open_game
from worldgen.errors import InputError

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/engine_agreement.py"))

pytestmark = pytest.mark.usefixtures("official_engine")


def agree(*arguments):
    return BENCHMARK["main"]([*map(str, arguments)]) == 0


@pytest.mark.parametrize("folder", ["alfworld/json_2.1.1/valid_unseen", "alfworld-legacy"])
def test_shared_games_agree(shared_data, folder):
    assert agree(shared_data / folder, "--sample", 1)


@pytest.mark.parametrize(("wording", "count"), [("current", 6), ("legacy", 1)])
def test_generated_games_agree(tmp_path, wording, count):
    make_games(tmp_path, count, seed=1, wording=wording)
    assert agree(tmp_path, "--random-steps", 6)


def test_the_benchmark_notices_a_difference(tmp_path, capsys):
    make_games(tmp_path, 1)
    kept = tmp_path / "kept.jsonl"
    assert agree(tmp_path, "--keep", kept, "--random-steps", 0)
    kept.write_text(kept.read_text().replace("You pick up", "You lift"))
    assert not agree(tmp_path, "--keep", kept)
    assert "You lift" in capsys.readouterr().out


def test_a_game_full_of_oddities_agrees(workshop):
    native, official = open_game(workshop()), open_game(workshop(), "official")
    rng = Random(0)
    for _ in range(4):
        turn = native.reset()
        assert turn == official.reset()
        for _ in range(25):
            command = rng.choice(turn.admissible_commands)
            turn = native.step(command)
            assert turn == official.step(command), command
        for command in native.expert_plan():
            turn = native.step(command)
            assert turn == official.step(command), command
        assert turn.won


def test_an_object_that_was_taken_from_one_of_two_receptacles_is_seen_beside_it(shared_data):
    """ALFWorld's `look` asks for `not_inreceptacle`, which depends on what has been done."""
    path = min(shared_data.glob("alfworld/*/valid_unseen/look_at_obj_in_light-*/*/game.tw-pddl"))
    native, official = open_game(path), open_game(path, "official")
    rng, turn = Random(0), native.reset()
    commands = []
    while "Next to it, you see a" not in turn.observation:
        if len(commands) == 6:
            commands, turn = [], native.reset()
        useful = [each for each in turn.admissible_commands if each.startswith(("go", "take", "move"))]
        commands.append(rng.choice(useful))
        native.step(commands[-1])
        turn = native.step("look")
    assert [official.step(command) for command in [*commands, "look"]][-1] == turn


def test_the_official_engine_reports_damage_and_leaves_argv_alone(workshop):
    arguments = list(sys.argv)
    path = workshop(pddl_problem=lambda text: text[:200])
    with pytest.raises(InputError, match=r"game\.tw-pddl: the official engine cannot run"):
        open_game(path, "official")
    assert sys.argv == arguments


def test_a_changed_rule_changes_both_engines(tmp_path):
    path = make_games(tmp_path, 4)[3].path
    game = json.loads(path.read_text())
    game["pddl_domain"] = game["pddl_domain"].replace("(heatable ?o) ", "(heatable ?o) (opened ?r) ")
    path.write_text(json.dumps(game))
    assert "open microwave 1" in open_game(path).expert_plan()
    assert agree(path.parent.parent)
