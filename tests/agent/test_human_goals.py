import json

import pytest

from households import played
from scripted_server import ScriptedServer
from worldgen.agent.episode import play_episode
from worldgen.api.agent import load_agent
from worldgen.api.games import make_games, open_game
from worldgen.api.play import play
from worldgen.envs.alfworld.adapter import task_in
from worldgen.envs.alfworld.environment import AlfworldEnvironment, RewardedGame
from worldgen.envs.alfworld.goals import Chore, read_chore
from worldgen.envs.alfworld.instructions import Instructed
from worldgen.envs.alfworld.task_reader import TaskReader
from worldgen.envs.alfworld.wording import learn_wording
from worldgen.envs.environment import Task
from worldgen.world import shipped_world

ROOM = {"countertop", "fridge", "microwave", "drawer", "sofa", "garbagecan", "sinkbasin"}


def reader():
    world = shipped_world("household")
    return TaskReader(world, world.knowledge().priors)


def told(agent, entry, sentence):
    environment = AlfworldEnvironment()
    environment.open = lambda task: RewardedGame(Instructed(open_game(entry.path), sentence))
    return play_episode(agent, environment, Task(entry.name))


@pytest.mark.parametrize(
    ("sentence", "chore"),
    [
        ("put a hot gizmo in fridge.", "hot gizmo fridge"),
        ("put a rag in drawer", "place cloth drawer"),
        ("Could you leave a chilled egg on the counter, please?", "cool egg countertop"),
        ("I want two remotes over on the couch", "two remotecontrol sofa"),
        ("Examine that credit card under the light of a lamp", "look creditcard desklamp"),
    ],
)
def test_reads_templates_and_free_wording(sentence, chore):
    assert reader()(sentence, ROOM)[0] == Chore(*chore.split())


def test_wording_is_learned_and_not_built_in():
    examples = [("zap the blorp, then the wuzzle", Chore("hot", "egg", "drawer"))] * 20
    examples += [("just the quux, then the frob", Chore("place", "pen", "sofa"))] * 20
    examples += [("just the blorp, then the frob", Chore("place", "egg", "sofa"))] * 20
    examples += [("zap the quux, then the frob", Chore("hot", "pen", "sofa"))] * 20
    wording = learn_wording(examples, "")
    assert wording.read("just the quux, then the wuzzle", ROOM, [])[0] == Chore("place", "pen", "drawer")


def test_an_instruction_that_cannot_be_read_is_reported(games):
    episode = told(load_agent(), games[0], "Zxqv wplk!")
    assert (episode.won, episode.steps, episode.reason) == (False, [], "the task could not be read")


def test_a_reading_that_does_not_end_the_episode_gives_way_to_the_next(heating):
    _, item, target = read_chore(task_in(open_game(heating.path).reset().observation))
    with ScriptedServer(json.dumps({"template": "place", "item": item, "target": target})) as server:
        episode = told(load_agent(model=server.settings()), heating, f"Leave a heated {item} on the {target}")
    assert episode.won
    assert len(episode.steps) > len(played(load_agent(), heating).steps)
    assert [call.role for step in episode.steps for call in step.calls] == ["goal"]


@pytest.mark.parametrize("reply", ["no idea", '{"template": "hot", "item": "egg", "target": "volcano"}'])
def test_a_models_reading_is_checked(games, reply):
    with ScriptedServer(reply) as server:
        assert (
            told(load_agent(model=server.settings()), games[0], "Zxqv").reason == "the task could not be read"
        )


def test_play_uses_the_first_instruction_and_skips_a_game_with_none(tmp_path):
    first, second = make_games(tmp_path, 2, seed=3)
    about = first.path.with_name("traj_data.json")
    notes = {"anns": [{"task_desc": "Zxqv"}, {"task_desc": "put a pen in desk"}]}
    about.write_text(json.dumps({**json.loads(about.read_text()), "turk_annotations": notes}))
    score = play(tmp_path, "train", goals="human", out=tmp_path / "run")
    assert score.lost == {first.name: "the task could not be read"}
    assert "no instruction" in score.skipped[second.name]
