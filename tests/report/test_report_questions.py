"""What a reader asks of the page, in headless Chromium."""

from pathlib import Path
from tempfile import mkdtemp

import pytest

import worldgen
from scripted_server import ScriptedServer
from scripted_team import LIGHT, RIGHT, SPEC, WALK, TeamServer, edit, pddl, units
from worldgen.report import episodes
from worldgen.report.pairs import pairings
from worldgen.runs import open_run, start_run
from worldgen.runs.events import Episode, Started, Step


@pytest.fixture(scope="module")
def guided(games, tmp_path_factory):
    """The model's proposal is wrong only at its third step."""
    out = tmp_path_factory.mktemp("guided")
    planned = worldgen.play(games, "train", limit=2, out=out / "planner").run
    commands = [step.command for episode in open_run(planned).events(Episode) for step in episode.steps]
    at = len(next(open_run(planned).events(Episode)).steps) + 2
    with ScriptedServer(*commands[:at], *["take sofa 9 from desk 9"] * 2, *commands[at + 1 :]) as server:
        worldgen.play(games, "train", policy="mpc", model=server.settings(), limit=2, out=out / "mpc")
    return planned, out / "mpc", commands[at]


def test_each_run_is_named_by_its_environment_policy_model_and_world(view, guided):
    page = view(*guided[:2])
    model = open_run(guided[1]).started.settings["model"]
    for selector in ("#runs p", "#run option", "#scores thead th[colspan]"):
        first, second = page.locator(selector).all_text_contents()
        assert "alfworld, train, planner, " in first
        assert f"alfworld, train, mpc, {model}, " in second
        assert str(guided[1]) in second
        assert "world household" in second


def test_a_disagreement_is_found_by_keyboard_and_has_an_address(view, guided):
    page = view(guided[1])
    for _ in range(30):
        if page.evaluate("document.activeElement.id") != "next":
            page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    told = page.locator("#disagreement dd").all_text_contents()
    assert told[:2] == ["take sofa 9 from desk 9", guided[2]]
    assert told[2].startswith("overruled: ")
    assert page.url.endswith("#run=0&episode=2&step=3")
    page.reload()
    assert page.locator("#disagreement dd").all_text_contents() == told
    page.keyboard.press("Tab")
    page.select_option("#only", "overruled")
    assert page.locator("#episode option").count() == 1
    assert page.locator("#marked button").all_text_contents() == ["3"]


def test_tasks_that_share_only_a_name_are_not_paired(tmp_path):
    def paired(*games):
        runs = {}
        for program, digest in games:
            started = Started(kind="play", settings={"environment": "game", "program": program})
            run = runs[str(len(runs))] = start_run(Path(mkdtemp(dir=tmp_path)), started)
            run.append(Episode(game="seed 0", task_type="", won=True, steps=[], digest=digest))
        return [pairing.tasks for pairing in pairings(runs)]

    assert paired(("tea", "a"), ("tea", "a")) == paired(("tea", ""), ("tea", "a")) == [1]
    assert paired(("tea", "a"), ("golf", "a")) == paired(("tea", "a"), ("tea", "b")) == []


def test_a_stopped_run_and_an_empty_one_say_so(view, planned, tmp_path):
    lines = (planned / "events.jsonl").read_text().splitlines(keepends=True)
    for name, count in (("stopped", 3), ("empty", 1)):
        (tmp_path / name).mkdir()
        (tmp_path / name / "events.jsonl").write_text("".join(lines[:count]))
    assert view(planned, tmp_path / "stopped", tmp_path / "empty").locator(
        "#runs .progress"
    ).all_inner_texts() == [
        "finished: 6 of 6 episodes played",
        "unfinished: 2 of 6 episodes played",
        "unfinished: 0 of 6 episodes played",
    ]


def test_a_pddl_run_is_solved_and_shows_its_amounts_over_time(view, tmp_path):
    (tmp_path / "domain.pddl").write_text(
        "(define (domain tank) (:requirements :fluents) (:functions (level))"
        " (:action fill :parameters () :effect (increase (level) 2)))"
    )
    problem = "(define (problem p) (:domain tank) (:init (= (level) 0)) (:goal (>= (level) 6)))"
    (tmp_path / "p.pddl").write_text(problem)
    page = view(worldgen.play_pddl(tmp_path, [tmp_path / "p.pddl"], tmp_path, out=tmp_path / "run").run)
    assert page.text_content("#outcome").startswith("solved")
    assert "Won" not in page.text_content("#scores")
    page.click("#forth")
    assert page.locator(".amount :is(code, b, small)").all_text_contents() == ["(level)", "2", "0 to 4"]


def test_a_verdict_says_that_its_world_has_changed_since(view, tmp_path):
    (tmp_path / "spec.md").write_text(SPEC)
    world, commented = (
        tmp_path / "world",
        edit("(and (at ?from) (path", "(and (path ?from ?to) (at ?from) (path"),
    )
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        worldgen.generate_world(tmp_path / "spec.md", world, model=server.settings(), sandbox="local")
    with TeamServer(developer=[commented], tester=[units(WALK, LIGHT)]) as server:
        assert worldgen.revise_world(world, request="Name the path first.", model=server.settings()).passed
    with (world / "domain.pddl").open("a") as file:
        file.write("; mine\n")
    revision, first = view(world).locator("#worlds section").all()
    assert "revised since" in first.text_content()
    for words in ("world, revision 1", "edited since", "The request: Name the path first."):
        assert words in revision.text_content()
    assert "(path ?from ?to) (at ?from)" in revision.locator(".diff .added").first.text_content()


@pytest.mark.parametrize(("scheme", "is_dark"), [("light", False), ("dark", True)])
def test_nothing_is_wider_than_a_phone_in_either_scheme(view, guided, scheme, is_dark):
    page = view(*guided[:2], Path(__file__).parents[1] / "data/format-1")
    page.set_viewport_size({"width": 375, "height": 700})
    page.emulate_media(color_scheme=scheme)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    red = page.evaluate("getComputedStyle(document.body).backgroundColor.match(/\\d+/)[0]")
    assert (int(red) < 64) == is_dark


def test_long_episodes_are_packed_and_those_with_no_room_are_counted(view, tmp_path, monkeypatch):
    monkeypatch.setattr(episodes, "ROOM", 6000)
    run = start_run(tmp_path / "long", Started(kind="play"))
    steps = [Step(observation=f"The same long view, at step {at}.", command="wait") for at in range(300)]
    for number in range(9):
        run.append(Episode(game=f"game {number}", task_type="", won=False, steps=steps))
    page = view(run.folder)
    page.wait_for_selector("#observation:has-text('at step 0.')")
    page.fill("#step", "299")
    assert page.text_content("#observation") == steps[299].observation
    kept = page.locator("#episode option").count()
    assert 1 < kept < 9
    assert f"room for the steps of {kept} of 9 episodes" in page.text_content("#about")
    assert view(run.folder, game="game 8", overwrite=True).locator("#episode option").all_text_contents() == [
        "lost 300 · game 8"
    ]
