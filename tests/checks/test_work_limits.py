"""A verdict is the same on a busy machine, because limits count work."""

import itertools
import time
from pathlib import Path

import pytest
import z3

import worldgen
from worldgen.checks.pddl import compare, invariants, search, watchdog
from worldgen_planner import limits

CANAL = Path(__file__).parents[2] / "domains/canal"


@pytest.fixture
def busy_machine(monkeypatch):
    """Any limit in seconds runs out at once."""
    budget, hours = limits.Budget, itertools.count(step=3600)
    monkeypatch.setattr(limits, "Budget", lambda seconds, *rest: budget(seconds * 1e-12, *rest))
    monkeypatch.setattr(time, "monotonic", lambda: next(hours))


@pytest.fixture
def faulty(tmp_path):
    text = (CANAL / "domain.pddl").read_text().replace("(gate-open ?k ?r) (free ?k))", "(gate-open ?k ?r))")
    (tmp_path / "faulty.pddl").write_text(text)
    return tmp_path / "faulty.pddl"


def test_a_cheat_that_takes_a_long_search_is_found(shared_data, busy_machine, monkeypatch):
    monkeypatch.setattr(
        search, "SEARCH_WORK", 20_000_000
    )  # A* runs out either way, and greedy search finds it
    world = shared_data / "faults/slow-verdict"
    assert [fault.code for fault in worldgen.check(world).faults] == ["cheat"]
    assert [result.outcome for result in worldgen.check(world, time_limit=3).results] == ["undecided"]


def test_proofs_are_finished(busy_machine, faulty):
    assert {result.outcome for result in worldgen.check(CANAL, sandbox="local").results} == {"passed"}
    assert worldgen.compare(CANAL, faulty).equivalent is False
    assert worldgen.compare(CANAL, faulty, time_limit=60).equivalent is None


def test_work_runs_out(monkeypatch, faulty):
    monkeypatch.setattr(search, "SEARCH_WORK", 1)
    monkeypatch.setattr(invariants, "PROOF_WORK", 1)
    monkeypatch.setattr(compare, "PROOF_WORK", 1)
    report = worldgen.check(CANAL, sandbox="local")
    assert report.passed
    assert any("units of work" in finding.message for finding in report.findings)
    assert any("Z3 could not tell" in finding.message for finding in report.findings)
    assert worldgen.compare(CANAL, faulty).equivalent is None


def test_a_question_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(watchdog, "MAX_CPU_SECONDS", 0)
    x, y, z = z3.Ints("x y z", z3.Context())
    solver = z3.SimpleSolver(ctx=x.ctx)
    solver.add(x * x * x + y * y * y + z * z * z == 33)
    with watchdog.watched(solver):
        assert solver.check() == z3.unknown
