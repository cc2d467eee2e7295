import argparse
import io

import pytest

from worldgen.api.check import check
from worldgen.checks.game import check_game
from worldgen.checks.game.spec import missing_objects, named_objects, named_verbs
from worldgen.cli import play_game
from worldgen.world.folder import shipped_world

TEA = shipped_world("tea")
SPEC = TEA.spec_path.read_text()


def test_the_reference_game_passes():
    report = check(TEA.folder)
    assert (report.findings, report.results[0].outcome) == ([], "passed")
    assert check(TEA.path_of("game")).checks_run[1:] == ["start", "crawl", "winning sequence"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        ("wrong-interface", "class TextGame", "class Game"),
        ("wrong-interface", "def calculateScore", "def score_it"),
        ("wrong-interface", "self.score - before, ", ""),
        ("no-actions", "        return actions", "        return {}"),
        ("no-task", '"Brew a cup of tea."', '""'),
        ("code-exception", "holder.contents.remove", "holder.content.remove"),
        ("code-exception", ".get(actionStr)", "[actionStr]"),
        ("not-won", "water.temperature == BOILING", "False"),
        ("not-won", '"open cupboard", "take', '"take'),
        ("not-won", "    yield from [", "    game.kettle.degrees_per_tick = 100\n    yield from ["),
        ("not-won", "    yield from [", "    global BOILING\n    BOILING = 30\n    yield from ["),
        ("trivial-game", "self.score = int(", "self.gameWon = True\n        self.score = int("),
        ("missing-action", '"inventory": lambda', '"items": lambda'),
    ],
)
def test_each_check_fires(box, reference, code, old, new):
    source = reference("tea", (old, new))
    assert [finding.code for finding in check_game(box, source, spec=SPEC).report.findings] == [code]


def test_a_class_that_is_never_used_does_not_count_as_an_object(box, reference):
    source = reference("tea", ("class Thing:", "class Saucer: ...\nclass Thing:"))
    (finding,) = check_game(box, source, spec=SPEC.replace("Kettle, Tap", "Saucer, Tap")).report.findings
    assert (finding.code, "Saucer" in finding.message) == ("missing-object", True)


def test_a_search_wins_a_game_that_brings_no_solution(box, reference):
    result = check_game(box, reference("tea", ("def solve", "def unused")), spec=SPEC)
    assert result.report.passed
    assert {"fill kettle at tap", "turn on kettle", "put tea bag in cup"} <= set(result.solution)


def test_a_spec_is_read_whatever_its_markup():
    spec = "- **Actions:** look, take/put object, turn on/off device, add salt/oil to food.\r\n"
    spec += "Distractor actions: None"
    assert named_verbs(spec) == ["look", "take", "put", "turn on", "turn off", "add"]
    spec = "# Task-critical Objects: MeasuringCup, LED, Pot (a big, old one)"
    assert missing_objects(spec, ["take measuring cup", "led", "Potato"]) == ["Pot"]


def test_the_benchmarks_specs_are_understood(shared_data):
    specs = [path.read_text() for path in (shared_data / "bytesized32").glob("*.txt")]
    assert len(specs) == 16
    assert all(
        len(named_objects(spec)) >= 2 and {"look", "take", "put"} < set(named_verbs(spec)) for spec in specs
    )


@pytest.mark.parametrize(("waits", "ending"), [(8, "You won"), (0, "You lost")])
def test_a_person_can_play(monkeypatch, capsys, waits, ending):
    typed = [
        "help",
        "opn cupboard",
        "Open  Cupboard",
        "take tea bag",
        "put tea bag in cup",
        "fill kettle at tap",
    ]
    typed += ["turn on kettle", *["wait"] * waits, "pour kettle into cup"]
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(typed)))
    play_game.add_arguments(parser := argparse.ArgumentParser())
    assert play_game.run(parser.parse_args(["game", "--world", str(TEA.folder)])) == 0
    shown = capsys.readouterr().out
    assert "Try: open cupboard" in shown
    assert ending in shown
