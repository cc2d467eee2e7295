"""What a generation's verdict says, and what it is good for."""

import json
from pathlib import Path

import pytest

import worldgen
from scripted_team import LIGHT, LIGHTS_FROM_AFAR, RIGHT, SPEC, WALK, TeamServer, pddl, units
from worldgen.cli import main
from worldgen.generate.coverage import numbered, read_covers, sentences, uncovered_amounts

ROOT = Path(__file__).parents[2]
VACUOUS = ROOT / "tests" / "data" / "faults" / "vacuous"
WEAK = units(WALK, {**LIGHT, "needs": "(at a)"})


@pytest.fixture
def generate(spec, out):
    def run(spec=spec, **scripts):
        with TeamServer(**{"developer": [pddl(RIGHT)], **scripts}) as server:
            model = worldgen.ModelSettings(base_url=server.url)
            return worldgen.generate_world(spec, out, model=model), server

    return run


def test_good_unit_tests_verify_a_world_in_one_round(generate):
    result, server = generate(tester=[units(WALK, LIGHT)])
    assert (result.verdict.rating, server.roles) == ("verified", ["developer", "tester"])
    assert result.verdict.mutants["survived"] == 0 and "\n" not in result.verdict.reason


def test_a_survivor_goes_back_as_a_question_that_does_not_show_the_draft(generate):
    result, server = generate(tester=[WEAK, units({**LIGHT, "name": "again"})])
    question = server.prompts("tester")[1].partition("No test answers")[2]
    assert "action (light a)" in question and "(lit a)" in question
    assert "(not (lit" not in question and "?p" not in question
    assert result.verdict.rating == "verified"


def test_a_question_is_asked_once_and_what_stays_open_is_the_reason(generate):
    result, server = generate(tester=[WEAK])
    assert server.roles.count("tester") == 2
    assert result.passed and result.verdict.rating == "unverified"
    assert result.verdict.reason == "no test notices if light lacks the condition (not (lit ?p))"


def test_a_world_with_no_passing_draft_has_failed(generate):
    result, _ = generate(developer=[pddl(LIGHTS_FROM_AFAR)])
    assert result.verdict.rating == "failed" and "(light a)" in result.verdict.reason


def test_a_domain_with_no_conditions_is_unverified_and_is_no_label(generate, out, tmp_path):
    replies = {role: [(VACUOUS / f"{role}-reply.txt").read_text()] for role in ("developer", "tester")}
    result, _ = generate(ROOT / "domains" / "canal" / "spec.md", **replies)
    assert (result.passed, result.verdict.rating) == (True, "unverified")
    card = worldgen.export_runs(out, tmp_path / "sft.jsonl")
    assert (card.rows, card.ratings) == (0, {"unverified": 1})
    assert "--include-unverified" in next(iter(card.left_out))
    card = worldgen.export_runs(out, tmp_path / "sft.jsonl", include_unverified=True)
    assert card.rows == 1 and "unverified: 1" in card.path.read_text()


def test_a_run_of_the_first_release_exports_as_unrated(tmp_path):
    card = worldgen.export_runs(ROOT / "tests" / "replays" / "household", tmp_path / "sft.jsonl")
    assert (card.rows, card.ratings) == (1, {"unrated": 1})


@pytest.mark.parametrize(("flags", "code"), [((), 0), (("--strict",), 1)])
def test_only_strict_makes_an_unverified_world_exit_1(spec, out, monkeypatch, capsys, flags, code):
    with TeamServer(developer=[pddl(RIGHT)], tester=[WEAK]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert main(["generate", str(spec), "--out", str(out), "--json", *flags]) == code
    assert json.loads(capsys.readouterr().out)["verdict"] == "unverified"
    assert main(["check", str(out), *flags]) == code
    assert ("gap: no test notices if light" in capsys.readouterr().out) == bool(flags)


@pytest.mark.parametrize(
    ("file", "text", "rating"),
    [("domain.pddl", LIGHTS_FROM_AFAR, "failed"), ("tests.json", '{"format": 1}', "unverified")],
)
def test_a_finished_run_whose_files_were_edited_is_checked_again(generate, out, file, text, rating):
    assert generate()[0].verdict.rating == "verified"
    (out / file).write_text(text)
    result, server = generate()
    assert (result.verdict.rating, result.passed, server.requests) == (rating, rating != "failed", [])
    assert (out / file).read_text() == text


def test_another_spec_for_a_finished_world_points_to_revise(generate, spec):
    generate()
    spec.write_text(SPEC + "\nNobody walks in the dark.\n")
    with pytest.raises(worldgen.InputError, match="worldgen revise") as refusal:
        generate()
    assert "remove" not in str(refusal.value)


def test_the_rules_and_amounts_that_no_test_covers_are_listed(generate, spec):
    spec.write_text(
        SPEC.replace("lanterns.", "lanterns. A lantern goes out at dawn. The porch is 40 m long.")
    )
    cited = units(WALK, LIGHT) + '\nCOVERS "walk": 7\n**COVERS "light": [8]**\nBACKGROUND: 1, 3, 4, 5, 6'
    result, server = generate(tester=[cited, units()])
    assert "No test covers these sentences yet: 2." in server.prompts("tester")[1]
    assert result.verdict.uncovered == ["A lantern goes out at dawn.", "40, in: The porch is 40 m long."]
    assert "walk along a path" in result.verdict.covers["walk"][0]


def test_the_developers_assumptions_come_as_questions(spec, out, monkeypatch, capsys):
    reply = pddl(RIGHT) + "ASSUMED: May one walk in the dark? Yes, a path is enough.\n"
    with TeamServer(developer=[reply]) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        main(["generate", str(spec), "--out", str(out)])
    shown = capsys.readouterr().out
    assert "May one walk in the dark? assumed: Yes, a path is enough." in shown and "--request" in shown


def test_a_test_covers_the_sentences_of_all_its_lines():
    reply = 'COVERS "take": 31 32\nCOVERS "put": 36\nCOVERS take: 51'
    assert read_covers(reply) == {"take": [31, 32, 51], "put": [36]}


def test_sentences_end_at_stops_and_at_the_ends_of_blocks():
    text = (
        "# A title\nIt holds 2.5 kg, e.g. a tin. It is\nround!\n\n- one item\n2. another\n|-|\n| tin | 2 |\n"
    )
    assert sentences(text) == [
        "It holds 2.5 kg, e.g. a tin.",
        "It is round!",
        "one item",
        "another",
        "tin | 2 |",
    ]
    assert numbered(text).startswith("# A title\n[1] It holds 2.5 kg, e.g. a tin. [2] It is")
    assert list(uncovered_amounts("Take 1,500 g at 20% for 3 days.", ["1500 0.2"])) == [
        ("3", "Take 1,500 g at 20% for 3 days.")
    ]


def test_an_abbreviation_ends_no_sentence_but_a_lone_capital_does():
    parts = [
        "Dr. Okoro signs for drugs, e.g. `morphine`, at St. Anne's.",
        "They go from A to B.",
        "Ask the Dr.",
    ]
    assert sentences(" ".join(parts)) == parts


def test_a_spec_that_is_written_as_comments_has_sentences():
    for gap in ("\n", "\n\n", "\r\n"):
        text = gap.join(["# Task: Heat the milk.", "# Actions: look, take", "# Items: none", ""])
        assert sentences(text) == ["Task: Heat the milk.", "Actions: look, take", "Items: none"]
    assert numbered("# Heat the milk.\n") == "# [1] Heat the milk.\n"
    assert sentences("# Milk\n## Rules\n\nIt boils.\n## Aim\nHeat it.") == ["It boils.", "Heat it."]


def test_numbers_are_not_put_into_a_drawn_map_or_a_signed_amount():
    text = "The map:\n\n+---+\n|R: |\n| :G|\n+---+\n\n**Reward** is\n-0.5 a step."
    assert numbered(text) == "[1] " + text.replace("**Reward", "[2] **Reward")
