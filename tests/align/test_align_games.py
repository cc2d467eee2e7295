import json
import os

import pytest

from households import change_rule, keep_only, played
from worldgen.api.agent import load_agent
from worldgen.api.align import align_world
from worldgen.api.games import make_games
from worldgen.cli import main
from worldgen.errors import InputError
from worldgen.world import open_world


def lines(alignment, action):
    return {f"{change.sign} {change.text}" for change in alignment.changes if change.action == action}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("(heatable ?o)", "(heatable ?o) (opened ?r)", {"+ (not (closed ?r))"}),
        ("(isA ?r MicrowaveType)", "(isA ?r FridgeType)", {"- (is-a ?r microwave)", "+ (is-a ?r fridge)"}),
    ],
)
def test_a_changed_rule_is_learned_and_then_never_refused(tmp_path, old, new, expected):
    change_rule(keep_only(make_games(tmp_path, 24, seed=6), "heat"), old, new)
    alignment = align_world(tmp_path / "w", tmp_path, episodes=10)
    assert lines(alignment, "heat") == expected
    (entry,) = change_rule(keep_only(make_games(tmp_path / "new", 6, seed=7), "heat"), old, new)
    episode = played(load_agent(world=alignment.world), entry)
    assert episode.won
    assert all(step.excused == step.refused for step in episode.steps)


def test_from_scratch_it_learns_to_carry_things_and_remembers_no_room(tmp_path):
    keep_only(make_games(tmp_path, 60, seed=6), "simple")
    alignment = align_world(tmp_path / "w", tmp_path, from_scratch=True, episodes=10)
    assert {"+ (at ?r)", "+ (in ?i ?r)", "+ (holding ?i)"} <= lines(alignment, "take")
    knowledge = open_world(alignment.world).knowledge()
    assert knowledge.priors
    assert not any(
        character.isdigit() for name in [*knowledge.facts, *knowledge.priors] for character in name
    )
    assert played(load_agent(world=alignment.world), make_games(tmp_path / "new", 1, seed=7)[0]).won


def test_the_same_seed_gives_the_same_world(tmp_path):
    make_games(tmp_path, 6, seed=6)
    worlds = [align_world(tmp_path / name, tmp_path, episodes=1).world for name in "ab"]
    assert len({(world / "run/events.jsonl").read_text() for world in worlds}) == 1


@pytest.mark.parametrize("split", ["valid_seen", "valid_unseen", "eval_out_of_distribution"])
def test_nothing_is_learned_from_a_scored_split(tmp_path, split):
    make_games(tmp_path, 1, split=split)
    with pytest.raises(InputError, match="is scored"):
        align_world(tmp_path / "w", tmp_path, split)
    assert not (tmp_path / "w").exists()


def test_an_interrupt_keeps_what_was_learned(tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    make_games(tmp_path, 6, seed=6)
    with pytest.raises(KeyboardInterrupt):
        align_world(tmp_path / "w", tmp_path, from_scratch=True, progress=interrupt)
    assert "(at ?r)" in open_world(tmp_path / "w").source("pddl").partition(":action go-to")[2]


@pytest.mark.parametrize(
    "arguments", [["d.pddl"], ["alfworld", "--traces", "t"], ["d", "--traces", "t", "--survey"]]
)
def test_flags_of_the_other_form_are_refused(tmp_path, capsys, arguments):
    assert main(["align", *arguments, "--out", str(tmp_path / "w")]) == 2
    assert "alfworld" in capsys.readouterr().err


def test_the_demo_fails_learns_wins_and_can_be_run_again(tmp_path, capsys):
    out = tmp_path / "demo"
    out.mkdir()
    for time, name in enumerate(["sft.jsonl", ".worldgen-demo", "report.html"]):
        (out / name).write_text(name)
        os.utime(out / name, (time, time))
    assert main(["demo", "--out", str(out)]) == 0
    story = capsys.readouterr().out
    assert [path.read_text() for path in out.glob("*-earlier*")] == ["report.html"]  # edited since
    assert "(is-clean ?i)" in story
    assert "shipped world: won 36" not in story
    assert "repaired world: won 36 of 36" in story
    assert all(json.loads(line)["messages"] for line in (out / "sft.jsonl").read_text().splitlines())


def test_the_demo_leaves_other_folders_alone(tmp_path):
    (tmp_path / "sft.jsonl").write_text("mine")
    assert main(["demo", "--out", str(tmp_path)]) == 2
    assert (tmp_path / "sft.jsonl").read_text() == "mine"


def test_after_a_stop_the_same_command_finishes_and_keeps_an_edit(tmp_path):
    def interrupt(progress):
        raise KeyboardInterrupt

    make_games(tmp_path, 6, seed=6)
    whole, out = align_world(tmp_path / "whole", tmp_path, episodes=2).world, tmp_path / "stopped"
    with pytest.raises(KeyboardInterrupt):
        align_world(out, tmp_path, episodes=2, progress=interrupt)
    (out / "domain.pddl").write_text("; mine")
    with pytest.raises(InputError, match="seed"):
        align_world(out, tmp_path, episodes=2, seed=1)
    align_world(out, tmp_path, episodes=2)
    for name in ("domain.pddl", "knowledge.json", "run/events.jsonl"):
        assert (out / name).read_text() == (whole / name).read_text()
    assert (out / "domain-earlier.pddl").read_text() == "; mine"
    with pytest.raises(InputError, match="already exists"):
        align_world(out, tmp_path, episodes=2)
