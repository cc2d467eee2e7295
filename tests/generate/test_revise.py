"""A revision changes what was asked, and nothing of the owner's is lost."""

import json
import random
import re
from pathlib import Path

import pytest

import worldgen
from scripted_server import ScriptedServer, refusal
from scripted_team import LIGHT, LIGHTS_FROM_AFAR, RIGHT, SPEC, WALK, TeamServer, edit, pddl, units
from worldgen.checks.pddl import compare_domains
from worldgen.checks.pddl.mutations import action_mutants
from worldgen.checks.pddl.suite import load_suite
from worldgen.cli import main
from worldgen.generate import versions
from worldgen.generate.kinds.pddl_layout import merged
from worldgen.generate.kinds.program_layout import with_comments
from worldgen_planner import parse_domain, write_domain

ROOT = Path(__file__).parents[2]
OWNED = "; Ours.\n" + RIGHT.replace("(path ?from ?to))", "(path ?from ?to)) ; one way only")
REQUEST = "One may only walk from a lit place."
LIT_WALK = edit("(and (at ?from) (path", "(and (lit ?from) (at ?from) (path")
LIT = {**WALK, "name": "lit walk", "state": "(at a) (path a b) (lit a)", "needs": "(at a) (path a b) (lit a)"}


def ruling(stands, quote=""):
    return json.dumps({"rulings": [{"test": "walk", "stands": stands, "quote": quote}]})


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def world(out):
    (out / "problems").mkdir(parents=True)
    (out / "spec.md").write_text(SPEC)
    (out / "domain.pddl").write_text(OWNED)
    (out / "tests.json").write_text(json.dumps({"format": 1, "units": [WALK, LIGHT]}))
    (out / "notes.txt").write_text("mine")
    return out


@pytest.fixture
def revise(world):
    def run(target=world, options=None, **scripts):
        usual = {
            "developer": [LIT_WALK],
            "judge": [ruling(False, "only walk from a lit")],
            "tester": [units(LIT)],
        }
        with TeamServer(**usual | scripts) as server:
            model = worldgen.ModelSettings(base_url=server.url, retries=0)
            given = {"request": REQUEST} if options is None else options
            return worldgen.revise_world(target, model=model, rounds=2, **given), server

    return run


def test_a_request_changes_one_line_and_names_the_test_that_it_contradicts(world, revise):
    before = contents(world)
    result, server = revise()
    assert (result.verdict.rating, server.roles) == ("verified", ["developer", "judge", "tester"])
    assert (world / "domain.pddl").read_text() == OWNED.replace(
        "(and (at ?from)", "(and (lit ?from) (at ?from)"
    )
    assert [item.code for item in result.comparison.differences] == ["different-precondition"]
    assert result.verdict.contradicted == ["walk"]
    assert [test.name for test in load_suite(world).tests] == ["light", "lit walk"]
    assert [test.name for test in load_suite(world / "revisions/1/outdated").tests] == ["walk"]
    assert contents(result.earlier).items() <= before.items() and len(contents(result.earlier)) == 3
    assert (world / "spec.md").read_text().endswith(f"- {REQUEST}\n")
    assert [path.name for path in world.parent.iterdir()] == [world.name]
    assert worldgen.check(world).passed


@pytest.mark.parametrize("judge", [ruling(True), ruling(False, "words that nobody wrote"), "no JSON"])
def test_an_owners_test_stands_unless_the_change_is_quoted_and_a_failure_changes_nothing(
    world, revise, judge
):
    before = contents(world)
    result, server = revise(judge=[judge], developer=[LIT_WALK, 'DISPUTE "walk": it is old'])
    assert (result.verdict.rating, result.earlier) == ("failed", None)
    assert 'test "walk"' in result.verdict.reason and "owner's tests" in server.prompts("developer")[1]
    assert contents(world) == before and "(lit ?from)" in result.world.source("pddl")


def test_a_developer_that_says_nothing_usable_has_not_made_the_change(world, revise):
    before = contents(world)
    assert not revise(developer=["I would rather not."])[0].passed
    assert contents(world) == before


def test_a_stopped_revision_changes_nothing_and_resumes(world, revise):
    before = contents(world)
    with pytest.raises(worldgen.InputError):
        revise(tester=[refusal(401, "no")])
    assert contents(world) == before
    result, server = revise()
    assert (result.passed, server.roles) == (True, ["tester"])


def test_an_interruption_while_the_files_are_replaced_is_undone(world, revise, monkeypatch):
    before, copy = contents(world), versions.shutil.copyfile

    def interrupt(source, target, **options):
        if ".revision-" in str(source) and Path(source).name == "tests.json":
            raise KeyboardInterrupt
        return copy(source, target, **options)

    monkeypatch.setattr(versions.shutil, "copyfile", interrupt)
    with pytest.raises(KeyboardInterrupt):
        revise()
    assert contents(world) == before


def test_a_kill_while_the_files_are_replaced_is_noticed_and_the_same_command_finishes(
    world, revise, monkeypatch
):
    copy = versions.copy_whole

    def die(source, target):
        if ".revision-" in str(source) and source.name == "tests.json":
            raise KeyboardInterrupt
        copy(source, target)

    with monkeypatch.context() as killed, pytest.raises(KeyboardInterrupt):
        killed.setattr(versions, "copy_whole", die)
        killed.setattr(versions.ExitStack, "callback", lambda *_, **__: None)  # a kill runs no handler
        revise()
    with pytest.raises(worldgen.InputError, match="half revised"):
        worldgen.check(world)
    result, server = revise()
    assert (result.passed, server.requests) == (True, [])
    assert (result.earlier / "domain.pddl").read_text() == OWNED
    assert worldgen.check(world).passed


def test_an_edit_to_the_world_during_the_revision_is_not_overwritten(world, revise):
    def edits_meanwhile(request):
        (world / "domain.pddl").write_text(RIGHT)
        return units(LIT)

    with pytest.raises(worldgen.InputError, match="edited meanwhile"):
        revise(tester=[edits_meanwhile])
    assert (world / "domain.pddl").read_text() == RIGHT


def test_with_out_the_world_is_left_alone(world, revise, tmp_path):
    before = contents(world)
    revise(options={"request": REQUEST, "out": tmp_path / "new"})
    assert contents(world) == before and (tmp_path / "new" / "notes.txt").read_text() == "mine"
    assert worldgen.compare(world, tmp_path / "new").equivalent is False


def test_a_new_test_of_the_owners_is_met_and_its_file_is_kept_as_it_was_saved(world, revise):
    (world / "domain.pddl").write_text(LIGHTS_FROM_AFAR)
    saved = (world / "tests.json").read_text()
    result, server = revise(options={}, developer=[pddl(RIGHT)], tester=[units()])
    assert 'The owner\'s test "light" has to pass' in server.prompts("developer")[0]
    assert result.verdict.rating == "verified" and (world / "tests.json").read_text() == saved


def test_a_spec_that_was_edited_in_place_is_held_against_the_one_in_the_log(spec, revise, tmp_path):
    made = tmp_path / "made"
    with TeamServer(developer=[pddl(RIGHT)], tester=[units(WALK, LIGHT)]) as server:
        worldgen.generate_world(spec, made, model=worldgen.ModelSettings(base_url=server.url))
    log = (made / "run" / "events.jsonl").read_bytes()
    (made / "spec.md").write_text(SPEC.replace("lanterns.", f"lanterns.\n{REQUEST}"))
    result, server = revise(made, {})
    assert f"+{REQUEST}" in server.prompts("developer")[0] and result.passed
    assert (made / "run" / "events.jsonl").read_bytes() == log
    card = worldgen.export_runs(made, tmp_path / "sft.jsonl")
    assert (card.rows, card.ratings) == (1, {"revised since": 1, "verified": 1})
    assert "(lit ?from)" in (tmp_path / "sft.jsonl").read_text()
    assert "walk" in worldgen.write_report(made, tmp_path / "report.html").read_text()


def test_a_problem_that_the_change_breaks_is_kept_and_named(world, revise, caplog):
    problem = """(define (problem p) (:domain porch) (:objects a b - place)
        (:init (at a) (path a b)) (:goal (and (at b) (not (lit a)))))"""
    (world / "problems" / "dark.pddl").write_text(problem)
    revise()
    assert "dark.pddl now fails" in caplog.text and (world / "problems" / "dark.pddl").read_text() == problem


def test_somebody_elses_domain_needs_out_and_keeps_its_comments(spec, tmp_path, monkeypatch, capsys):
    theirs = tmp_path / "theirs.pddl"
    theirs.write_text(OWNED.replace("(and (at ?p) (not (lit ?p)))", "(and (not (lit ?p)))"))
    with ScriptedServer(pddl(" ".join(RIGHT.split()) + "\n")) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert main(["revise", str(theirs), "--spec", str(spec)]) == 2
        assert "--out" in capsys.readouterr().err and not server.requests
        assert main(["revise", str(theirs), "--spec", str(spec), "--out", str(tmp_path / "ours")]) == 0
    shown = capsys.readouterr().out
    assert (tmp_path / "ours" / "domain.pddl").read_text() == OWNED
    assert "+    :precondition (and (at ?p)" in shown and "allowed in A, but is refused in B" in shown
    assert "unverified: " in shown


@pytest.mark.parametrize("name", ["canal", "fleet", "household"])
def test_any_redrafting_keeps_every_comment_and_means_what_the_draft_means(name):
    chance, text = random.Random(name), (ROOT / "domains" / name / "domain.pddl").read_text()
    before = "".join(f"{line} ; note {at} (\n" for at, line in enumerate(text.splitlines()))
    domain = parse_domain(before).value
    mutants = [mutant for action in domain.actions.values() for mutant in action_mutants(domain, action)]
    for mutant in chance.sample(mutants, 8):
        draft = write_domain(mutant.domain)
        result = merged(before, draft)
        assert all(comment in result for comment in re.findall(";.*", before))
        assert compare_domains(parse_domain(result).value, parse_domain(draft).value).equivalent


def test_a_program_gets_its_comments_back():
    before = "# Ours.\ndef f(x):\n    y = 1  # per day\n    return x + y  # the total\n"
    revised = with_comments(before, "def f(x):\n    y = 2\n    return x + y\n")
    assert revised == "# Ours.\ndef f(x):\n    # per day\n    y = 2\n    return x + y  # the total\n"
