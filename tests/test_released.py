"""What release 0.1 offered still works. Its code wrote data/release-0.1; never regenerate that."""

import hashlib
import json
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import worldgen
from public_surface import callables, flags
from worldgen_planner import Limits, Problem
from worldgen_planner.model import Action

RELEASE = Path(__file__).parent / "data" / "release-0.1"
RUNS = RELEASE.with_name("format-1")
SURFACE = json.loads((RELEASE / "surface.json").read_text())
EXPORTS = json.loads((RELEASE / "exports.json").read_text())
# Where no seconds are given, these two now count work.
for name in ("worldgen.check", "worldgen.compare"):
    SURFACE[name][-1] = ["time_limit", "KEYWORD_ONLY", "None"]


def test_every_name_takes_its_arguments_as_before():
    now = callables()
    for name, old in SURFACE.items():
        if "." in name:
            assert [one for one in now[name] if one in old] == old, name
            assert "required" not in [one[2] for one in now[name] if one not in old], name
            by_position = [one for one in old if one[1].startswith("POSITIONAL")]
            assert now[name][: len(by_position)] == by_position, name


@pytest.mark.parametrize(
    ("named_tuple", "released"),
    [(worldgen.PlanResult, 6), (worldgen.CheckResult, 4), (Limits, 3), (Action, 5), (Problem, 7)],
)
def test_a_tuple_that_has_gained_fields_unpacks_as_before_and_loses_none(named_tuple, released):
    value = named_tuple(*range(len(named_tuple._fields)))
    assert [*value] == [*range(released)]
    assert pickle.loads(pickle.dumps(value)) == value == value._replace() == named_tuple(**value._asdict())
    assert value != value._replace(**{value._fields[-1]: None})


def test_every_command_takes_its_flags_as_before():
    now = flags()
    assert all(set(old) <= set(now[name]) for name, old in SURFACE.items() if "." not in name)


def test_a_program_with_its_own_adapter_and_policy_prints_the_same(tmp_path):
    printed = subprocess.check_output([sys.executable, RELEASE / "program.py", tmp_path], text=True)
    assert printed == (RELEASE / "program.txt").read_text()


@pytest.mark.parametrize("export", EXPORTS)
def test_a_run_exports_the_same_rows(tmp_path, export):
    run, view = export.split()
    worldgen.export_runs(RUNS / run, tmp_path / "rows.jsonl", view=view, include_evaluation=True)
    assert hashlib.sha256((tmp_path / "rows.jsonl").read_bytes()).hexdigest()[:16] == EXPORTS[export]


def test_a_run_is_resumed_and_then_exports_whole(tmp_path, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[1])
    run = shutil.copytree(RUNS / "pddl", tmp_path / "run")
    old_rows = worldgen.export_runs(run, tmp_path / "old.jsonl", view="dynamics").rows
    problems = [f"domains/canal/problems/{name}.pddl" for name in ("passing", "flight")]
    assert worldgen.play_pddl("domains/canal", problems, "domains/canal", out=run).won == 2
    assert (run / "events.jsonl").read_text().count("\n") == 3
    assert worldgen.export_runs(run, tmp_path / "all.jsonl", view="dynamics").rows > old_rows > 0


def test_the_runs_are_reported(tmp_path):
    page = worldgen.write_report([RUNS], tmp_path / "report.html").read_text()
    assert "return -13.0" in page
