"""`check` says what it left out, and names what a trace fails to test."""

import json
from pathlib import Path

import pytest

import worldgen
from worldgen.checks.pddl import check_domain, search
from worldgen.checks.pddl.suite import Suite
from worldgen.cli import main
from worldgen.errors import InputError

CANAL = Path(__file__).parents[2] / "domains/canal"
DOMAIN = CANAL / "domain.pddl"
LINE = {
    "objects": {"k": "lock", "r": "reach"},
    "state": ["(gate-open k r)"],
    "action": "(shut-gate k r)",
    "ok": True,
}


def omitted(report):
    return "\n".join(report.not_checked)


def trace(tmp_path, *lines):
    (tmp_path / "seen.jsonl").write_text("\n".join(map(json.dumps, lines)))
    return tmp_path / "seen.jsonl"


def test_a_lone_domain_says_what_it_lacks(capsys):
    assert main(["check", str(DOMAIN), "--json"]) == 0
    lines = json.loads(capsys.readouterr().out)["not_checked"]
    for line, cause in zip(lines, ["no saved tests", "no spec", "no problem or scenario"], strict=True):
        assert cause in line
    assert main(["check", str(DOMAIN)]) == 0
    assert "".join(f"not checked: {line}\n" for line in lines) in capsys.readouterr().out


def test_a_whole_world_leaves_nothing_out():
    assert worldgen.check(CANAL, sandbox="local").not_checked == []


def test_what_gave_up_or_did_not_run_is_listed(monkeypatch):
    monkeypatch.setattr(search, "SEARCH_WORK", 1)
    suite = Suite(
        invariants=[{"name": "free", "always": "(forall (?k - lock) (free ?k))"}],
        python=[{"name": "test_a", "code": "pass\n"}],
    )
    problems = {"p.pddl": (CANAL / "problems/flight.pddl").read_text(), "bad.pddl": "(define"}
    said = omitted(check_domain(DOMAIN.read_text(), suite=suite, problems=problems))
    assert 'the test "free": it is undecided' in said
    assert 'the test "test_a": it is skipped' in said
    assert "p.pddl: it is not known whether a plan exists" in said
    assert "whether bad.pddl has a plan: it has errors" in said
    assert "portability: there are errors" in said
    assert omitted(check_domain("(define")) == "all but the syntax: the domain cannot be read"


@pytest.mark.parametrize("field", ["nextState", "next-state", "Next State", "next_states", "nxt_state"])
def test_a_misspelt_field_is_refused(tmp_path, field):
    path = trace(tmp_path, LINE, LINE | {field: ["(sealed k)"]})
    says = f"seen.jsonl:2: there is no field '{field}'; did you mean next_state"
    with pytest.raises(InputError, match=says):
        worldgen.check(DOMAIN, traces=path)
    with pytest.raises(InputError, match=says):
        worldgen.align_domain(DOMAIN, path, tmp_path / "out")


def test_a_field_in_place_of_a_required_one_is_named(tmp_path):
    line = {"success" if name == "ok" else name: value for name, value in LINE.items()}
    with pytest.raises(InputError, match=r"ok: Field required.*'success'"):
        worldgen.check(DOMAIN, traces=trace(tmp_path, line))


@pytest.mark.parametrize(
    ("change", "says", "left_out"),
    [
        ({"after": ["(sealed k)"]}, "it has after, which is not read", "the effects of 1 of 2 transitions"),
        ({"action": "(shut-gat k r)", "ok": False}, "no action shut-gat; did you mean", "1 of 2 transitions"),
        ({"action": "(shut-gate k)", "ok": False}, "takes 2 arguments, not 1", "1 of 2 transitions"),
        ({"action": "(shut-gate k x)", "ok": False}, "x is not among", "1 of 2 transitions"),
    ],
)
def test_a_line_that_tests_less_than_it_seems_to_is_named(tmp_path, caplog, change, says, left_out):
    path = trace(tmp_path, LINE | {"next_state": ["(sealed k)"], "time": 1}, LINE | change)
    report = worldgen.check(DOMAIN, traces=path)
    (finding,) = report.findings
    assert (finding.severity, finding.line, says in finding.message) == ("warning", 2, True)
    assert left_out in omitted(report)
    assert "time: they are not read" in omitted(report)
    assert "open-gate, sluice, enter, leave against the traces" in omitted(report)
    worldgen.align_domain(DOMAIN, path, tmp_path / "out")
    assert says in caplog.text
