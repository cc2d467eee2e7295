import json
import os
import signal
import subprocess
import sys
import threading

import pytest

from replaying import replay
from scripted_server import ScriptedServer, refusal
from scripted_team import LIGHT, LIGHTS_FROM_AFAR, RIGHT, UNREADABLE, WALK, TeamServer, pddl, units
from worldgen.cli import main
from worldgen.generate import verdict
from worldgen.generate.kinds.pddl import PddlKind
from worldgen.runs import open_run
from worldgen.runs.events import Draft, ModelCall


@pytest.fixture
def command(spec, out, monkeypatch, capsys):
    monkeypatch.setattr("worldgen.llm.server.FIRST_WAIT_SECONDS", 0)

    def run(server, *flags):
        if server:
            monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        code = main(["generate", str(spec), "--out", str(out), *flags])
        return code, *capsys.readouterr()

    return run


def test_json_is_one_object_and_a_local_server_needs_no_key_or_model_name(command, out):
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        code, stdout, stderr = command(server, "--json")
    result = json.loads(stdout)
    assert (code, result["passed"], result["world"], result["model_calls"]) == (0, True, str(out), 2)
    assert not stderr
    assert [line.partition(" (")[0] for line in result["binding"]] == [
        "binding predicates",
        "binding actions",
    ]
    assert main(["check", str(out)]) == 0


def test_a_list_that_binds_nothing_is_named(command, spec):
    spec.write_text(spec.read_text() + "\n## Functions\n- How much oil is left\n")
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        _, stdout, stderr = command(server)
    assert stdout.startswith("binding predicates")
    assert '"Functions" looks like a list of functions, but binds nothing' in stderr


def test_nonsense_says_that_no_draft_passed_and_cannot_drive_the_terminal(command):
    with ScriptedServer(pddl("(define (domain \x1b[2J) \x1b[2J")) as server:
        code, stdout, stderr = command(server)
    assert code == 1
    assert "no draft passed" in stdout
    assert "\x1b" not in stdout + stderr


def test_with_no_model_it_says_what_to_set_and_writes_nothing(command, out):
    code, _, stderr = command(None)
    assert code == 2
    assert all(name in stderr for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL", "--model"))
    assert not out.exists()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda spec: spec.unlink(), "porch.md"),
        (lambda spec: spec.write_text(" \n"), "empty"),
        (lambda spec: spec.write_text("word " * 50_000), "longer than"),
    ],
)
def test_a_bad_spec_is_refused_before_any_call(command, spec, out, spoil, cause):
    spoil(spec)
    with ScriptedServer("unused") as server:
        code, _, stderr = command(server)
    assert (code, server.requests, out.exists()) == (2, [], False)
    assert cause in stderr


def test_a_folder_with_other_work_is_left_alone(command, spec, out):
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        command(server)
        (out / "domain.pddl").write_text("edited")
        assert command(server)[0] == 1
        assert command(server, "--model", "another")[0] == 2
        spec.write_text("Another world.")
        assert command(server)[0] == 2
        (out / "run" / "events.jsonl").unlink()
        assert command(server)[0] == 2
    assert (len(server.requests), (out / "domain.pddl").read_text()) == (2, "edited")


def test_after_a_lost_server_the_same_command_resumes(command, out):
    with TeamServer(developer=[pddl(LIGHTS_FROM_AFAR), refusal(503, "going down")]) as server:
        code, _, stderr = command(server)
    assert code == 2
    assert "going down" in stderr
    assert "same command resumes" in stderr
    assert "During task" not in stderr
    assert (out / "domain.pddl").read_text() == LIGHTS_FROM_AFAR
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        assert command(server)[0] == 0
    assert server.roles == ["developer", "tester"]
    assert [draft.number for draft in open_run(out).events(Draft)] == [1, 2]


def test_a_spent_budget_exits_3_and_counts_across_resumes(command):
    with TeamServer(developer=[pddl(UNREADABLE), pddl(RIGHT)]) as server:
        assert [command(server, "--max-calls", limit)[0] for limit in "113"] == [3, 3, 0]
    assert len(server.requests) == 3


@pytest.mark.parametrize("step", [(PddlKind, "mend"), (PddlKind, "read_tests"), (verdict, "Verdict")])
def test_a_reply_that_came_just_before_a_stop_is_not_paid_for_again(command, out, monkeypatch, step):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with TeamServer(developer=[pddl(RIGHT)]) as server:
        with monkeypatch.context() as patch:
            patch.setattr(*step, interrupt)
            assert command(server)[0] == 130
        assert command(server)[0] == 0
    assert server.roles == [call.role for call in open_run(out).events(ModelCall)] == ["developer", "tester"]


@pytest.mark.parametrize(("stop", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_real_signal_loses_nothing_and_nothing_goes_to_langsmith(command, spec, out, stop, code):
    waiting, stopped = threading.Event(), threading.Event()

    def hang(request):
        waiting.set()
        stopped.wait(60)
        return ""

    with (
        TeamServer(developer=[pddl(RIGHT)], tester=[hang, units(WALK, LIGHT)]) as server,
        ScriptedServer("") as langsmith,
    ):
        tracing = {"LANGSMITH_TRACING": "true", "LANGSMITH_ENDPOINT": langsmith.url, "LANGSMITH_API_KEY": "k"}
        process = subprocess.Popen(
            [sys.executable, "-m", "worldgen", "generate", spec, "--out", out],
            env={**os.environ, **tracing, "OPENAI_BASE_URL": server.url},
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        try:
            assert waiting.wait(120)
            assert "another process" in command(server)[2]
        finally:
            process.send_signal(stop)
            stderr = process.communicate(timeout=60)[1]
            stopped.set()
        assert (process.returncode, langsmith.paths) == (code, [])
        assert "Traceback" not in stderr
        assert (out / "domain.pddl").read_text() == RIGHT
        assert command(server)[0] == 0
    assert server.roles.count("developer") == 1


def test_the_key_reaches_no_file(command, spec, out, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", key := "sk-test-0123456789abcdef")
    with TeamServer(developer=[pddl(f"; {key}\n{RIGHT}")], tester=[refusal(401, f"bad key {key}")]) as server:
        _, stdout, stderr = command(server)
    written = b"".join(path.read_bytes() for path in out.rglob("*") if path.is_file())
    assert b"[key]" in written
    assert key.encode() not in written + (stdout + stderr).encode()


def test_a_run_replays_with_no_server(command, out, tmp_path):
    with TeamServer(developer=[pddl(LIGHTS_FROM_AFAR), pddl(RIGHT)]) as server:
        command(server)
    assert replay(out, tmp_path / "again").drafts == 2


def test_a_real_tiny_model_gets_a_clear_no(command, spec, monkeypatch):
    if not (url := os.environ.get("WORLDGEN_TEST_LLAMA")):
        pytest.skip("source .ci/llama to start a llama-server")
    monkeypatch.setenv("OPENAI_BASE_URL", url)
    spec.write_text("A person walks along paths and lights lanterns.")  # leaves work for the researcher
    code, stdout, _ = command(None, "--rounds", "2", "--max-reply-tokens", "100")
    assert code == 1
    assert "no draft passed" in stdout


def test_an_edit_between_two_starts_is_kept(command, out):
    with TeamServer(developer=[pddl(UNREADABLE), pddl(RIGHT)]) as server:
        assert command(server, "--max-calls", "1")[0] == 3
        (out / "domain.pddl").write_text("; mine")
        assert command(server)[0] == 0
    assert [path.read_text() for path in out.glob("*-earlier*")] == ["; mine"]
