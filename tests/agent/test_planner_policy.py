import re

import pytest

from households import change_rule, changed_world, commands, keep_only, played
from worldgen.agent.priors import chances
from worldgen.api.agent import load_agent
from worldgen.api.games import make_games, open_game
from worldgen.envs.adapter import Scene
from worldgen.errors import InputError
from worldgen.world import Knowledge

ROOM = "You are in the middle of a room. Looking quickly around you, you see a desk 1, and a shelf 1.\n\n"


@pytest.mark.parametrize("wording", ["current", "legacy"])
def test_wins_in_either_wording_and_is_refused_only_at_shared_locations(tmp_path, wording):
    agent = load_agent()
    episodes = [played(agent, entry) for entry in make_games(tmp_path, 12, seed=4, wording=wording)]
    assert all(episode.won for episode in episodes)
    assert all(step.excused == step.refused for episode in episodes for step in episode.steps)
    assert any("in/on" in command for one in episodes for command in commands(one)) == (wording == "legacy")


def test_a_plain_harness_gets_the_same_commands_each_time(games):
    agent, given = load_agent("alfworld", policy="planner", world=None), []
    for entry in (games[0], games[1], games[0]):
        game = open_game(entry.path)
        agent.reset()
        turn, sent = game.reset(), []
        while not turn.won and len(sent) < 50:
            sent.append(agent.act(turn.observation))
            turn = game.step(sent[-1])
        assert turn.won
        given.append(sent)
    assert given[0] == given[2]


def test_a_world_without_heat_loses_only_the_heating_tasks(tmp_path, games, caplog):
    world = changed_world(tmp_path / "w")
    text = (world / "domain.pddl").read_text()
    (world / "domain.pddl").write_text(re.sub(r"\(:action heat.*?\n\n", "", text, flags=re.S))
    agent = load_agent(world=world)
    assert "has no action heat" in caplog.text
    for entry in games[:6]:
        episode = played(agent, entry)
        assert episode.won != ("heat" in entry.task_type)
        assert episode.won or "no action makes (is-hot" in episode.reason


def test_a_changed_domain_changes_what_the_agent_does(tmp_path, heating):
    world = changed_world(tmp_path / "w", "(heatable ?i))", "(heatable ?i) (is-cool ?i))")
    assert not any(command.startswith("cool") for command in commands(played(load_agent(), heating)))
    verbs = [command.split()[0] for command in commands(played(load_agent(world=world), heating))]
    assert verbs.index("cool") < verbs.index("heat")


@pytest.mark.parametrize(
    ("old", "new", "named"),
    [
        ("is-hot", "warm", "predicate warm"),
        ("(:action clean", "(:action rinse", "action rinse"),
        (":parameters (?i - item ?r - receptacle)", ":parameters (?r - receptacle ?i - item)", "take"),
        (":effect (is-on ?i)", ":effect (portable ?i)", "changes portable"),
    ],
)
def test_a_world_that_contradicts_the_vocabulary_is_refused(tmp_path, old, new, named):
    with pytest.raises(InputError, match=named):
        load_agent(world=changed_world(tmp_path / "w", old, new))


@pytest.mark.parametrize(
    "rule",
    [
        ("(isA ?r MicrowaveType)", "(isA ?r FridgeType)"),
        ("(heatable ?o)", "(heatable ?o) (isHot ?o)"),
    ],
)
def test_a_refused_command_is_never_repeated_in_the_same_state(tmp_path, rule):
    (entry,) = change_rule(keep_only(make_games(tmp_path, 6, seed=5), "heat"), *rule)
    game, refused = open_game(entry.path), []
    game.reset()
    for step in played(load_agent(), entry).steps:
        if step.refused:
            refused.append((step.command, game.step("look").observation, game.save()))
        game.step(step.command)
    assert refused
    assert all(one != other for index, one in enumerate(refused) for other in refused[:index])


def test_a_surprise_leads_to_another_way_at_once(tmp_path):
    entries = keep_only(make_games(tmp_path, 6, seed=5), "heat")
    (entry,) = change_rule(entries, "(heatable ?o)", "(heatable ?o) (opened ?r)")
    episode = played(load_agent(), entry)
    assert episode.won
    assert sum(step.refused and not step.excused for step in episode.steps) <= 4


def test_looking_into_a_shut_place_is_not_tried_for_ever(tmp_path, games):
    agent = load_agent(world=changed_world(tmp_path / "w", "(in ?i ?r) (not (closed ?r))", "(in ?i ?r)"))
    looks = [[one for one in commands(played(agent, entry)) if "examine" in one] for entry in games]
    assert any(looks)
    assert all(each.count(look) <= 2 for each in looks for look in each)


def test_a_missing_thing_is_reported_after_every_place_was_searched():
    agent = load_agent()
    command = agent.act(ROOM + "Your task is to: look at pen under the desklamp.")
    for _ in range(2):
        place = command.removeprefix("go to ")
        command = agent.act(f"You arrive at {place}. On the {place}, you see nothing.")
    assert agent.stuck == "every place has been searched, and there is no pen"


def test_an_unseen_kind_is_looked_for_where_its_like_is():
    knowledge = Knowledge(priors={"winebottle": {"fridge": 0.5}, "pen": {"desk": 0.9}})
    scene = Scene({}, frozenset(), (), {"desk-1": "desk", "fridge-1": "fridge"}, ("desk-1", "fridge-1"))
    assert next(iter(chances(knowledge, scene, "waterbottle"))) == "fridge-1"
    assert next(iter(chances(knowledge, scene, "stapler"))) == "desk-1"


def test_knowledge_may_be_typed_in_any_case_and_spacing():
    typed = Knowledge(
        facts={" (Heatable\xa0 Egg)": True}, priors={"Egg": {"Fridge": 0.5}, "pen": {"desk": 0.9}}
    )
    scene = Scene({}, frozenset(), (), {"desk-1": "desk", "fridge-1": "fridge"}, ("desk-1", "fridge-1"))
    assert typed.facts == {"heatable egg": True}
    assert next(iter(chances(typed, scene, "egg"))) == "fridge-1"


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"facts": {"Heatable egg": True, "heatable egg": False}}, "both true and false"),
        ({"priors": {"egg": {"fridge": float("inf")}}}, "finite"),
    ],
)
def test_knowledge_that_cannot_be_meant_is_refused(given, cause):
    with pytest.raises(ValueError, match=cause):
        Knowledge(**given)


@pytest.mark.parametrize("settings", [{"environment": "minecraft"}, {"policy": "best"}, {"policy": "mpc"}])
def test_bad_settings_are_named(settings):
    with pytest.raises(InputError, match=r"minecraft|best|OPENAI_BASE_URL"):
        load_agent(**settings)


@pytest.mark.parametrize("wording", ["current", "legacy"])
def test_wins_when_the_harness_cuts_off_the_arrival(tmp_path, wording):
    agent, game = load_agent(), open_game(make_games(tmp_path, 1, wording=wording)[0].path)
    turn = game.reset()
    while not (turn.won or agent.stuck):
        turn = game.step(agent.act(re.sub(r"You arrive at .*?\. ", "", turn.observation)))
    assert turn.won
