import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from scripted_server import ScriptedServer, refusal
from student import student
from worldgen.cli import main
from worldgen.runs import open_run
from worldgen.runs.events import Episode


def episodes(run):
    return list(open_run(run).events(Episode))


def commands(run):
    return [(episode.game, [step.command for step in episode.steps]) for episode in episodes(run)]


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def arguments(games, out):
    return ["play", "alfworld", "--data", str(games), "--split", "train", "--out", str(out)]


@pytest.fixture
def play(arguments, capsys):
    return lambda *flags: (main([*arguments, *map(str, flags)]), *capsys.readouterr())


def test_two_workers_write_the_same_log_as_one(play, out, plain_run):
    code, stdout, stderr = play("--workers", 2, "--json")
    assert (code, json.loads(stdout)["won"], stderr) == (0, 24, "")
    assert (out / "events.jsonl").read_bytes() == (plain_run / "events.jsonl").read_bytes()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--data", "nowhere"], "no folder nowhere"),
        (["--data", "."], "holds no ALFWorld games"),
        (["--split", "valid_seen"], "has no split valid_seen"),
        (["--split", "test"], "no split called"),
        (["--world", "nowhere"], "not a world"),
        (["--policy", "llm"], "OPENAI_BASE_URL"),
    ],
)
def test_bad_input_gets_one_message_and_leaves_nothing(play, out, tmp_path, monkeypatch, flags, cause):
    monkeypatch.chdir(tmp_path)
    code, stdout, stderr = play(*flags)
    assert (code, stdout, stderr.count("worldgen:")) == (2, "", 1)
    assert cause in stderr
    assert not out.exists()


def test_a_damaged_game_is_skipped_and_tried_again_next_time(play, games, tmp_path):
    data = shutil.copytree(games, tmp_path / "data")
    file = sorted(data.rglob("game.tw-pddl"))[0]
    whole = file.read_text()
    file.write_text(whole[:500])
    code, _, stderr = play("--data", data, "--limit", 1)
    assert code == 2
    assert "no game could be played" in stderr
    code, stdout, stderr = play("--data", data, "--limit", 3, "--json")
    assert (code, json.loads(stdout)["episodes"], len(json.loads(stdout)["skipped"])) == (0, 2, 1)
    assert str(file) in stderr
    file.write_text(whole)
    result = json.loads(play("--data", data, "--limit", 3, "--json")[1])
    assert (result["episodes"], result["skipped"]) == (3, {})


def test_other_output_is_never_overwritten(play, games, out, tmp_path):
    out.mkdir()
    (out / "notes.txt").write_text("mine")
    assert "not an empty folder" in play()[2]
    (out / "notes.txt").unlink()
    play("--limit", 1)
    before = (out / "events.jsonl").read_bytes()
    code, _, stderr = play("--data", shutil.copytree(games, tmp_path / "other"))
    assert (code, (out / "events.jsonl").read_bytes()) == (2, before)
    assert "other input (data)" in stderr


def test_a_newer_run_is_refused(play, out):
    out.mkdir()
    (out / "events.jsonl").write_text('{"event":"started","format":99}\n')
    code, _, stderr = play()
    assert code == 2
    assert "upgrade" in stderr


@pytest.mark.parametrize(("kept", "warnings"), [(0, 0), (30, 0), (-1, 0), (-200, 1)])
def test_a_log_torn_anywhere_is_resumed(play, out, plain_run, caplog, kept, warnings):
    play("--limit", 2)
    log = out / "events.jsonl"
    log.write_bytes(log.read_bytes()[:kept])
    assert play("--limit", 3)[0] == 0
    assert caplog.text.count("not written whole") == warnings
    assert [one.model_copy(update={"planned": None}) for one in episodes(out)] == episodes(plain_run)[:3]


def test_a_full_disk_loses_nothing(play, arguments, out, plain_run):
    full = subprocess.run(
        [sys.executable, "-B", "-m", "worldgen", *arguments],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert (full.returncode, full.stderr.count("\n")) == (2, 1)
    assert "events.jsonl" in full.stderr
    assert "the same command" in full.stderr
    assert play()[0] == 0
    assert episodes(out) == episodes(plain_run)


def test_an_unreachable_server_gets_one_message(play, out, monkeypatch):
    with ScriptedServer("look") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    code, _, stderr = play("--policy", "llm")
    assert (code, stderr.count("\n")) == (2, 1)
    assert "cannot reach" in stderr
    assert not episodes(out)


def test_an_outage_is_no_lost_game(play, out, plain_run, monkeypatch):
    model = student(plain_run)
    with ScriptedServer(*[model] * 20, *[refusal(503, "down")] * 4, model) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert play("--policy", "llm", "--limit", 6)[0] == 2
        assert 0 < len(episodes(out)) < 6
        assert play("--policy", "llm", "--limit", 6)[0] == 0
    assert commands(out) == commands(plain_run)[:6]


def test_workers_share_one_budget(play, plain_run, monkeypatch):
    with ScriptedServer(student(plain_run)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        code, _, stderr = play("--policy", "llm", "--workers", 2, "--max-calls", 25)
    assert (code, len(server.requests)) == (3, 25)
    assert "--max-calls" in stderr


@pytest.mark.parametrize(("sent", "code"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_signal_loses_and_doubles_nothing(play, arguments, out, plain_run, monkeypatch, sent, code):
    model, reached, release = student(plain_run), threading.Event(), threading.Event()
    fifth = episodes(plain_run)[4].steps[0].observation

    def stall_at_the_fifth(request):
        if request["messages"][1]["content"] == fifth:
            reached.set()
            release.wait()
        return model(request)

    flags = ["--policy", "llm", "--limit", "6"]
    with ScriptedServer(stall_at_the_fifth) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        process = subprocess.Popen(
            [sys.executable, "-m", "worldgen", *arguments, *flags, "--workers", "2"],
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        try:
            assert reached.wait(300)
            assert "another process" in play(*flags)[2]
            # Ctrl-C reaches the workers too. They hold the pipe, so it closes only when they end.
            (os.killpg if sent == signal.SIGINT else os.kill)(process.pid, sent)
            stderr = process.communicate(timeout=120)[1]
        finally:
            process.kill()
            release.set()
        assert process.returncode == code
        assert "Traceback" not in stderr
        assert len(episodes(out)) < 6
        assert play(*flags)[0] == 0
    assert sorted(commands(out)) == sorted(commands(plain_run)[:6])


def test_with_no_folder_named_only_an_unfinished_run_is_resumed(arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for limit, folders in [("1", 1), ("2", 1), ("2", 2)]:
        assert main([*arguments[:-2], "--limit", limit]) == 0
        assert len(list(Path("runs").iterdir())) == folders
