"""The page, in headless Chromium."""

import json

import worldgen
from households import change_rule, changed_world, keep_only
from scripted_server import ScriptedServer
from scripted_team import LIGHTS_FROM_AFAR, RIGHT, SPEC, TeamServer, pddl
from worldgen.runs import open_run, start_run
from worldgen.runs.events import Assumption, Brief, Draft, Episode, Message, ModelCall, Started, Step, Verdict

MARKUP = "</script><script>document.title='run'</script><img src=x onerror=\"document.title='run'\"><!--'"


def generated(folder, *drafts, spec=SPEC):
    (folder / "spec.md").write_text(spec)
    with TeamServer(developer=[*map(pddl, drafts)]) as server:
        worldgen.generate_world(
            folder / "spec.md", folder / "world", model=server.settings(), sandbox="local"
        )
    return folder / "world"


def texts(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_text_contents()]


def test_a_generation_shows_its_diffs_counterexamples_picture_and_cost(view, tmp_path):
    page = view(generated(tmp_path, LIGHTS_FROM_AFAR, RIGHT))
    assert "lights lanterns" in page.text_content("#worlds")
    assert texts(page, ".diff .removed") == ["- :precondition (not (lit ?p))"]
    assert texts(page, ".diff .added") == ["+ :precondition (and (at ?p) (not (lit ?p)))"]
    (caught,) = texts(page, ".test[open]")
    assert caught.startswith("passed light")
    assert "In draft 1: wrongly-allowed" in caught
    assert "action(light a)" in caught
    assert texts(page, ".cost .sum td")[0] == str(len(list(open_run(tmp_path / "world").events(ModelCall))))

    page.hover("text[data-action=light]")
    links = page.locator(".picture path[data-action]:not(.faint)").all()
    assert {(link.get_attribute("class"), link.get_attribute("data-predicate")) for link in links} == {
        ("needs", "at"),
        ("forbids", "lit"),
        ("adds", "lit"),
    }


def test_runs_stand_side_by_side_and_the_viewer_keeps_the_game(view, games, planned, tmp_path):
    world = changed_world(tmp_path / "world", "(and (is-hot ?i)", "(and")
    page = view(planned, worldgen.play(games, "train", world=world, out=tmp_path / "cold").run)
    row = texts(page, "#scores .sum td")
    assert (row[0], row[1], row[3], row[4]) == ("6/6", "61\N{EN DASH}100%", "5/6", "44\N{EN DASH}97%")
    page.fill("#filter", "HEAT")
    assert page.locator("#episode option").count() == 1
    assert page.text_content("#outcome").startswith("won")
    page.fill("#filter", "")
    page.select_option("#run", "1")
    assert page.text_content("#outcome").startswith("lost pick_heat")
    page.fill("#filter", "no such game")
    assert page.is_hidden("#stage")


def test_stepping_shows_each_observation_plan_and_belief(view, planned):
    page, episode = view(planned), next(open_run(planned).events(Episode))
    held = None
    for step in episode.steps:
        assert page.text_content("#observation") == step.observation
        assert texts(page, "#plan li") == step.plan
        belief = texts(page, "#belief code:not(.removed)")
        assert ("(hand-empty)" in belief) == (held is None)
        assert [fact for fact in belief if fact.startswith("(holding")] == [f"(holding {held})"] * bool(held)
        if step.command.startswith("take"):
            held = "-".join(step.command.split()[1:3])
        page.press("#step", "ArrowRight")
    assert held
    assert texts(page, "#position, #observation") == ["end", episode.last_observation]


def test_a_guided_step_shows_candidates_and_vetoes(view, games, tmp_path):
    with ScriptedServer("take sofa 9 from desk 9") as server:
        score = worldgen.play(
            games, "train", policy="mpc", model=server.settings(), limit=1, out=tmp_path / "r"
        )
    page = view(score.run)
    assert texts(page, "#candidates li")[0] == "take sofa 9 from desk 9: no way on"
    assert texts(page, "#candidates li")[1].endswith("steps to go")
    assert texts(page, "#vetoes li")[0].startswith("take sofa 9 from desk 9: ")
    assert "overruled" in texts(page, "#command mark")


def test_an_alignment_shows_its_curve_and_evidence(view, tmp_path):
    kitchens = keep_only(worldgen.make_games(tmp_path / "games", 18), "heat")
    change_rule(kitchens, "(heatable ?o)", "(heatable ?o) (opened ?r)")
    result = worldgen.align_world(tmp_path / "world", tmp_path / "games", episodes=3)
    page = view(result.world)
    surprises = [episode.surprises for episode in open_run(result.world).events(Episode)]
    heights = [float(bar.get_attribute("height")) for bar in page.locator(".curve rect").all()]
    assert heights == [round(120 * count / max(surprises), 1) for count in surprises]
    assert "+ precondition (not (closed ?r))" in texts(page, ".rules .added")
    assert "was refused for lack of only this" in page.text_content(".rules")


def test_text_stays_text(view, tmp_path):
    call = ModelCall(
        role=MARKUP, model=MARKUP, messages=[Message(role="user", content="")], reply=MARKUP + "\ud83d"
    )
    step = Step(
        observation=MARKUP,
        command=MARKUP,
        plan=[MARKUP],
        belief={MARKUP: {MARKUP: True}},
        candidates={MARKUP: 1},
        vetoes={MARKUP: MARKUP},
        calls=[call],
    )
    play = start_run(tmp_path / '"><b>', Started(kind="play", settings={"model": MARKUP}))
    play.append(Episode(game=MARKUP, task_type=MARKUP, won=False, steps=[step], reason=MARKUP))
    finding = worldgen.Finding("error", MARKUP, MARKUP, "", 1, 1, MARKUP, MARKUP, {MARKUP: MARKUP})
    made = start_run(tmp_path / "made", Started(kind="generate"))
    for event in (
        call,
        Brief(assumptions=[Assumption(text=MARKUP, source="javascript:document.title='run'")]),
        Draft(number=1, text="first", findings=[finding]),
        Draft(number=2, text=MARKUP, findings=[]),
        Verdict(passed=False, draft=2, tests_run=[MARKUP], outcomes={MARKUP: MARKUP}),
    ):
        made.append(event)

    page = view(play.folder, made.folder, generated(tmp_path, RIGHT, spec=SPEC + MARKUP))
    assert page.title() == "worldgen report"
    assert page.locator("img, main a").count() == 0
    assert page.locator("script").count() == 2
    assert page.text_content("#observation") == MARKUP
    assert texts(page, ".diff .added") == [f"+{MARKUP}"]


def test_the_page_does_not_grow_with_the_steps_of_a_thousand_episodes(view, planned, tmp_path):
    header, *episodes = map(json.loads, (planned / "events.jsonl").read_text().splitlines())
    many = [{**episodes[at % 6], "game": f"game {at}", "won": at < 1100} for at in range(1200)]
    (tmp_path / "events.jsonl").write_text("".join(json.dumps(event) + "\n" for event in [header, *many]))
    page = view(tmp_path)
    assert texts(page, "#scores .sum td")[0] == "1100/1200"
    assert texts(page, "#run option")[0].endswith("(1,000 of 1,200 episodes)")
    assert page.locator("#episode option").count() == 1000
    assert page.locator("*").count() < 1500
    page.fill("#filter", "lost")
    assert page.locator("#episode option").count() == 100
