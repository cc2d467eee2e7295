import json
import shutil
from pathlib import Path

import pytest

from worldgen.api.check import check
from worldgen.cli import main

DOMAINS = Path(__file__).parents[2] / "domains"
CANAL = DOMAINS / "canal"
WORLDS = sorted(path.parent for path in DOMAINS.glob("*/tests.json"))


def run(capsys, *arguments):
    exit_code = main([*map(str, arguments), "--json"])
    return exit_code, json.loads(capsys.readouterr().out)


@pytest.mark.parametrize("world", WORLDS, ids=lambda world: world.name)
def test_a_reference_world_passes_tests_that_cover_it(world):
    report = check(world, sandbox="local", time_limit=60)
    assert [finding for finding in report.findings if finding.code != "not-portable"] == []
    assert {result.outcome for result in report.results} == {"passed"}
    assert {"signatures", "problems"} <= set(report.checks_run)
    assert report.uncovered == []


def test_every_verdict_on_the_typical_mistakes(shared_data, capsys):
    folder = shared_data / "pddl-mistakes"
    for name, expected in json.loads((folder / "expected.json").read_text()).items():
        files = [name, "problem.pddl"] if expected["kind"] == "domain" else ["clean.pddl", name]
        exit_code, shown = run(capsys, "check", *(folder / file for file in files))
        lines = {item["line"] for item in shown["findings"] if item["severity"] == "error"}
        if expected["verdict"] == "accept":
            assert (exit_code, lines) == (0, set()), name
            assert run(capsys, "compare", folder / name, folder / expected["same_meaning_as"])[0] == 0, name
        else:
            assert exit_code == 1, name
            assert lines & {expected["line"], *expected.get("also_ok_lines", ())}, name
            assert lines >= {error["line"] for error in expected.get("errors", ())}, name


def test_an_edited_world_fails_its_saved_tests_and_differs(tmp_path, capsys):
    world = shutil.copytree(CANAL, tmp_path / "canal")
    domain = world / "domain.pddl"
    domain.write_text(domain.read_text().replace("(gate-open ?k ?r) (free ?k))", "(gate-open ?k ?r))"))

    exit_code, shown = run(capsys, "check", world)
    assert (exit_code, shown["tests"]["enter"], shown["tests"]["leave"]) == (1, "failed", "passed")
    assert main(["check", str(world)]) == 1
    assert 'error[wrongly-allowed]: test "enter"' in capsys.readouterr().out

    exit_code, shown = run(capsys, "compare", CANAL, domain)
    assert (exit_code, shown["equivalent"]) == (1, False)
    assert shown["differences"][0]["action"] == "(enter boat1 lock1 reach1)"
    exit_code, shown = run(capsys, "compare", CANAL, domain, "--time-limit", "1e-9")
    assert (exit_code, shown["equivalent"]) == (3, None)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["check", CANAL / "problems/flight.pddl"], "is a problem; give its domain first"),
        (["check", CANAL, CANAL / "problems"], "is a folder"),
        (["check", CANAL, CANAL / "domain.pddl"], "is a domain"),
        (["check", CANAL, "seen.jsonl"], "--traces"),
        (["check", CANAL / "problems"], "is not a world"),
        (["check", CANAL / "absent.pddl"], "cannot read"),
        (["check", CANAL, "--time-limit", "0"], "positive"),
        (["compare", CANAL, CANAL / "problems/flight.pddl"], "this is a problem"),
    ],
)
def test_a_wrong_argument_gets_a_clear_message(capsys, arguments, says):
    exit_code, shown = run(capsys, *arguments)
    assert exit_code == 2
    assert says in shown["error"]
