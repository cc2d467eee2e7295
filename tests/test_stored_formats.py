"""What a release has stored must open whole in every later one. Never regenerate these samples."""

import json
from pathlib import Path

import pytest

import worldgen
from replaying import REPLAYS
from worldgen.runs import open_run
from worldgen.runs.events import Record
from worldgen.world import open_world

SAMPLES = Path(__file__).parent / "data" / "format-1"


def holds(loaded, stored):
    """Later versions may add fields, but lose none."""
    if isinstance(stored, dict):
        return all(key in loaded and holds(loaded[key], value) for key, value in stored.items())
    if isinstance(stored, list):
        return len(loaded) == len(stored) and all(map(holds, loaded, stored))
    return loaded == stored


@pytest.mark.parametrize(
    "folder",
    [
        SAMPLES / "play",
        SAMPLES / "guided",
        SAMPLES / "pddl",
        SAMPLES / "gym",
        SAMPLES / "aligned" / "run",
        REPLAYS / "household" / "run",
    ],
)
def test_a_stored_run_opens_whole(folder):
    stored = [json.loads(line) for line in (folder / "events.jsonl").read_text().splitlines()]
    assert holds([event.model_dump() for event in open_run(folder).events(Record)], stored)


@pytest.mark.parametrize("folder", [SAMPLES / "aligned", REPLAYS / "household"])
def test_a_stored_world_opens_whole(folder):
    stored = json.loads((folder / "knowledge.json").read_text())
    assert holds(open_world(folder).knowledge().model_dump(), stored)
    assert worldgen.check(folder).passed


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "events.jsonl").write_text('{"event": "started", "format": 2}\n')
    (tmp_path / "world.json").write_text('{"format": 2, "kind": "unheard of"}')
    for opener in (open_run, open_world):
        with pytest.raises(worldgen.InputError, match="format 2; upgrade"):
            opener(tmp_path)


def test_stored_tests_with_numbers_still_pass():
    result = worldgen.check(SAMPLES / "numeric")
    assert [test.outcome for test in result.results] == ["passed"] * 3
    assert result.passed
