import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import worldgen
from scripted_server import ScriptedServer
from worldgen.envs.cooking.adapter import CookingAdapter
from worldgen.envs.cooking.descriptions import Exit, Furniture, ListedItem, read_room
from worldgen.envs.cooking.game import CookingGame
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.world import shipped_world

KITCHEN = """-= Kitchen =-
You are in a kitchen.

You see a fridge. You can make out an opened oven. Empty! What kind of nightmare is this? Look, a table. \
You see a sliced raw red potato, some milk and a knife on the table, so there's that. Here's a counter. \
On the counter you can see a cookbook.

There is a closed plain door leading west. Why not try going north, that entranceway is not blocked by one.

There is a fried egg on the floor."""
RECIPE = (
    "Ingredients:\nred potato\n\nDirections:\nslice the red potato\n  roast the red potato\n  prepare meal"
)


@pytest.fixture(scope="module")
def games(tmp_path_factory):
    pytest.importorskip("textworld", reason="install the alfworld extra")
    folder = tmp_path_factory.mktemp("cooking")
    flags = "tw-cooking --recipe 2 --take 2 --go 9 --open --cook --cut --split train --seed 7 --silent"
    subprocess.run(
        [Path(sys.executable).with_name("tw-make"), *flags.split(), "--output", f"{folder}/"], check=True
    )
    return folder


def play(games, out, **settings):
    score = worldgen.play_environment("cooking", worldgen.PlaySettings(data=games, out=out, **settings))
    return score, next(open_run(score.run).events(Episode))


def test_a_room_is_read_whatever_its_jokes():
    room = read_room(KITCHEN.lower())
    on_table = [ListedItem("red potato", ("sliced", "raw")), ListedItem("milk", ()), ListedItem("knife", ())]
    assert room.furniture == [
        Furniture("fridge", True, None),
        Furniture("oven", True, []),
        Furniture("table", False, on_table),
        Furniture("counter", False, [ListedItem("cookbook", ())]),
    ]
    assert room.exits == [Exit("west", "plain door", True), Exit("north")]
    assert room.floor == [ListedItem("egg", ("fried",))]


def test_commands_are_found_in_a_models_reply():
    reply = "I should look around first.\nAction: `Slice the red potato with the knife`.\ngo north"
    assert CookingAdapter().commands_in(reply) == ["slice the red potato with the knife", "go north"]


@pytest.mark.parametrize("policy", ["guarded", "mpc"])
def test_a_step_that_would_spoil_the_meal_is_vetoed(policy):
    moves = ["read cookbook", "take red potato", "cook red potato with oven"]
    answers = [KITCHEN, RECIPE, "You take the red potato from the table.", "You roasted the red potato."]
    with ScriptedServer(lambda request: wanted[0]) as server:
        agent = worldgen.load_agent("cooking", policy, model=server.settings(), overrule=False)
        for answer, move in zip(answers, [*moves, moves[-1]], strict=True):
            wanted = [move]
            agent.act(answer)
    assert [step.vetoes for step in agent.history] == [
        *[{}] * len(moves),
        {moves[-1]: "after it the goal can no longer be reached"},
    ]


def test_the_shipped_world_wins_with_every_point(games, tmp_path):
    score, episode = play(games, tmp_path / "run")
    assert (score.won, score.invalid_actions) == (1, 0)
    assert (
        f"You scored {score.mean_return:g} out of a possible {score.mean_return:g}"
        in episode.last_observation
    )


def test_it_conforms_and_aligning_changes_no_rule(games, tmp_path):
    assert worldgen.check_environment("cooking", data=games).findings == []
    alignment = worldgen.align_environment(
        "cooking", tmp_path / "w", worldgen.AlignSettings(data=games, episodes=2)
    )
    assert (alignment.changes, alignment.unexplained) == ([], [])


def test_a_missing_condition_is_not_blamed_on_a_kind_of_food(games, tmp_path):
    world = shutil.copytree(shipped_world("cooking").folder, tmp_path / "w")
    text = (world / "domain.pddl").read_text()
    (world / "domain.pddl").write_text(
        text.replace("(holding ?i) (food ?i) (here ?f)", "(food ?i) (here ?f)")
    )
    settings = worldgen.AlignSettings(data=games, world=world, episodes=4)
    alignment = worldgen.align_environment("cooking", tmp_path / "aligned", settings)
    assert [(change.action, change.text) for change in alignment.changes] == [("cook", "(holding ?i)")]
    assert play(games, tmp_path / "run", world=alignment.world)[0].won == 1


def test_the_rules_of_the_kitchen_are_in_the_world_alone(games, tmp_path):
    world = shutil.copytree(shipped_world("cooking").folder, tmp_path / "w")
    text = (world / "domain.pddl").read_text()
    wrong = {"sliced": "diced", "diced": "chopped", "chopped": "sliced"}
    text = re.sub(r"(?<=:effect \(is \?i )\w+", lambda style: wrong[style[0]], text)
    (world / "domain.pddl").write_text(text)
    score, episode = play(games, tmp_path / "run", world=world)
    assert list(score.lost.values()) == ["an ingredient was spoiled"]
    assert "You lost" in episode.last_observation


@pytest.mark.parametrize("command", ["save", "script", "undo", "look. look", "look then look", "\\help", ""])
def test_only_one_command_of_the_game_reaches_the_interpreter(games, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    game = CookingGame(next(games.glob("*.z8")))
    game.reset()
    assert game.step(command).observation == "That's not a verb I recognise."
    assert not list(tmp_path.iterdir())


def test_a_damaged_game_is_skipped(games, tmp_path):
    data = shutil.copytree(games, tmp_path / "data")
    (data / "cut.z8").write_bytes(next(games.glob("*.z8")).read_bytes()[:5000])
    score, _ = play(data, tmp_path / "run")
    assert score.won == 1
    assert "is damaged" in score.skipped["cut"]


def test_a_missing_folder_or_split_is_explained(games, tmp_path):
    for settings, cause in [
        ({}, "--data"),
        ({"data": tmp_path}, "holds no .z8"),
        ({"data": games, "split": "test"}, "only of train"),
    ]:
        with pytest.raises(worldgen.InputError, match=cause):
            worldgen.play_environment("cooking", worldgen.PlaySettings(**settings))
