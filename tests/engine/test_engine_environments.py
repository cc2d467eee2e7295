import random

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

from worldgen.api.games import make_games, open_game
from worldgen.envs.alfworld.batch_env import get_environment
from worldgen.errors import InputError

GYM_ID = "worldgen.envs.alfworld.gym_env:worldgen/ALFWorld-v0"


def configuration(*, max_steps=50, renumber=False, task_types=(1, 2, 3, 4, 5, 6)):
    folder = "$ALFWORLD_DATA/json_2.1.1/train"
    return {
        "dataset": {
            "data_path": folder,
            "eval_ood_data_path": folder,
            "num_train_games": -1,
            "num_eval_games": 0,
        },
        "env": {
            "task_types": task_types,
            "domain_randomization": renumber,
            "goal_desc_human_anns_prob": 0,
            "expert_type": "handcoded",
        },
        "general": {"training_method": "dagger"},
        "dagger": {"training": {"max_nb_steps_per_episode": max_steps}},
        "rl": {"training": {"max_nb_steps_per_episode": max_steps}},
    }


@pytest.fixture
def small_data(tmp_path, monkeypatch):
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path))
    return make_games(tmp_path, 3, seed=2)


def test_gymnasium_accepts_the_environment(made_data):
    check_env(gymnasium.make(GYM_ID, data=made_data).unwrapped)


def test_a_gymnasium_episode_is_won_or_cut_off(made_data):
    env = gymnasium.make(GYM_ID, data=made_data)
    observation, info = env.reset(seed=1)
    plan = env.unwrapped.game.expert_plan()
    outcomes = [env.step(command)[1:4] for command in plan]
    assert outcomes == [(0, False, False)] * (len(plan) - 1) + [(1, True, False)]
    assert env.reset(options={"game": info["game"]}) == (observation, info)
    assert [env.step("look")[3] for _ in range(50)] == [False] * 49 + [True]


def record(get, config, split, batch_size):
    """What a script sees that plays the best plan in the first game of a batch, and at random in the rest."""
    collection = get("AlfredTWEnv")(config, train_eval=split)
    env, rng, seen = collection.init_env(batch_size), random.Random(0), [collection.game_files]
    random.seed(0)
    for _ in range(2):
        seen.append(env.reset())
        plan = open_game(seen[-1][-1]["extra.gamefile"][0]).expert_plan()
        for step in range(9):
            commands = [rng.choice(offered) for offered in seen[-1][-1]["admissible_commands"]]
            seen.append(env.step(plan[step : step + 1] + commands[step < len(plan) :]))
    env.close()
    return seen


@pytest.mark.parametrize(
    ("split", "batch_size", "renumber"), [("eval_out_of_distribution", 2, False), ("train", 1, True)]
)
def test_the_batch_gives_what_alfworlds_gives(
    official_engine, small_data, monkeypatch, split, batch_size, renumber
):
    from alfworld.agents.environment import get_environment as official

    monkeypatch.setattr("sys.argv", [])  # the official engine overwrites it
    config = configuration(max_steps=8, renumber=renumber)
    if split == "train":
        config["general"]["training_method"] = "dqn"  # dagger adds the experts' plans, which differ
    assert record(get_environment, config, split, batch_size) == record(official, config, split, batch_size)


def test_following_the_expert_wins_the_whole_batch(small_data):
    env = get_environment("AlfredTWEnv")(configuration(renumber=True)).init_env(3)
    _, infos = env.reset()
    for _ in range(max(map(len, infos["extra.expert_plan"]))):
        _, scores, ends, infos = env.step([plan[0] for plan in infos["extra.expert_plan"]])
    assert (scores, ends, infos["won"]) == ((1, 1, 1), (True,) * 3, [True] * 3)


def test_damaged_games_are_passed_over_until_none_is_left(small_data, tmp_path, caplog):
    for entry in small_data[1:]:
        entry.path.write_text("{")
    batch = get_environment("AlfredTWEnv")(configuration()).init_env(2)
    single = gymnasium.make(GYM_ID, data=tmp_path)
    assert batch.reset()[1]["extra.gamefile"] == [str(small_data[0].path)] * 2
    assert {single.reset(seed=seed)[1]["game"] for seed in range(4)} == {str(small_data[0].path)}
    assert str(small_data[1].path) in caplog.text
    small_data[0].path.write_text("{")
    for env in (batch, single):
        with pytest.raises(InputError, match="none of the 3 games"):
            env.reset()


def test_a_configuration_that_selects_nothing_or_lacks_a_key_is_refused(small_data):
    with pytest.raises(InputError, match="holds no games"):
        get_environment("AlfredTWEnv")(configuration(task_types=[6]))
    with pytest.raises(InputError, match=r"no dataset\.eval_id_data_path"):
        get_environment("AlfredTWEnv")(configuration(), "eval_in_distribution")
