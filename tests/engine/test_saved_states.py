import os
import pickle
import random
import shutil
import subprocess
import sys

import gymnasium
import pytest

from worldgen.api.games import find_games, make_games, open_game
from worldgen.envs.alfworld.native.game import NativeGame
from worldgen.errors import InputError

ENV = "worldgen.envs.alfworld.gym_env:worldgen/ALFWorld-v0"
GO_ON = """
import pickle, sys, worldgen
path, state, commands = pickle.load(sys.stdin.buffer)
game = worldgen.open_game(path)
pickle.dump(([game.restore(state), *map(game.step, commands)], game.save()), sys.stdout.buffer)
"""


def wander(game, seed, steps):
    rng, commands = random.Random(seed), []
    for _ in range(steps):
        commands.append(rng.choice(game.save().turn.admissible_commands))
        game.step(commands[-1])
    return commands


@pytest.mark.parametrize("seed", [1, 2])
def test_a_state_goes_on_alike_in_another_process_from_a_copy_of_the_file(made_data, tmp_path, seed):
    path = find_games(made_data, "train")[seed].path
    game = open_game(path)
    wander(game, seed, 40)
    state, twin = game.save(), game.copy()
    commands = wander(game, seed, 60)
    done = subprocess.run(
        [sys.executable, "-c", GO_ON],
        input=pickle.dumps((shutil.copy(path, tmp_path), state, commands)),
        env=os.environ | {"PYTHONHASHSEED": str(seed)},
        capture_output=True,
        check=True,
    )
    turns, last = pickle.loads(done.stdout)
    assert turns == [state.turn, *map(twin.step, commands)]
    assert {last} == {game.save()}


def test_states_are_equal_where_the_game_goes_on_alike(workshop):
    game = open_game(workshop())
    start = game.save()
    game.step("dance")
    assert {start, game.save()} == {start}
    reached = []
    for tools in (["saw 2", "file 1"], ["file 1", "saw 2"]):
        game.reset()
        for tool in tools:
            game.step(f"grab {tool}")
            game.step(f"drop {tool}")
        reached.append(game.save())
    assert reached[0].turn != reached[1].turn
    assert len(set(reached)) == 1
    game.step("grab saw 2")
    assert game.save() not in {start, *reached}


def test_equal_states_give_the_same_answers(made_data):
    game, seen, repeats = open_game(find_games(made_data, "train")[0].path), {}, 0
    for seed in range(300):
        game.reset()
        wander(game, seed, seed % 5)
        state = game.save()
        answers = [game.copy().step(command) for command in ("look", "inventory")]
        repeats += state in seen
        assert seen.setdefault(state, answers) == answers
    assert 50 < repeats < 280


def test_a_state_of_another_game_or_numbering_is_refused(made_data):
    first, second = (entry.path for entry in find_games(made_data, "train")[:2])
    state = open_game(first).save()
    for other in (open_game(second), NativeGame(first, list.reverse)):
        assert other.save() != state
        with pytest.raises(InputError, match="another game"):
            other.restore(state)


def test_a_renumbered_game_pickles(made_data):
    game = NativeGame(find_games(made_data, "train")[0].path, random.Random(0).shuffle)
    wander(game, 0, 10)
    twin = pickle.loads(pickle.dumps(game))
    assert wander(twin, 1, 30) == wander(game, 1, 30)
    assert twin.save().turn == game.save().turn


def test_the_gymnasium_environment_pickles_in_mid_episode(made_data):
    env = gymnasium.make(ENV, data=made_data)
    command = env.reset(seed=3)[1]["admissible_commands"][0]
    env.step(command)
    twin = pickle.loads(pickle.dumps(env))
    assert [twin.step("look"), twin.reset()] == [env.step("look"), env.reset()]


@pytest.mark.parametrize("options", [{}, {"copy": False}, {"shared_memory": False}, {"context": "spawn"}])
def test_vectors_of_processes_give_the_text(made_data, options):
    def observations(**how):
        envs = gymnasium.make_vec(ENV, num_envs=2, data=made_data, **how)
        try:
            return [tuple(envs.reset(seed=0)[0]), tuple(envs.step(("inventory", "dance"))[0])]
        finally:
            envs.close()

    seen = observations(vectorization_mode="async", vector_kwargs=options)
    assert seen == observations(vectorization_mode="sync")
    assert seen[1] == ("You are not carrying anything.", "Nothing happens.")


@pytest.mark.parametrize(
    ("wording", "right", "wrong"),
    [
        ("current", "move mug 1 to desk 1", "put mug 1 in/on desk 1"),
        ("current", "move mug 1 to desk 1", "put mug 1 on desk 1"),
        ("legacy", "put mug 1 in/on desk 1", "move mug 1 to desk 1"),
    ],
)
def test_the_other_wording_is_refused_with_one_warning(tmp_path, caplog, wording, right, wrong):
    make_games(tmp_path, count=2, wording=wording)
    env = gymnasium.make(ENV, data=tmp_path)
    env.reset(seed=0)
    env.step(right)
    assert not caplog.records
    for _ in range(3):
        assert env.step(wrong)[0] == "Nothing happens."
        env.reset()
    (record,) = caplog.records
    assert repr(right) in record.getMessage()
