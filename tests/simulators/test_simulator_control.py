import json

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

from worldgen.api.simulators import open_simulator, play_gym
from worldgen.cli import main
from worldgen.envs.gym import real
from worldgen.envs.gym.true_model import TrueModel
from worldgen.errors import InputError
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.world.folder import shipped_world


def folder(name):
    return shipped_world(name).folder


@pytest.mark.filterwarnings("ignore:.*WARN")
@pytest.mark.parametrize("name", ["taxi", "pendulum"])
def test_a_simulator_passes_gymnasiums_own_checker(name):
    with open_simulator(folder(name)) as env:
        check_env(env, skip_render_check=True)
        assert env.reset(seed=1)[0] in env.observation_space


def test_a_bare_simulator_borrows_spaces_and_starts(tmp_path, reference):
    path = tmp_path / "bare.py"
    path.write_text(reference("cart_pole", ("def reset", "def unused"), ("self.action_space", "_")))
    with pytest.raises(InputError, match="pass like=ID"):
        open_simulator(path)
    with open_simulator(path, like="CartPole") as ours, real.make("CartPole") as theirs:
        with pytest.raises(gymnasium.error.ResetNeeded):
            ours.step(0)
        assert np.array_equal(ours.reset(seed=3)[0], theirs.reset(seed=3)[0])
        for action in (0, 1, 1):
            assert np.allclose(ours.step(action)[0], theirs.step(action)[0], atol=1e-6)


def test_tree_search_finds_the_shortest_way_and_writes_a_run(tmp_path):
    result = play_gym("CliffWalking", folder("cliff_walking"), episodes=1, out=tmp_path / "run")
    assert result.mean_return == -13 > result.random_return
    run = open_run(result.run)
    assert run.started.settings["sandbox"] == "local"
    assert [(len(episode.steps), episode.total_reward) for episode in run.events(Episode)] == [(13, -13)]


def test_the_cross_entropy_method_swings_the_pendulum_up(tmp_path):
    result = play_gym("Pendulum", folder("pendulum"), episodes=1, steps=70, budget=2000, out=tmp_path / "run")
    assert json.loads(result.episodes[0].last_observation)[0] > 0.95


def test_the_agent_is_only_as_good_as_its_simulator(tmp_path, reference):
    path = tmp_path / "no_cliff.py"
    path.write_text(reference("cliff_walking", ("START < self.cell < GOAL", "False")))
    (episode,) = play_gym("CliffWalking", path, episodes=1, steps=15, out=tmp_path / "run").episodes
    assert [step.reward for step in episode.steps[:4]] == [-100] * 4


@pytest.mark.parametrize(
    ("environment", "world", "message"),
    [
        ("Nowhere-v0", "taxi", "cannot open the Gymnasium environment Nowhere-v0"),
        ("CartPole", "taxi", "not one of CartPole"),
        ("Taxi", "household", "needs one with a simulator.py"),
    ],
)
def test_a_wrong_pairing_is_named(tmp_path, environment, world, message):
    with pytest.raises(InputError, match=message):
        play_gym(environment, folder(world), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


@pytest.mark.parametrize("name", ["Acrobot", "MountainCar", "Pendulum", "CartPole", "Taxi"])
def test_the_true_model_follows_the_real_environment(name, recorded):
    model = TrueModel(real.make(name))
    for transition in recorded(name, 30):
        model.set_state(transition.state)
        state, *rest = model.step(transition.action)
        assert np.allclose([*np.ravel(state), *rest], np.hstack(transition.outcome), atol=1e-5)


def test_the_spec_of_an_environment_is_its_documentation():
    spec = real.documentation(real.make("CartPole"))
    assert "## Rewards" in spec
    assert "Version History" not in spec


def test_the_spec_keeps_the_rules_that_an_option_turns_on():
    spec = real.documentation(real.make("Blackjack"))
    assert "If the player achieves a natural blackjack" in spec
    assert "sab=True" in spec.partition("## This variant")[2]
    lake = real.documentation(real.make("FrozenLake"))  # its headings are indented
    assert ("## Arguments" in lake, "Version History" in lake) == (True, False)


def test_the_benchmark_scores_given_worlds_beside_doing_nothing(tmp_path, capsys):
    (tmp_path / "worlds/blackjack").mkdir(parents=True)  # a generation that gave no draft
    (tmp_path / "worlds/cliff_walking").symlink_to(folder("cliff_walking"))
    flags = ["--worlds", str(tmp_path / "worlds"), "--out", str(tmp_path / "out"), "--episodes", "1"]
    assert main(["bench", "cwmb", *flags, "--budget", "300", "--json"]) == 0
    empty, cliff = json.loads(capsys.readouterr().out)["items"]
    assert cliff["simulator"] == {"accuracy": 1, "normalised_return": 1, "mean_return": -13}
    assert 1 / 3 < cliff["do_nothing"]["accuracy"] < 0.6
    assert (empty["simulator"]["accuracy"], empty["simulator"]["normalised_return"]) == (0, 0)
    assert main(["bench", "cwmb", *flags, "--budget", "300"]) == 0
    assert "no `class Environment`" in capsys.readouterr().out
