import json

import pytest

from scripted_server import refusal
from scripted_team import LIGHTS_FROM_AFAR, NO_WALK_IN_THE_DARK, RIGHT, SPEC, TeamServer, pddl, units
from worldgen.bench.text2world.items import read_items
from worldgen.bench.text2world.metrics import published_scores
from worldgen.cli import main
from worldgen.runs import open_run

GOLD = RIGHT.replace("(:types place)", "(:types place) ; the gold domain's own words")
CHEAT = (
    RIGHT.rstrip()[:-1]
    + " (:action cheat :parameters (?p - place) :precondition (not (lit ?p)) :effect (lit ?p)))"
)


@pytest.fixture
def bench(tmp_path, out, monkeypatch, capsys):
    items = [{"id": n, "corrected_description": f"{SPEC}\nItem {n}.", "pddl_domain": GOLD} for n in (4, 7)]
    (file := tmp_path / "our_benchmark.json").write_text(json.dumps(items))

    def run(*flags, **scripts):
        with TeamServer(**scripts) as server:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
            code = main(["bench", "text2world", str(file), "--out", str(out), *flags])
        return code, capsys.readouterr().out, server

    return run


def test_the_published_metrics_with_their_blind_spots():
    assert set(published_scores(GOLD, RIGHT).model_dump().values()) == {100}
    assert published_scores(GOLD, CHEAT).f1 == 100
    renamed = published_scores(GOLD, RIGHT.replace("?", "?my-"))
    assert (renamed.f1_predicates, renamed.f1_parameters, renamed.f1_effects) == (100, 0, 0)
    missing = published_scores(GOLD, RIGHT.replace(":action light", ":action ignite"))
    assert (missing.f1_predicates, missing.f1_preconditions) == (100, 0)
    unconditional = published_scores(GOLD, RIGHT.replace("(and (at ?p) (not (lit ?p)))", "(and)"))
    assert (unconditional.f1_predicates, unconditional.f1_effects) == (100, 0)
    one_of_two = published_scores(GOLD, RIGHT.replace("(not (at ?from)) ", ""))
    assert one_of_two.f1_effects == 83.3  # the mean of 2/3 and 1
    unreadable = published_scores(GOLD, RIGHT[5:])
    assert (unreadable.executable, unreadable.f1) == (0, 0)
    assert 90 < unreadable.similarity < 100


def test_the_team_stands_beside_one_shot_and_never_sees_the_gold(bench, out):
    code, stdout, server = bench("--json", other=[pddl(CHEAT)], developer=[pddl(RIGHT)])
    results = json.loads(stdout)
    assert code == 0
    assert (results["one_shot"]["f1"], results["one_shot"]["equivalent"]) == (100, 0)
    assert (results["team"]["equivalent"], results["team"]["tokens"], results["made_worse"]) == (100, 220, [])
    assert "own words" not in json.dumps(server.requests)
    assert open_run(out / "4" / "team").started.evaluation


def test_a_domain_made_worse_is_reported(bench):
    worse = RIGHT.replace("(and (at ?from) (path", "(and (not (lit ?from)) (at ?from) (path")
    scripts = {"developer": [pddl(RIGHT), pddl(worse)], "tester": [units(NO_WALK_IN_THE_DARK)]}
    assert "made worse by repair: 4" in bench("--ids", "4", other=[""], **scripts)[1]


def test_one_bad_item_does_not_stop_the_rest_and_the_same_command_resumes(bench):
    def developer(request):
        return refusal(400, "filtered") if "Item 7" in json.dumps(request) else pddl(RIGHT)

    code, stdout, _ = bench(other=[pddl(LIGHTS_FROM_AFAR)], developer=[developer])
    assert code == 3
    assert "in no mean: 7" in stdout
    code, stdout, server = bench(developer=[pddl(RIGHT)])
    assert (code, server.roles) == (0, ["developer", "tester"])
    assert stdout.startswith("2 items")
    assert bench("--model", "another")[0] == 2


def test_the_benchmarks_own_file_is_read_and_drawn_from_by_seed(shared_data):
    path = shared_data / "text2world" / "our_benchmark.json"
    few, more, others = (
        {item.id for item in read_items(path, limit=limit, seed=seed)}
        for limit, seed in [(5, 1), (12, 1), (5, 2)]
    )
    assert (len(few), len(more)) == (5, 12)
    assert few < more
    assert few != others


def test_an_edited_item_does_not_keep_its_old_scores(bench, tmp_path):
    assert bench(other=[pddl(RIGHT)], developer=[pddl(RIGHT)])[0] == 0
    file = tmp_path / "our_benchmark.json"
    file.write_text(file.read_text().replace("Item 7", "Item seven"))
    assert bench()[0] == 2
