import os
import re

import pytest

from households import changed_world, commands, played
from scripted_server import ScriptedServer, refusal
from worldgen.api.agent import load_agent
from worldgen.api.games import make_games, open_game
from worldgen.api.play import play
from worldgen.errors import InputError
from worldgen.llm import ModelSettings
from worldgen.world import Knowledge, open_world


def agent_for(server, policy, **settings):
    return load_agent(policy=policy, model=server.settings(), **settings)


def first_step(server, policy, entry, **settings):
    agent = agent_for(server, policy, **settings)
    agent.act(open_game(entry.path).reset().observation)
    return agent.history[0]


def test_llm_sends_what_the_model_says(games):
    plan = open_game(games[0].path).expert_plan()
    with ScriptedServer(
        "Sing.", *(f"I could examine desk 1, but no.\n{command}" for command in plan)
    ) as server:
        episode = played(agent_for(server, "llm"), games[0])
    assert episode.won
    assert commands(episode) == ["Sing.", *plan]
    assert episode.steps[0].refused
    assert episode.steps[0].plan


def test_a_long_episode_drops_old_turns_and_keeps_the_task(games):
    def answer(request):
        too_long = refusal(400, "This model's maximum context length is exceeded")
        return too_long if len(request["messages"]) > 60 else "look"

    with ScriptedServer(answer) as server:
        assert len(played(agent_for(server, "llm"), games[0]).steps) == 50
    assert "Your task is to" in server.requests[-1]["messages"][1]["content"]


def test_guarded_vetoes_with_a_reason_and_a_suggestion_and_no_call_for_checking(heating):
    with ScriptedServer("open fridge 1", "go to fridge 1") as server:
        step = first_step(server, "guarded", heating)
    assert (step.command, step.vetoes) == ("go to fridge 1", {"open fridge 1": "it needs (at fridge-1)"})
    assert len(server.requests) == 2
    assert f"suggests: {step.plan[0]}" in server.requests[1]["messages"][-1]["content"]


def test_mpc_shows_the_steps_to_go_and_follows_the_choice(heating):
    with ScriptedServer(
        "1. go to toaster 1\n2. open fridge 1\n3. go to fridge 1", "go to fridge 1"
    ) as server:
        step = first_step(server, "mpc", heating)
    assert (step.command, step.overruled) == ("go to fridge 1", False)
    assert step.candidates["open fridge 1"] is None
    assert re.search(r"go to toaster 1: about [\d.]+ steps", server.requests[1]["messages"][-1]["content"])


@pytest.mark.parametrize("reply", ["", "take moon 1 from sky 1", "look"])
def test_mpc_wins_with_a_useless_model_by_overruling_it(heating, reply):
    with ScriptedServer(reply) as server:
        episode = played(agent_for(server, "mpc"), heating)
    assert episode.won
    assert any(step.overruled for step in episode.steps)


def test_overruling_can_be_turned_off(heating):
    with ScriptedServer("open fridge 1") as server:
        step = first_step(server, "mpc", heating, overrule=False)
    assert (step.command, step.overruled) == ("open fridge 1", False)


def test_a_model_that_knows_where_things_are_beats_the_planner_alone(tmp_path, games):
    world = open_world(changed_world(tmp_path / "w"))
    world.save_knowledge(Knowledge(facts=world.knowledge().facts))  # no priors
    alone, guided = 0, 0
    for entry in games[:6]:

        def oracle(request, entry=entry):
            """It names the place of the item until it is there, and then takes the planner's advice."""
            game, last = open_game(entry.path), request["messages"][-1]["content"]
            if advice := re.search(r"- (.*): about .* \(the planner's choice\)", last):
                proposal = request["messages"][-2]["content"]
                return proposal if proposal.startswith(("go to", "open")) else advice[1]
            for message in request["messages"]:
                if message["role"] == "assistant":
                    game.step(message["content"])
            return game.expert_plan()[0]

        with ScriptedServer(oracle) as server:
            episode = played(agent_for(server, "mpc", world=world.folder), entry)
        assert episode.won
        guided += len(episode.steps)
        alone += len(played(load_agent(world=world.folder), entry).steps)
    assert guided < 0.7 * alone


def test_examples_are_similar_wins_and_never_from_a_scored_split(tmp_path, heating):
    for split in ("train", "valid_unseen"):
        make_games(tmp_path, 6, seed=3, split=split)
        play(tmp_path, split, out=tmp_path / split)
    with ScriptedServer("look") as server:
        first_step(server, "llm", heating, examples=tmp_path / "train")
        with pytest.raises(InputError, match="scored split"):
            agent_for(server, "llm", examples=tmp_path / "valid_unseen")
    assert re.search(r"\nheat \w+ \d with microwave 1\n", server.requests[0]["messages"][0]["content"])


@pytest.mark.skipif(
    not os.environ.get("WORLDGEN_TEST_LLAMA"), reason="source .ci/llama to start a real server"
)
def test_mpc_wins_with_a_real_tiny_model(tmp_path):
    make_games(tmp_path, 1, seed=3)
    model = ModelSettings(base_url=os.environ["WORLDGEN_TEST_LLAMA"], max_reply_tokens=10)
    score = play(tmp_path, "train", policy="mpc", model=model, out=tmp_path / "run")
    assert score.won == 1
    assert score.tokens > 0
