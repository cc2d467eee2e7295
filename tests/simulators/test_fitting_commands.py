"""Fitting through `align`, `generate`, `revise` and `check`."""

import json
from pathlib import Path

import pytest

import worldgen
from scripted_server import ScriptedServer
from small_simulators import measured, records, simulator
from worldgen.cli import main
from worldgen.runs import open_run
from worldgen.runs.events import Verdict
from worldgen.world.transitions import write_transitions

DECLARATIONS = "KEEP = 0.5  # fit: 0 to 2\nPUSH = 1.0  # fit: 0.01 to 10\nSPARE = 3.0  # fit: 1 to 5"
SOURCE = simulator(DECLARATIONS, "KEEP * x + PUSH * a, 0.0, False")
FITTED = SOURCE.replace("0.5", "0.9").replace("1.0", "0.3")
EXACT = records(lambda x, a, _: (0.9 * x + 0.3 * a, 0, False))
TEST = "from simulator import *\n\ndef test_it():\n    assert {}\n"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "simulator.py").write_text(SOURCE)
    (tmp_path / "spec.md").write_text("A level decays, and the action pushes it.")
    write_transitions(tmp_path / "exact.jsonl", EXACT)
    write_transitions(tmp_path / "rounded.jsonl", measured(EXACT, lambda x: round(x, 2)))


def run(command):
    return main(command.split())


def developer(source):
    def answer(request):
        is_developer = request["messages"][0]["content"].startswith("You write")
        return f"```python\n{source}```" if is_developer else '{"questions": []}'

    return ScriptedServer(answer)


def test_align_writes_a_fitted_world_that_can_be_checked_and_reported(tmp_path, capsys):
    (tmp_path / "simulator.py").write_text(SOURCE, newline="\r\n")
    assert run("align simulator.py --traces exact.jsonl --out w") == 0
    shown = capsys.readouterr().out
    assert "KEEP = 0.9: 95% interval" in shown
    assert "SPARE = 3: not settled" in shown
    assert "held-out transitions" in shown
    assert (tmp_path / "w/simulator.py").read_bytes() == FITTED.replace("\n", "\r\n").encode()
    assert (tmp_path / "simulator.py").read_text() == SOURCE
    assert next(open_run(tmp_path / "w").events(Verdict)).fit.parameters[0].value == 0.9
    assert "200 recorded transitions" in worldgen.check("w").checks_run
    assert (run("check w"), run("report w --out page.html")) == (0, 0)
    assert "KEEP = 0.9" in (tmp_path / "page.html").read_text()


def test_align_reports_a_near_miss_and_a_world_keeps_its_tolerance(capsys):
    assert run("align simulator.py --traces rounded.jsonl --out strict --json") == 0
    result = json.loads(capsys.readouterr().out)
    assert result["fit"]["held_out_error"]["next_state"] < 0.01
    assert result["findings"][0]["message"].startswith("near miss")
    assert result["unexplained"][0]["source"] == "rounded.jsonl:1"
    assert (run("check strict"), run("check strict --tolerance 0.01")) == (1, 0)
    assert not worldgen.align_simulator("simulator.py", "rounded.jsonl", "loose", tolerance=0.01).findings
    assert run("check loose") == 0


def test_what_the_new_values_contradict_is_set_aside(tmp_path):
    (tmp_path / "old/tests").mkdir(parents=True)
    (tmp_path / "old/simulator.py").write_text(SOURCE)
    (tmp_path / "old/tests/test_value.py").write_text(TEST.format("KEEP == 0.5"))
    (tmp_path / "old/tests/test_sign.py").write_text(TEST.format("KEEP > 0"))
    write_transitions(tmp_path / "old/transitions.jsonl", records(lambda x, a, _: (0.5 * x + a, 0, False)))
    result = worldgen.align_simulator("old", "exact.jsonl", "new")
    assert result.failing_tests == ["tests/test_value.py", "transitions.jsonl"]
    for name in result.failing_tests:
        assert (tmp_path / "new/outdated" / name).read_text() == (tmp_path / "old" / name).read_text()
    report = worldgen.check("new")
    assert (report.passed, [item.name for item in report.results]) == (True, ["test_sign"])


@pytest.mark.parametrize(
    ("source", "command", "cause"),
    [
        (simulator("", "x, 0.0, False"), "", "declares no parameter"),
        (SOURCE.replace("0 to 2", "2 to 0"), "", "must be finite and rise"),
        (SOURCE + "def (", "", "SyntaxError"),
        (SOURCE.replace("KEEP * x", "KEEP * y"), "", "NameError"),
        (SOURCE, "align simulator.py --traces exact.jsonl --out .", "not an empty folder"),
        (SOURCE, "align simulator.py --traces exact.jsonl --out w --tolerance 5", "below 1"),
        (SOURCE, "align alfworld --out w --tolerance 0.1", "is for fitting a simulator"),
        (SOURCE, "check spec.md --tolerance 0.1", "is for a simulator"),
        (SOURCE, "generate . --out w --tolerance 0.1", "a batch has none"),
    ],
    ids=lambda value: value[:30] * ("\n" not in value),
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, capsys, source, command, cause):
    (tmp_path / "simulator.py").write_text(source)
    assert run(command or "align simulator.py --traces exact.jsonl --out w") == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "w").exists()


def test_generate_fits_each_draft_before_it_is_checked(monkeypatch, capsys):
    with developer(SOURCE) as server:
        result = worldgen.generate_world(
            "spec.md", "w", kind="simulator", traces="exact.jsonl", model=server.settings()
        )
        assert (result.passed, result.drafts, result.world.source("simulator")) == (True, 1, FITTED)
        assert any("# fit: 0.01 to 10" in request["messages"][0]["content"] for request in server.requests)
        again = "generate spec.md --kind simulator --traces exact.jsonl --out w --model scripted"
        monkeypatch.setenv("OPENAI_BASE_URL", server.settings().base_url)
        assert run(again) == 0
        assert "SPARE = 3: not settled" in capsys.readouterr().out
        assert run(f"{again} --json") == 0
    fit = json.loads(capsys.readouterr().out)["fit"]
    worldgen.export_runs("w", "rows.jsonl", include_unverified=True)
    assert SOURCE.strip() in json.loads(Path("rows.jsonl").read_text())["completion"][-1]["content"]
    assert (fit["transitions"], fit["held_out"]) == tuple(
        sum(item.held_out == side for item in EXACT) for side in (0, 1)
    )


def test_a_revision_keeps_the_tolerance_and_may_fix_a_parameter(tmp_path):
    with developer(SOURCE) as server:
        options = {"kind": "simulator", "traces": "rounded.jsonl", "model": server.settings(), "rounds": 1}
        with pytest.raises(worldgen.InputError, match="give them with --traces"):
            worldgen.generate_world("spec.md", "none", **{**options, "traces": None}, tolerance=0.01)
        assert not worldgen.generate_world("spec.md", "strict", **options).passed
        assert worldgen.generate_world("spec.md", "w", **options, tolerance=0.01).passed
    with developer(SOURCE.replace("0.5  # fit: 0 to 2", "0.9")) as server:
        result = worldgen.revise_world("w", request="It keeps exactly 90%.", model=server.settings())
    assert result.passed
    assert [(item.name, round(item.value, 2)) for item in result.verdict.fit.parameters] == [
        ("PUSH", 0.3),
        ("SPARE", 3),
    ]
    assert worldgen.check("w").passed
