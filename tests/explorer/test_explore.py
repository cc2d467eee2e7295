import io
import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import worldgen
from worldgen.checks.pddl.suite import load_suite
from worldgen.cli import main
from worldgen.explorer.completion import completions
from worldgen.world import shipped_world


@pytest.fixture
def fleet(tmp_path):
    return Path(shutil.copytree(shipped_world("fleet").folder, tmp_path / "fleet"))


@pytest.fixture
def piped(fleet, monkeypatch, capsys):
    def piped(*lines, problem="recharge"):
        monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(lines)))
        code = main(["explore", str(fleet), problem, "--json"])
        result = json.loads(capsys.readouterr().out)
        return code, [one.get("answer") or one["error"] for one in result["answers"]], result

    return piped


def test_steps_reasons_and_undo(piped):
    code, answers, result = piped(
        "actions pick-up",
        "2",
        "pick-up r1 t1 dock",
        "(DRIVE r1 dock bay)",
        "why charge r1 bay",
        "state r1",
        "undo 2",
        "quit",
        "1",
    )
    assert answers[0] == "  2  (pick-up r1 t0 dock)\n  3  (pick-up r1 t1 dock)"
    assert "(load r1) is 14 and (weight t1) is 23 and (capacity r1) is 30" in answers[2]
    assert "(battery r1): 21 -> 10.8" in answers[3] and "cost so far: 51" in answers[3]
    assert "(not (carrying r1 t0)) is false" in answers[4]
    assert "(= (capacity r1) 30)" in answers[5] and "tote-at" not in answers[5]
    assert (code, result["steps"], result["cost"]) == (0, [], 0)
    assert "(= (battery r1) 21)" in result["state"]


def test_a_plan_starts_here_and_can_be_piped_back(piped):
    plan = piped("drive r1 dock bay", "plan optimal")[1][1]
    assert plan.startswith("(charge r1 bay)") and plan.endswith("; cost = 273")
    _, answers, result = piped("drive r1 dock bay", plan)
    assert result["goal_reached"] and answers[-1].endswith("the goal is reached; cost so far: 324")
    assert piped("plan", problem="too heavy to lift")[1][0].startswith("no plan exists from here")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("actons", "did you mean actions?"),
        ("undo", "no step to undo"),
        ("undo x", "a number of steps"),
        ("99", "there is no step 99"),
        ("why ((", "expected a step"),
        ("forbid", "no step has been taken"),
        ("forbid charge r1 dock", "is refused already"),
    ],
)
def test_a_bad_command_is_named_and_the_rest_still_run(piped, line, cause):
    code, answers, result = piped(line, "drive r1 dock bay")
    assert cause in answers[0]
    assert (code, result["steps"]) == (2, ["(drive r1 dock bay)"])


def test_forbid_does_not_fall_on_an_earlier_step(piped, fleet):
    before = (fleet / "tests.json").read_text()
    assert "name the step" in piped("drive r1 dock bay", "drive r1 dock bay", "forbid")[1][2]
    assert (fleet / "tests.json").read_text() == before


def test_a_forbidden_step_is_a_test_that_a_revision_meets(piped, fleet):
    piped("drive r1 dock bay", "charge r1 bay", "charge r1 bay", "forbid because it is Full", "forbid")
    name = "(charge r1 bay) should not be allowed: it is Full"
    assert [one.name for one in worldgen.check(fleet).results if one.outcome != "passed"] == [name]
    domain = fleet / "domain.pddl"
    domain.write_text(
        domain.read_text().replace("(charger ?s) (forall", "(charger ?s) (< (battery ?r) 100) (forall")
    )
    assert {one.outcome for one in worldgen.check(fleet).results} == {"passed"}


@pytest.mark.parametrize(
    "text",
    [
        "{}",
        '{"units":[ ]}',
        '{ "invariants" : [{"name": "é \\"units\\": []}", "always": "(and)"}] }',
        '{"units": [\n\t{"name": "(drive r1 dock bay) should not be allowed", "action": "x"}\n]}',
    ],
)
def test_saving_only_adds_to_the_owners_text(fleet, text):
    (fleet / "tests.json").write_text(text, encoding="utf-8")
    before = load_suite(fleet)
    name = worldgen.explore(fleet).forbid("drive r1 dock bay")
    assert load_suite(fleet).without(name) == before != load_suite(fleet)
    saved = (fleet / "tests.json").read_text(encoding="utf-8")
    assert any(saved.startswith(text[:cut]) and saved.endswith(text[cut:]) for cut in range(len(text)))


def test_a_missing_tests_file_is_made_and_a_broken_one_is_left(fleet):
    (fleet / "tests.json").write_text("{broken")
    with pytest.raises(worldgen.InputError, match="not JSON"):
        worldgen.explore(fleet).forbid("drive r1 dock bay")
    assert (fleet / "tests.json").read_text() == "{broken"
    (fleet / "tests.json").unlink()
    worldgen.explore(fleet).forbid("drive r1 dock bay")
    assert [unit.allowed for unit in load_suite(fleet).units] == [False]


def test_a_test_that_no_domain_could_pass_is_not_saved(fleet):
    with pytest.raises(worldgen.InputError, match=r'"put down" wants .* allowed in this very state'):
        worldgen.explore(fleet, "put down").forbid("put-down r t a")


def test_where_a_walk_starts(fleet):
    assert worldgen.explore(fleet).start.endswith("four-orders.pddl")
    with pytest.raises(worldgen.InputError, match="four-orders, recharge"):
        worldgen.explore(fleet, "recharg")
    with pytest.raises(worldgen.InputError, match="a world's folder"):
        worldgen.explore(fleet / "domain.pddl", fleet / "problems" / "recharge.pddl").forbid(
            "drive r1 dock bay"
        )
    shutil.rmtree(fleet / "problems")
    walk = worldgen.explore(fleet)
    assert (walk.start, walk.plan(optimal=True).cost) == ('the test "two totes take two trips"', 150)


@pytest.mark.parametrize(
    ("line", "offered"),
    [
        ("d", ["do", "drive"]),
        ("(drive r1 dock ", ["bay"]),
        ("forbid ", ["drive", "pick-up"]),
        ("why drive r1 ", ["bay", "dock", "pack"]),
        ("forbid drive r1 dock bay ", ["because"]),
        ("state ba", ["battery", "bay"]),
    ],
)
def test_completion(fleet, line, offered):
    assert completions(worldgen.explore(fleet, "recharge"), ["do"], line) == offered


def test_tab_completes_in_a_terminal(fleet):
    ours, theirs = pty.openpty()
    command = [sys.executable, "-m", "worldgen", "explore", fleet, "recharge"]
    environment = {**os.environ, "TERM": "dumb", "INPUTRC": os.devnull}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=environment) as process:
        os.close(theirs)
        for keys in (b"dr\t\t\t\t\n", b"quit\n"):
            shown = b""
            while not shown.endswith(b"\n> "):
                shown += os.read(ours, 4096)
            os.write(ours, keys)
    os.close(ours)
    assert b"+ (at r1 bay)" in shown and process.returncode == 0
