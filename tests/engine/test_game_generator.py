import json

import pytest

from worldgen.api.games import find_games, make_games, open_game
from worldgen.cli import main
from worldgen.envs.alfworld.data import TASK_TYPES
from worldgen.errors import InputError
from worldgen_planner import parse_domain, parse_problem


def contents(games):
    return [game.path.read_text() for game in games]


def test_every_game_can_be_won_and_none_is_won_at_the_start(tmp_path):
    made = make_games(tmp_path, 120, seed=3)
    assert [entry.task_type for entry in made] == [*TASK_TYPES] * 20
    assert sorted(made) == sorted(find_games(tmp_path, "train"))
    sharing = 0
    for entry in made:
        game = open_game(entry.path)
        start = game.reset()
        turns = [game.step(command) for command in game.expert_plan()]
        assert [turn.won for turn in [start, *turns]] == [False] * len(turns) + [True]
        ways = [
            sum(each.startswith("go to") for each in turn.admissible_commands) for turn in (start, *turns)
        ]
        sharing += min(ways) < ways[0] - 1
    assert 0 < sharing < len(made), "some receptacles, and not all, share a location"


def test_the_pddl_has_nothing_to_warn_about(made_data):
    for entry in find_games(made_data, "train"):
        game = json.loads(entry.path.read_text())
        domain = parse_domain(game["pddl_domain"])
        assert domain.diagnostics + parse_problem(game["pddl_problem"], domain.value).diagnostics == ()


def test_the_seed_and_split_decide_the_games(tmp_path):
    games = contents(make_games(tmp_path / "a", 12, seed=5))
    assert len(set(games)) == 12
    assert contents(make_games(tmp_path / "b", 6, seed=5)) == games[:6]
    assert not set(games) & set(contents(make_games(tmp_path / "c", 12, seed=6)))
    assert not set(games) & set(contents(make_games(tmp_path / "a", 12, seed=5, split="valid_unseen")))


@pytest.mark.parametrize(
    ("wording", "arrival", "placing"),
    [("current", "You arrive at {place}.", "move "), ("legacy", "You arrive at loc ", "put ")],
)
def test_both_wordings(tmp_path, wording, arrival, placing):
    game = open_game(make_games(tmp_path, 1, wording=wording)[0].path)
    plan = game.expert_plan()
    assert game.step(plan[0]).observation.startswith(arrival.format(place=plan[0].removeprefix("go to ")))
    assert plan[-1].startswith(placing)


def test_existing_games_are_not_overwritten(made_data):
    with pytest.raises(InputError, match="already exists"):
        make_games(made_data, 1)


def test_the_command_makes_games(tmp_path, capsys):
    assert main(["games", "--count", "7", "--split", "eval_in_distribution", "--out", str(tmp_path)]) == 0
    assert "Made 7 games" in capsys.readouterr().out
    assert len(find_games(tmp_path, "valid_seen")) == 7


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--count", "0"], "from 1 to"),
        (["--split", "../up"], "no split"),
        (["--mirror", "x"], "needs --download"),
    ],
)
def test_the_command_refuses_bad_flags_and_writes_nothing(tmp_path, capsys, flags, cause):
    assert main(["games", "--out", str(tmp_path), *flags]) == 2
    assert cause in capsys.readouterr().err
    assert not any(tmp_path.iterdir())
