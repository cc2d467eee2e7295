"""An environment of one's own with numbers, from the check to the report."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import pytest

import worldgen
from kiln import NAMES, WORLD, Adapter, Kiln
from worldgen import Vocabulary
from worldgen.errors import InputError
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen_planner import Atom, parse_domain

HEAT, WOOD = Atom("heat"), Atom("wood")
TOO_COOL, TOO_HOT = ("(HEAT) 50", "(HEAT) 30"), ("(HEAT) 50", "(HEAT) 80")
WRONG_AMOUNT = "(heat) 12.5", "(heat) 20"


@pytest.fixture
def world(tmp_path):
    def edited(*edits):
        text = WORLD
        for old, new in edits:
            assert old in text
            text = text.replace(old, new)
        (tmp_path / "world").mkdir()
        (tmp_path / "world/domain.pddl").write_text(text)
        return tmp_path / "world"

    return edited


def kiln_with(change):
    """The kiln, with each scene passed through `change(scene, command)`."""

    class Changed(Adapter):
        def observe(self, text, command):
            return change(super().observe(text, command), command)

    return type("Changed", (Kiln,), {"adapter": lambda self: Changed()})()


def play(world, tmp_path, environment=None, **settings):
    settings = worldgen.PlaySettings(world=world, out=tmp_path / "run", **settings)
    return worldgen.play_environment(environment or Kiln(), settings)


def align(tmp_path, environment=None, **settings):
    return worldgen.align_environment(
        environment or Kiln(), tmp_path / "out", worldgen.AlignSettings(**settings)
    )


def test_the_right_world_passes_the_check_and_is_never_refused(world, tmp_path):
    folder = world()
    assert not worldgen.check_environment(Kiln(), folder).findings
    score = play(folder, tmp_path)
    assert (score.won, score.invalid_actions) == (4, 0)


def test_the_compact_prompt_has_the_amounts(world, tmp_path):
    score = play(world(), tmp_path, compact=True, limit=1)
    (episode,) = open_run(score.run).events(Episode)
    heats = [float(re.search(r"Known: .*\bheat = ([\d.]+)", step.summary)[1]) for step in episode.steps]
    assert 12.5 in {after - before for before, after in pairwise(heats)}


def test_a_refusal_makes_the_agent_try_a_wider_margin(world, tmp_path):
    score = play(world(TOO_COOL, WRONG_AMOUNT), tmp_path)
    assert score.won == 4 and 0 < score.invalid_actions <= 3 * score.episodes


def test_a_refusal_that_no_margin_ends_is_given_up(world, tmp_path):
    class Cracked(Kiln):
        max_steps = 2000

        def open(self, task):
            game = super().open(task)
            step = game.step
            game.step = lambda command: step("smash" if command == "fire jug" else command)
            return game

    score = play(world(), tmp_path, Cracked(), limit=1)
    (episode,) = open_run(score.run).events(Episode)
    assert not episode.won and score.invalid_actions <= 8


@pytest.mark.parametrize("edits", [[], [TOO_COOL, WRONG_AMOUNT], [TOO_HOT]], ids=["right", "lax", "strict"])
def test_play_restores_the_text_of_the_right_world(world, tmp_path, edits):
    result = align(tmp_path, world=world(*edits))
    assert (result.world / "domain.pddl").read_text() == WORLD
    assert not result.unexplained and len(result.changes) == 2 * len(edits)


def test_a_number_that_is_never_shown_explains_nothing(world, tmp_path, monkeypatch):
    declared = "(:functions", "(:functions (ash)"
    monkeypatch.setattr(Adapter, "vocabulary", Vocabulary(parse_domain(NAMES.replace(*declared)).value))
    result = align(tmp_path, world=world(declared, TOO_COOL, WRONG_AMOUNT))
    assert (result.world / "domain.pddl").read_text() == WORLD.replace(*declared)


def test_the_rules_are_learned_from_nothing(world, tmp_path):
    result = align(tmp_path, from_scratch=True)
    assert worldgen.compare(result.world, world()).equivalent
    assert "total-cost" not in (result.world / "domain.pddl").read_text()


def test_a_number_out_of_sight_is_predicted_and_teaches_nothing(world, tmp_path):
    def hide_the_heat(scene, command):
        if command in (None, "chop"):
            return replace(scene, revealed={HEAT})
        return replace(scene, values={**scene.values, HEAT: 0}, unseen={HEAT})

    folder, environment = world(), kiln_with(hide_the_heat)
    score = play(folder, tmp_path, environment)
    assert (score.won, score.invalid_actions) == (4, 0)
    logged = [
        step.belief.get("values", {}) for one in open_run(score.run).events(Episode) for step in one.steps
    ]
    assert logged and not any("(= (heat) 0)" in values for values in logged)
    assert not align(tmp_path, environment, world=folder, episodes=4).changes


@pytest.mark.parametrize(
    ("values", "code", "words"),
    [
        ({Atom("wodo"): 1}, "outside-vocabulary", "did you mean wood"),
        ({Atom("size"): 1}, "outside-vocabulary", "has 0 arguments"),
        ({Atom("size", ("urn",)): 1}, "unknown-object", "names urn"),
        ({WOOD: float("nan")}, "wrong-interface", "must be a number"),
        ({WOOD: "3"}, "wrong-interface", "must be a number"),
        ({"wood": 3}, "wrong-interface", "must be a worldgen_planner.Atom"),
    ],
)
def test_the_check_names_a_value_that_does_not_fit(world, values, code, words):
    environment = kiln_with(lambda scene, command: replace(scene, values={**scene.values, **values}))
    (finding,) = worldgen.check_environment(environment, world()).findings
    assert finding.code == code and words in finding.message


def test_the_check_names_a_number_that_changes_unforeseen(world):
    def leak(scene, command):
        return replace(
            scene, values={**scene.values, WOOD: scene.values[WOOD] + (scene.outcome == "refused")}
        )

    folder = world(WRONG_AMOUNT)
    (finding,) = worldgen.check_environment(Kiln(), folder).findings
    assert finding.code == "unforeseen-effect" and "(heat) becomes" in finding.message
    messages = [finding.message for finding in worldgen.check_environment(kiln_with(leak), folder).findings]
    assert any("a refused command changed (wood)" in message for message in messages)


def test_a_world_with_a_function_that_the_vocabulary_lacks_is_refused(world, tmp_path):
    with pytest.raises(InputError, match="does not declare the function logs"):
        play(world(("(wood)", "(logs)")), tmp_path)


def test_export_and_the_report_show_the_numbers(world, tmp_path, command):
    run = play(world(), tmp_path, split="train", limit=1).run
    assert command("export", run, "--view", "dynamics", "--out", tmp_path / "rows.jsonl")[0] == 0
    rows = [json.loads(line)["messages"] for line in (tmp_path / "rows.jsonl").read_text().splitlines()]
    asked, answer = next(row[1:] for row in rows if "This command worked: chop" in row[1]["content"])
    wood = int(asked["content"].split("(= (wood) ")[1].split(")")[0])
    assert answer["content"] == f"Now true: (= (wood) {wood + 3})\nNo longer true: nothing"
    assert command("report", run, "--out", tmp_path / "report.html")[0] == 0
    assert f"(= (wood) {wood + 3})" in (tmp_path / "report.html").read_text()
