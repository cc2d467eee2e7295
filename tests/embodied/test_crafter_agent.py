import json

import pytest

import worldgen
from arenas import Arena, edited_world
from scripted_server import ScriptedServer
from worldgen.errors import InputError
from worldgen.runs import open_run
from worldgen.runs.events import Episode

LAVA_HARM = "(entered lava) (decrease (have health) 9)"
HALVES = "." * 20 + "@" + "_" * 20
MOAT = """
    .......
    .!!!!..
    @!T!...
    .!!!!.T
"""


@pytest.fixture
def play(tmp_path):
    def play(arena, name="run", **settings):
        out = tmp_path / name
        worldgen.play_environment(arena, worldgen.PlaySettings(split="train", limit=1, out=out, **settings))
        return next(iter(open_run(out).events(Episode)))

    return play


def test_it_plans_all_the_way_to_the_diamond(play):
    episode = play(Arena(max_steps=150, wood=9))
    assert episode.achievements["collect_diamond"]
    assert not any(step.refused for step in episode.steps)


def test_the_recipes_come_from_the_world(play, tmp_path):
    def wood_at_the_first_table(episode):
        step = next(step for step in episode.steps if step.command == "place_table")
        return int(step.observation.partition("wood ")[2][0])

    dear = edited_world(tmp_path / "world", "(>= (have wood) 2)", "(>= (have wood) 9)")
    assert wood_at_the_first_table(play(Arena(max_steps=60))) < 9
    assert wood_at_the_first_table(play(Arena(max_steps=60), "dear", world=dear)) == 9


def test_a_recipe_may_take_either_of_two_stations(play, tmp_path):
    either = edited_world(
        tmp_path / "world",
        "(and (near table) (>= (have wood) 1))",
        "(and (or (near furnace) (near table)) (>= (have wood) 1))",
    )
    assert play(Arena(max_steps=40, wood=9), world=either).achievements["make_wood_pickaxe"]


def test_what_harms_comes_from_the_world(play, tmp_path):
    careful = play(Arena(MOAT, 30))
    assert careful.achievements["collect_wood"]
    assert "health 9/9" in careful.last_observation
    careless = play(
        Arena(MOAT, 30), "careless", world=edited_world(tmp_path / "w", LAVA_HARM, "(entered lava)")
    )
    assert "health 0/9" in careless.last_observation


def test_thirst_comes_before_the_aims(play):
    steps = play(Arena("T@......~ T........ T........", 30, drink=2)).steps
    actions = [step.action for step in steps if step.command == "do"]
    assert actions[0] == "(collect_water)"


@pytest.mark.parametrize(("material", "move"), [("SAND ", "move_left"), ("Path", "move_right")])
def test_priors_guide_the_search_in_any_letter_case(play, tmp_path, material, move):
    world = edited_world(tmp_path / "world", LAVA_HARM, LAVA_HARM)
    priors = {kind: {material: 1} for kind in ("Tree", "Water", "Cow", "Grass", "Skeleton", "Zombie")}
    (world / "knowledge.json").write_text(json.dumps({"priors": priors}))
    assert [step.command for step in play(Arena(HALVES, 3), world=world).steps] == [move] * 3


def test_it_explores_for_what_it_needs(play):
    assert play(Arena(" ".join(["." * 30, "@" + "." * 28 + "T", "." * 30]), 40)).achievements["collect_wood"]


def test_it_fights_what_the_world_says_bites(play):
    assert play(Arena("..... .@.Z. .....", 20, stone_sword=1, health=6)).achievements["defeat_zombie"]


def test_it_walls_itself_in_to_sleep(play):
    steps = play(
        Arena(" ".join(["." * 9] * 4 + ["....@...."] + ["." * 9] * 4), 50, energy=2, stone=9, wood_pickaxe=1)
    ).steps
    bedtime = next(step for step in steps if step.command == "sleep")
    assert bedtime.observation.partition("Creatures")[0].count("stone") >= 6


def test_an_action_that_keeps_failing_is_set_aside(play, tmp_path):
    world = edited_world(tmp_path / "world", "(facing iron) (>= (have stone_pickaxe) 1)", "(facing iron)")
    episode = play(Arena("i@.....T ........", 30), world=world)
    assert sum(step.action == "(collect_iron)" for step in episode.steps) == 3
    assert episode.achievements["collect_wood"]


def test_a_world_that_does_not_fit_is_named(play, tmp_path, caplog):
    with pytest.raises(InputError, match=r"collect_tree changes \(have tree\), which the game never shows"):
        play(Arena(), world=edited_world(tmp_path / "a", "(increase (have wood)", "(increase (have tree)"))
    more = edited_world(tmp_path / "b", "(increase (have sapling) 1)", "(increase (have sapling) 2)")
    play(Arena(max_steps=1), "more", world=more)
    assert "(increase (have sapling) 1), which is no effect of collect_grass" in caplog.text


@pytest.mark.parametrize(
    ("reply", "reason"),
    [("move_right", "stepping on lava would kill you"), ("make_wood_sword", "a table in one of the eight")],
)
def test_guarded_vetoes_by_the_world(play, reply, reason):
    with ScriptedServer(reply, "move_up") as server:
        step = play(Arena(MOAT, 1), policy="guarded", model=server.settings()).steps[0]
    assert reason in step.vetoes[reply]
    assert step.command == "move_up"


def test_a_model_is_told_in_words_what_a_command_lacks_and_what_the_plan_is_for(play):
    with ScriptedServer("place_table\nmove_up", "move_up") as server:
        step = play(Arena("T.@..", 1), policy="mpc", model=server.settings()).steps[0]
    assert step.calls[-1].messages[-1].content.splitlines()[1:4] == [
        '- move_left: the planner\'s choice, on its way to the achievement "wood collected", by `do` at tree',
        "- move_up: possible, and not fatal",
        '- Not "place_table": it needs grass or sand or path in front of you and 2 wood, but you have 0 wood',
    ]


@pytest.mark.parametrize(("policy", "survives"), [("llm", False), ("mpc", True)])
def test_a_model_that_walks_into_lava(play, policy, survives):
    with ScriptedServer("Action: move_right") as server:
        episode = play(Arena(MOAT, 4), policy=policy, model=server.settings())
    assert ("health 9/9" in episode.last_observation) == survives


def test_an_episode_is_exported_and_reported(play, tmp_path):
    episode = play(Arena(max_steps=40))
    assert not episode.won
    texts = {}
    for view in ("policy", "dynamics"):
        worldgen.export_runs([tmp_path / "run"], tmp_path / f"{view}.jsonl", view=view)
        texts[view] = (tmp_path / f"{view}.jsonl").read_text()
    replies = [
        turn["content"] for turn in json.loads(texts["policy"])["messages"] if turn["role"] == "assistant"
    ]
    last_unlocked = max(at for at, step in enumerate(episode.steps) if step.reward > 0.5)
    assert replies == [step.command for step in episode.steps[: last_unlocked + 1]]
    assert "Now true: (= (have wood) 1) (collected wood) (facing grass)" in texts["dynamics"]
    assert episode.steps[0].belief["map"]["-3 0 tree"]
    assert episode.steps[0].belief["position"] == {"0 0": True}
