import json
import os
import pty
import subprocess
import sys
from contextlib import suppress

from worldgen.cli import main

COMMAND = [sys.executable, "-m", "worldgen"]


def test_a_terminal_sees_progress_and_a_pipe_only_the_result(tmp_path):
    ours, theirs = pty.openpty()
    subprocess.run([*COMMAND, "games", "--count", "3", "--out", tmp_path / "a"], stderr=theirs, check=True)
    os.close(theirs)
    shown = b""
    with suppress(OSError), open(ours, "rb", buffering=0) as terminal:
        while piece := terminal.read(4096):
            shown += piece
    assert b"[3/3, 0:00:00 left]" in shown
    assert shown.endswith(b"\r\x1b[K")

    piped = subprocess.run(
        [*COMMAND, "games", "--count", "3", "--out", tmp_path / "b", "--json"], capture_output=True
    )
    assert (json.loads(piped.stdout)["games"], piped.stderr) == (3, b"")


def test_control_codes_reach_no_terminal(tmp_path, capsys):
    name = tmp_path / "\x1b]0;title\x07\x9b2J"
    assert main(["games", "--count", "1", "--out", str(name)]) == 0
    assert main(["report", str(name)]) == 2
    for shown in capsys.readouterr():
        assert "title" in shown
        assert not set(shown) & set("\x1b\x07\x9b")


def test_text_that_the_terminal_cannot_show_is_replaced(tmp_path):
    done = subprocess.run(
        [*COMMAND, "games", "--count", "1", "--out", tmp_path / "café"],
        env={**os.environ, "PYTHONIOENCODING": "ascii"},
        capture_output=True,
    )
    assert done.returncode == 0
    assert b"caf?" in done.stdout


def test_output_that_cannot_be_written_is_no_success(tmp_path):
    gone, pipe = os.pipe()
    os.close(gone)
    with open("/dev/full", "w") as full, open(pipe, "w") as unread:
        for name, stdout, code in (("a", full, 2), ("b", unread, 141)):
            command = [*COMMAND, "games", "--count", "1", "--out", tmp_path / name]
            done = subprocess.run(command, stdout=stdout, stderr=subprocess.PIPE)
            assert (done.returncode, b"Error" in done.stderr) == (code, False)


def test_bad_flags_are_answered_in_json(capsys):
    assert main(["play", "--json", "pddl", "d.pddl", "p.pddl", "--max-steps", "0"]) == 2
    assert "--max-steps" in json.loads(capsys.readouterr().out)["error"]
