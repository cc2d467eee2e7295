"""Runs the tutorial's commands, with stored model-written replies in the model's place."""

import glob
import re
import shlex
import shutil
from pathlib import Path

import worldgen
from replaying import REPLAYS
from worldgen.cli import main

DOCS = Path(__file__).parents[1] / "docs"


def test_the_tutorial_gives_what_it_shows(tmp_path, monkeypatch, capsys):
    page = (DOCS / "tutorial.md").read_text()
    shutil.copytree(DOCS / "tutorial", tmp_path / "docs" / "tutorial")
    monkeypatch.chdir(tmp_path)
    outputs = []
    for line in re.findall(r"^worldgen (.*)", page, re.M):
        line = line.replace("--model NAME", f"--replay {REPLAYS / 'fleet' / line.split()[0]}")
        words = shlex.split(line.replace("--time-limit 10", "--time-limit 4"))
        assert main([found for word in words for found in (sorted(glob.glob(word)) or [word])]) == 0
        outputs.append(capsys.readouterr().out)

    shown = "".join(
        re.findall(r"^```\n(.*?)^```\n", re.sub(r"```sh\n.*?```", "", page, flags=re.S), re.M | re.S)
    )
    assert shown and set(shown.splitlines()) <= set("".join(outputs).splitlines())
    Path("last.plan").write_text(outputs[-1])
    assert worldgen.validate("fleet", "today.pddl", "last.plan").valid
    assert outputs[-1].count("(put-down") >= 8
