"""The real graph and client, against a server whose replies are scripted."""

import json

import pytest

from scripted_server import ScriptedServer
from worldgen.api.bench_programs import bench_bytesized32
from worldgen.api.check import check
from worldgen.api.generate import generate_world
from worldgen.checks.lines import read_lines
from worldgen.generate.kinds.program import ProgramKind
from worldgen.runs import open_run
from worldgen.world.folder import shipped_world
from worldgen.world.transitions import SimulatorTransition

TESTS = """```python
import pytest
from simulator import Environment

@pytest.mark.parametrize("seed", [0, 1])
def test_start(seed):
    assert Environment().reset(seed) == 36

def test_idle():
    pass

def test_nosy():
    assert Environment().grid
```"""


def team(drafts, tests="no tests"):
    def answer(request):
        system = request["messages"][0]["content"]
        if system.startswith("You write"):
            return f"```python\n{drafts.pop(0) if drafts[1:] else drafts[0]}```"
        return tests if system.startswith("You test") else '{"questions": []}'

    return ScriptedServer(answer)


def test_a_simulator_is_repaired_from_recorded_transitions(tmp_path, reference):
    drafts = [reference("cliff_walking", ("-100.0", "-10.0")), reference("cliff_walking")]
    with team(drafts, TESTS) as server:
        result = generate_world(out=tmp_path / "w", gym="CliffWalking", model=server.settings())
    assert (result.passed, result.drafts, result.verdict.outcomes) == (True, 2, {"test_start": "passed"})
    assert "local sandbox" in result.verdict.tests_run
    prompts = "\n".join(message["content"] for request in server.requests for message in request["messages"])
    assert "expected -100.0, got -10.0" in prompts

    saved = [item for _, item in read_lines(tmp_path / "w/transitions.jsonl", SimulatorTransition)]
    in_prompts = [item.held_out for item in saved if json.dumps(item.model_dump()) in prompts]
    assert in_prompts
    assert not any(in_prompts)
    assert [item.outcome for item in check(tmp_path / "w").results] == ["passed"]


def test_the_best_of_the_failing_drafts_is_kept(tmp_path, reference):
    nearly = reference("cliff_walking", ("-100.0", "-10.0"))
    with team(["class Environment: (\n", nearly, nearly.replace("-1.0", "0.0")]) as server:
        result = generate_world(out=tmp_path / "w", gym="CliffWalking", model=server.settings(), rounds=3)
    assert (result.passed, result.world.source("simulator")) == (False, nearly)
    assert not check(tmp_path / "w").passed


def test_a_game_is_generated_and_scored_by_the_benchmark(tmp_path, reference):
    (tmp_path / "tea.txt").write_text(shipped_world("tea").spec_path.read_text())
    tests = (shipped_world("tea").tests_folder / "test_brewing.py").read_text()
    drafts = [reference("tea", ("water.temperature == BOILING", "False")), reference("tea")]
    with team(drafts, f"```python\n{tests}```") as server:
        (result,) = bench_bytesized32(tmp_path, tmp_path / "out", model=server.settings())
    assert (result.runnable, result.matches_spec, result.winnable) == (True, True, True)
    assert open_run(tmp_path / "out/tea").started.evaluation
    assert len(check(tmp_path / "out/tea").results) == 2


@pytest.mark.parametrize(
    "reply", ["No.", "```python\ndef (\n```", "```python\nx = 1\n```", "```python\n\0\n```"]
)
def test_an_unusable_reply_of_the_tester_gives_a_reason(reply):
    tests, reasons = ProgramKind().read_tests(reply)
    assert (tests, len(reasons)) == ({}, 1)
