import random

import pytest

import worldgen
from arenas import Arena, crafter
from worldgen.agent.rules import load_rules
from worldgen.align.embodied.learner import EmbodiedLearner
from worldgen.align.embodied.trials import Trial
from worldgen.envs.adapter import Attempt
from worldgen.envs.crafter.words import ACHIEVEMENTS, AMOUNTS, BODY, VOCABULARY, facing, have, near
from worldgen.world import open_world, shipped_world
from worldgen_planner import write_formula


def align(out, steps, **settings):
    return worldgen.align_environment(
        Arena(max_steps=200), out, worldgen.AlignSettings(steps=steps, **settings)
    )


def lines_of(alignment, action):
    return {f"{change.sign} {change.text}" for change in alignment.changes if change.action == action}


def achievements(world, out):
    settings = worldgen.PlaySettings(world=world, limit=1, out=out)
    return worldgen.play_environment(Arena(max_steps=80), settings).achievements


def test_the_right_world_is_not_changed(tmp_path):
    alignment = align(tmp_path / "world", 400)
    assert (alignment.changes, alignment.unexplained, alignment.steps) == ([], [], 400)
    assert "make_stone_pickaxe" not in alignment.unexercised
    assert open_world(tmp_path / "world").source("pddl") == shipped_world("crafter").source("pddl")


def test_changed_rules_are_found_and_used(tmp_path, monkeypatch, caplog):
    rules = crafter.constants
    monkeypatch.setitem(rules.collect["stone"], "require", {})
    monkeypatch.setitem(rules.place["table"], "uses", {"stone": 3})
    monkeypatch.setitem(rules.place["plant"], "where", ["grass", "sand"])
    monkeypatch.setitem(rules.collect["tree"], "leaves", "sand")
    alignment = align(tmp_path / "world", 450)
    assert lines_of(alignment, "collect_stone") == {"- (>= (have wood_pickaxe) 1)"}
    assert lines_of(alignment, "collect_tree") == {"- (facing grass)", "+ (facing sand)"}
    assert lines_of(alignment, "place_table") == {
        *("- (>= (have wood) 2)", "- (decrease (have wood) 2)"),
        *("+ (>= (have stone) 3)", "+ (decrease (have stone) 3)"),
    }
    assert "+ (or (facing grass) (facing sand))" in lines_of(alignment, "place_plant")
    assert "failed for lack of only this" in str(alignment)
    assert not caplog.records  # the domain was edited in place
    assert achievements(None, tmp_path / "before")["make_wood_pickaxe"] == 0
    assert achievements(tmp_path / "world", tmp_path / "after")["make_wood_pickaxe"] == 100


def test_it_learns_from_the_names_alone(tmp_path):
    alignment = align(tmp_path / "world", 300, from_scratch=True)
    assert {"+ (facing tree)", "+ (increase (have wood) 1)"} <= lines_of(alignment, "collect_tree")
    assert achievements(tmp_path / "world", tmp_path / "after")["place_table"] == 100


@pytest.fixture
def learner():
    rules = load_rules(shipped_world("crafter"), VOCABULARY)
    actions = {**VOCABULARY.declarations.actions, **rules.domain.actions}
    return EmbodiedLearner(rules._replace(domain=rules.domain._replace(actions=actions)), BODY)


def collect(learner, material, before, gains):
    values = {have(name): before.get(name, 5 if have(name) in BODY.vitals else 0) for name in AMOUNTS}
    after = {term: BODY.clamp(value + gains.get(term.args[0], 0)) for term, value in values.items()}
    facts, worked = frozenset({facing(material), *ACHIEVEMENTS}), bool(gains)
    learner.add(Trial(Attempt(f"collect_{material}", worked, facts, values, facts, after), "test"))


def test_a_chance_and_its_condition_are_told_apart(learner):
    chance = random.Random(0)
    for count in range(200):
        has_tool = count % 2
        gains = {"coal": 1} if has_tool and chance.random() < 0.3 else {}
        collect(learner, "sand", {"wood_pickaxe": has_tool, "wood": chance.randint(0, 3)}, gains)
    learner.fit("collect_sand")
    precondition = learner.rules.domain.actions["collect_sand"].precondition
    assert write_formula(precondition) == "(and (facing sand) (>= (have wood_pickaxe) 1))"
    assert learner.rule("collect_sand").changes == {have("coal"): (1, pytest.approx(0.3, abs=0.1))}


def test_bad_luck_a_full_store_and_drift_change_nothing(learner):
    for count in range(20):
        collect(learner, "grass", {}, {})
        collect(learner, "water", {"drink": 9}, {})
        collect(learner, "water", {}, {"drink": 1, "food": -(count == 0), "health": int(count == 7)})
    assert learner.rules == learner.first


def test_a_station_is_blamed_before_whatever_else_was_held(learner):
    for stations, stone, worked in [(["table"], 0, False), (["table", "furnace"], 2, True)]:
        values = dict.fromkeys(map(have, AMOUNTS), 0) | {have("wood"): 3, have("stone"): stone}
        after = values | {have("wood"): 2, have("wood_sword"): 1} if worked else values
        facts = frozenset({*map(near, stations), *ACHIEVEMENTS})
        learner.add(Trial(Attempt("make_wood_sword", worked, facts, values, facts, after), "test"))
    precondition = learner.rules.domain.actions["make_wood_sword"].precondition
    assert write_formula(precondition) == "(and (near table) (>= (have wood) 1) (near furnace))"


def test_a_drink_that_harms_is_learned(learner):
    for _ in range(5):
        collect(learner, "water", {}, {"drink": 2, "health": -1})
    assert learner.rule("collect_water").changes == {have("drink"): (2, 1), have("health"): (-1, 1)}
