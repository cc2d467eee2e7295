"""Runs the tutorials' commands. Stored replies, a script or a tiny model stand in for a real model."""

import glob
import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import worldgen
from guide import GUIDE, save_files
from replaying import REPLAYS
from scripted_server import ScriptedServer
from tiny_model import PLAIN, tiny
from worldgen.cli import main

DOCS = Path(__file__).parents[1] / "docs"


def test_from_a_description_to_a_plan(tmp_path, monkeypatch, capsys):
    page = (DOCS / "tutorial-plan.md").read_text()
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
    assert shown.splitlines()[1] in (DOCS.parent / "README.md").read_text()
    Path("last.plan").write_text(outputs[-1])
    assert worldgen.validate("fleet", "today.pddl", "last.plan").valid
    assert outputs[-1].count("(put-down") >= 8


def test_your_own_environment(tmp_path):
    def run(*arguments):
        command = [sys.executable, *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    page = GUIDE.read_text()
    save_files(GUIDE, tmp_path)
    lines = re.findall(r"^worldgen (.*)", page, re.M)
    _, before, aligned, after, *_ = [run("-m", "worldgen", *shlex.split(line)) for line in lines]
    assert [re.search(r"all +10/10 +\S+ +(\d+)", text)[1] for text in (before, after)] == ["20", "0"]
    assert "action take\n+ precondition (lit)" in aligned
    assert (tmp_path / "report.html").exists()
    assert (tmp_path / "house.jsonl").exists()
    run("-c", re.findall(r"```python\n(.*?)```", page, re.S)[-1])


def test_from_play_to_a_tuned_model(tmp_path, monkeypatch):
    """Generated games stand in for the download. Converting and serving the model are left out."""
    pytest.importorskip("trl", reason="needs the train extra")
    monkeypatch.setattr("datasets.config.HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path / "alfworld"))
    monkeypatch.chdir(tmp_path)
    for split in ("train", "valid_unseen"):
        worldgen.make_games("alfworld", 2, split=split)
    for part in tiny([page := (DOCS / "tutorial-tuning.md").read_text()], PLAIN):
        part.save_pretrained("tiny")
    tune = runpy.run_path(str(DOCS / "tune.py"))["main"]
    with ScriptedServer("go to fridge 1") as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        for line in "".join(re.findall(r"^```sh\n(.*?)^```", page, re.M | re.S)).splitlines():
            words = shlex.split(re.sub(r"--count \d+", "--count 2", line))
            if words[0] == "worldgen" and "--download" not in words:
                assert main(words[1:]) == 0
            elif "docs/tune.py" in words:
                tune(["--model", "tiny", *words[2:], "--tokens", "1500"])
            elif words[0] in ("echo", "cat", "grep"):
                subprocess.run(
                    line.replace("python docs", f"{sys.executable} {DOCS}"), shell=True, check=True
                )
    prompts = [json.loads(row)["prompt"] for row in Path("second.jsonl").read_text().splitlines()]
    assert server.requests[0]["messages"] in prompts
    assert len({Path(name, "model.safetensors").read_bytes() for name in ("first", "second", "third")}) == 3


def test_renaming_keeps_a_label_true_to_its_prompt_and_drops_a_guess():
    script = runpy.run_path(str(DOCS / "rename.py"))

    def row(number, label):
        prompt = f"Task: find desklamp {number}.\nNot searched: desk-2, drawer-1"
        return json.dumps({"prompt": [{"content": prompt}], "completion": [{"content": label}]})

    places = set()
    for number in range(20):
        renamed = json.loads(script["renamed"](row(number, "go to desk 2")))
        places.add(place := renamed["completion"][0]["content"].split()[2])
        assert f"desklamp {number}.\nNot searched: {place}-2, " in renamed["prompt"][0]["content"]
    assert len(places) > 5
    guesses = [script["is_a_guess"](row(0, f"go to {place}")) for place in ("desk 2", "desk 3", "fridge 1")]
    assert guesses == [False, True, False]
