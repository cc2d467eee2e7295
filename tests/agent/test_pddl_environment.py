import json

import pytest

from scripted_server import ScriptedServer
from worldgen.api.play import play_pddl
from worldgen.cli import main
from worldgen.errors import InputError
from worldgen.runs import open_run
from worldgen.runs.events import Episode
from worldgen.world import shipped_world

ROADS = """(define (domain roads) (:predicates (at ?p) (road ?a ?b) (flooded ?p))
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b) {})
    :effect (and (not (at ?a)) (at ?b))))"""
TRIP = """(define (problem trip) (:domain roads) (:objects home ford hill pass town)
  (:init (at home) (flooded ford) (road home ford) (road ford town)
         (road home hill) (road hill pass) (road pass town)) (:goal (at town)))"""


@pytest.fixture
def roads(tmp_path):
    """The true domain, a problem, and a world that does not know about floods."""
    (tmp_path / "w").mkdir()
    (tmp_path / "w/domain.pddl").write_text(ROADS.format(""))
    (tmp_path / "true.pddl").write_text(ROADS.format("(not (flooded ?b))"))
    (tmp_path / "trip.pddl").write_text(TRIP)
    return tmp_path / "true.pddl", [tmp_path / "trip.pddl"], tmp_path / "w"


@pytest.mark.parametrize("name", ["airlock", "courier", "rollout", "stage"])
def test_the_true_world_wins_with_no_refusal(tmp_path, capsys, name):
    world = shipped_world(name)
    problems = map(str, sorted(world.folder.glob("problems/*.pddl")))
    flags = ["--world", str(world.folder), "--out", str(tmp_path / "run"), "--json"]
    assert main(["play", "pddl", str(world.domain_path), *problems, *flags]) == 0
    score = json.loads(capsys.readouterr().out)
    assert (score["won"], score["invalid_actions"]) == (2, 0)


def test_the_hidden_rule_is_met_once_and_then_avoided(tmp_path, roads):
    score = play_pddl(*roads, out=tmp_path / "run")
    assert (score.won, score.invalid_actions, score.mean_steps) == (1, 1, 4)
    assert "(not (flooded" not in (score.run / "events.jsonl").read_text()


def test_a_model_plays_it_too(tmp_path, roads):
    with ScriptedServer("(drive home moon)") as server:
        score = play_pddl(*roads, policy="mpc", model=server.settings(), out=tmp_path / "run")
    (episode,) = open_run(score.run).events(Episode)
    assert episode.won
    assert "no object moon" in episode.steps[0].vetoes["(drive home moon)"]


def test_a_world_is_required(roads, capsys):
    assert main(["play", "pddl", str(roads[0]), str(roads[1][0])]) == 2
    assert "--world" in capsys.readouterr().err


TOLLS = """(define (domain tolls) (:requirements :numeric-fluents :action-costs)
  (:predicates (at ?p) (road ?a ?b)) (:functions ({total}) (toll ?a ?b))
  (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
    :effect (and (not (at ?a)) (at ?b) (increase ({total}) (toll ?a ?b)))))"""
TOLL_TRIP = """(define (problem trip) (:domain tolls) (:objects home hill town)
  (:init (at home) (road home town) (road home hill) (road hill town) (= ({total}) 0)
         (= (toll home town) 9) (= (toll home hill) 1) (= (toll hill town) 2.5))
  (:goal (at town)) (:metric minimize ({total})))"""


@pytest.mark.parametrize("total", ["total-cost", "spent"], ids=["action costs", "a metric"])
def test_the_cheaper_way_is_taken_though_it_is_longer(tmp_path, total):
    (tmp_path / "domain.pddl").write_text(TOLLS.format(total=total))
    (tmp_path / "trip.pddl").write_text(TOLL_TRIP.format(total=total))
    score = play_pddl(tmp_path / "domain.pddl", [tmp_path / "trip.pddl"], tmp_path, out=tmp_path / "run")
    (episode,) = open_run(score.run).events(Episode)
    assert [step.command for step in episode.steps] == ["(drive home hill)", "(drive hill town)"]


@pytest.mark.parametrize("policy", ["llm", "guarded", "mpc"])
def test_a_model_plays_with_numbers_and_a_veto_gives_them(tmp_path, policy):
    fleet = shipped_world("fleet")
    task = fleet.domain_path, [fleet.folder / "problems/recharge.pddl"], fleet.folder

    def lift_both(request):
        has_one = "(carrying r1 t0)" in str(request["messages"])
        return "(pick-up r1 t1 dock)" if has_one else "(pick-up r1 t0 dock)"

    with ScriptedServer(lift_both) as server:
        settings = {"policy": policy, "model": server.settings(), "overrule": False, "max_steps": 2}
        score = play_pddl(*task, **settings, out=tmp_path / "run")
    (episode,) = open_run(score.run).events(Episode)
    first, second = episode.steps
    assert "(= (battery r1) 21)" in first.observation and first.effects["(= (load r1) 14)"]
    if policy == "llm":
        assert second.refused
    else:
        assert "(load r1) is 14 and (weight t1) is 23" in second.vetoes["(pick-up r1 t1 dock)"]


def test_doubting_a_world_with_numbers_does_not_go_round_in_a_circle(tmp_path):
    """The world knows of neither the flat battery nor the true capacity, and the task cannot be done."""
    fleet = shipped_world("fleet")
    text = fleet.source("pddl").replace("(>= (- (battery ?r) (/ (length ?from ?to) 5)) 10)", "")
    (tmp_path / "domain.pddl").write_text(text.replace("(capacity ?r)))", "70))"))
    task = (fleet.folder / "problems/recharge.pddl").read_text()
    (tmp_path / "flat.pddl").write_text(task.replace("(battery r1) 21", "(battery r1) 5"))
    score = play_pddl(
        fleet.domain_path, [tmp_path / "flat.pddl"], tmp_path, max_steps=80, out=tmp_path / "run"
    )
    (episode,) = open_run(score.run).events(Episode)
    assert not episode.won and len(episode.steps) < 80


@pytest.mark.parametrize("name", ["trip.pddl", "true.pddl", "w/domain.pddl"])
def test_a_run_is_not_resumed_once_a_file_that_it_read_has_changed(tmp_path, roads, name):
    play_pddl(*roads, out=tmp_path / "run")
    log, path = (tmp_path / "run/events.jsonl").read_bytes(), tmp_path / name
    path.write_text(path.read_text().replace("(road pass town)", "").replace("(at ?b))", "(at ?b) (at ?a))"))
    with pytest.raises(InputError, match=f"{name} has changed"):
        play_pddl(*roads, out=tmp_path / "run")
    assert (tmp_path / "run/events.jsonl").read_bytes() == log


def test_a_problem_that_was_added_later_is_watched_too(tmp_path, roads):
    domain, problems, world = roads
    play_pddl(*roads, out=tmp_path / "run")
    (second := tmp_path / "second.pddl").write_text(TRIP)
    assert play_pddl(domain, [*problems, second], world, out=tmp_path / "run").won == 2
    second.write_text(TRIP.replace("(road pass town)", ""))
    with pytest.raises(InputError, match=r"second\.pddl has changed"):
        play_pddl(domain, [*problems, second], world, out=tmp_path / "run")
