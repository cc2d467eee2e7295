import json
import random
import shutil
from pathlib import Path

import pytest

import worldgen
from replaying import REPLAYS
from worldgen.cli import main
from worldgen.report.intervals import mean, paired_difference, wilson
from worldgen.runs import start_run
from worldgen.runs.events import Started

SAMPLES = Path(__file__).parents[1] / "data" / "format-1"


def test_intervals_match_published_values():
    assert wilson(81, 263) == pytest.approx((0.2553, 0.3662), abs=1e-4)  # Newcombe, 1998
    assert wilson(0, 20) == pytest.approx((0, 0.1611), abs=1e-4)
    assert mean([1, 2, 3, 4, 5, 6, 7]) == pytest.approx((4, 2.447 * (2 / 3) ** 0.5), rel=0.01)
    assert mean([7]) == (7, None)


def test_every_stored_sample_gets_a_report(tmp_path):
    page = worldgen.write_report([SAMPLES, REPLAYS], tmp_path / "all.html").read_text()
    assert (page.count("<h2>World "), page.count("<h2>Alignment "), page.count("<h2>Scores")) == (6, 1, 1)


@pytest.mark.parametrize("kind", ["generate", "specs", "align", "play"])
def test_a_run_that_has_only_begun_gets_a_report(kind, tmp_path):
    start_run(tmp_path / "begun", Started(kind=kind))
    assert "begun" in worldgen.write_report(tmp_path / "begun", tmp_path / "page.html").read_text()


def test_no_report_is_overwritten_unasked(planned, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("report.html").write_text("mine")
    assert main(["report", str(planned), "--out", "report.html"]) == 2
    assert main(["report", str(planned), "--json"]) == 0
    assert json.loads(capsys.readouterr().out) == {"report": "report-2.html"}
    assert Path("report.html").read_text() == "mine"
    assert main(["report", str(planned), "--overwrite"]) == 0
    assert "Scores" in Path("report.html").read_text()


def test_bad_input_is_named(planned, tmp_path, capsys):
    log = shutil.copytree(planned, tmp_path / "copy") / "events.jsonl"
    assert main(["report", str(tmp_path / "nowhere")]) == 2
    assert main(["report", str(planned), "--out", str(log), "--overwrite"]) == 2
    errors = capsys.readouterr().err
    assert "nowhere is not a run" in errors
    assert "name a file that ends in .html" in errors


@pytest.mark.parametrize(("pairs", "gain", "loss"), [(18, 0.1, 0.1), (134, 0.02, 0), (134, 0.4, 0.1)])
def test_the_paired_interval_covers_the_true_difference(pairs, gain, loss):
    chance, covered = random.Random(pairs), 0
    for _ in range(1000):
        outcomes = chance.choices("+-=", [gain, loss, 1 - gain - loss], k=pairs)
        low, high = paired_difference(outcomes.count("+"), outcomes.count("-"), pairs)
        covered += low <= gain - loss <= high
    assert 930 <= covered < 1000
