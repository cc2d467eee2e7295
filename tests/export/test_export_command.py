import json
import shutil

import pytest

from worldgen.api.export import export_runs
from worldgen.cli import main
from worldgen.runs import open_run, start_run
from worldgen.runs.events import Episode


@pytest.fixture
def out(tmp_path):
    return tmp_path / "data" / "sft.jsonl"


@pytest.fixture
def export(out, capsys):
    return lambda *flags: (main(["export", "--out", str(out), *map(str, flags)]), *capsys.readouterr())


def lines(path):
    return path.read_text().splitlines()


def altered(run, folder, change=lambda episode: [episode], **started):
    old = open_run(run)
    new = start_run(folder, old.started.model_copy(update=started))
    for episode in old.events(Episode):
        for changed in change(episode):
            new.append(changed)
    return folder


def test_both_kinds_of_run_go_into_the_file_named_with_a_card(export, out, repaired, blundered):
    code, stdout, _ = export(repaired, blundered)
    assert (code, len(lines(out))) == (0, 7)
    assert f"7 rows to {out}" in stdout
    assert sorted(path.name for path in out.parent.iterdir()) == ["sft.card.md", "sft.jsonl"]
    card = out.with_name("sft.card.md").read_text()
    assert all(
        fact in card for fact in ("7 rows", "`scripted`", str(blundered), "policy `llm`", "max_length")
    )


def test_the_card_names_only_the_views_that_its_runs_have(export, out, blundered):
    export(blundered)
    assert "- view: policy\n" in out.with_name("sft.card.md").read_text()


def test_evaluation_runs_are_left_out_unless_asked_for(export, out, planned, repaired, tmp_path):
    scored = altered(planned, tmp_path / "scored", evaluation=True)
    log = shutil.copytree(repaired, tmp_path / "item") / "run" / "events.jsonl"
    log.write_text(log.read_text().replace('"evaluation":false', '"evaluation":true'))
    code, stdout, _ = export(scored, tmp_path / "item", "--json")
    assert (code, list(json.loads(stdout)["left_out"].values())) == (1, [18, 1])
    assert "evaluation split" in stdout
    assert not out.exists()
    assert export(scored, tmp_path / "item", "--include-evaluation")[0] == 0
    assert len(lines(out)) == 19


def test_lost_repeated_and_long_episodes_are_counted_out(planned, out, tmp_path):
    run = altered(planned, tmp_path / "run", lambda one: [one, one, one.model_copy(update={"won": False})])
    card = export_runs(run, out)
    assert card.left_out == {"rows that repeat an earlier one": 18, "episodes that were lost": 18}
    lengths = sorted(sum(len(turn["content"]) for turn in json.loads(row)["messages"]) for row in lines(out))
    assert export_runs(planned, out, max_length=lengths[4], overwrite=True).rows == 5


def test_balance_keeps_as_many_of_each_type_as_were_won_of_the_rarest(planned, out, tmp_path):
    lost = next(open_run(planned).events(Episode)).game

    def first_lost(episode):
        return [episode.model_copy(update={"won": episode.game != lost, "steps": episode.steps[:1]})]

    card = export_runs(altered(planned, tmp_path / "run", first_lost), out, balance=True)
    assert (card.rows, sorted(card.left_out.values())) == (12, [1, 5])


def test_balance_draws_from_the_whole_run(planned, out, tmp_path):
    def copies(episode):
        count = 4 if episode.task_type == "look_at_obj_in_light" else 1
        for copy in range(count):
            first = episode.steps[0].model_copy(update={"observation": f"{count} {episode.game}"})
            yield episode.model_copy(update={"game": f"{episode.game} {copy}", "steps": [first]})

    card = export_runs(altered(planned, tmp_path / "run", copies), out, balance=True)
    assert (card.rows, "rows that repeat an earlier one" in card.left_out) == (18, False)


def test_a_prompt_for_a_misnamed_type_of_task_is_warned_of(export, planned, tmp_path, caplog):
    (prompt := tmp_path / "prompt.json").write_text('{"look_at_obj_in_light": "Look.", "heat": "Heat."}')
    assert export(planned, "--prompt", prompt)[0] == 0
    assert caplog.messages == [f"{prompt}: no episode has the type 'heat'"]


def test_all_trials_of_a_task_fall_on_one_side_of_the_split(planned, out, tmp_path):
    def trials(episode):
        task = episode.game.partition("/")[0]
        for trial in range(3):
            first = episode.steps[0].model_copy(update={"observation": f"{task} {trial}"})
            yield episode.model_copy(update={"game": f"{task}/trial_{trial}", "steps": [first]})

    card = export_runs(altered(planned, tmp_path / "run", trials), out, validation=0.4)
    one, other = (
        {json.loads(row)["prompt"][1]["content"][:-2] for row in lines(path)} for path in card.files
    )
    assert one
    assert other
    assert not one & other
    assert list(export_runs(planned, out, overwrite=True).files) == list(out.parent.glob("*.jsonl")) == [out]


def test_an_existing_file_is_replaced_only_on_request(export, out, planned):
    out.parent.mkdir()
    out.write_text("mine")
    code, _, stderr = export(planned)
    assert (code, out.read_text()) == (2, "mine")
    assert "--overwrite" in stderr
    assert export(planned, "--overwrite")[0] == 0


def test_a_fault_half_way_leaves_the_old_file_and_no_other(export, out, planned, tmp_path):
    export(planned)
    before = out.read_bytes()
    with (altered(planned, tmp_path / "run") / "events.jsonl").open("a") as log:
        log.write('{"event": "episode"}\n')
    code, _, stderr = export(tmp_path / "run", "--overwrite", "--format", "prompt-completion")
    assert (code, out.read_bytes(), len(list(out.parent.iterdir()))) == (2, before, 2)
    assert "events.jsonl:20" in stderr


def test_a_torn_last_line_is_skipped_with_a_warning(export, out, planned, tmp_path, caplog):
    log = altered(planned, tmp_path / "run") / "events.jsonl"
    log.write_bytes(log.read_bytes()[:-50])
    assert (export(log.parent)[0], len(lines(out))) == (0, 17)
    assert "events.jsonl:19" in caplog.text


def test_newer_runs_and_worlds_are_refused(export, planned, repaired, tmp_path):
    (shutil.copytree(repaired, tmp_path / "world") / "world.json").write_text('{"format": 99}')
    for newer in (altered(planned, tmp_path / "run", format=99), tmp_path / "world"):
        code, _, stderr = export(newer)
        assert code == 2
        assert "upgrade" in stderr


def test_dataset_info_keeps_other_entries(export, out, repaired):
    out.parent.mkdir()
    (index := out.with_name("dataset_info.json")).write_text('{"mine": {}}')
    export(repaired, "--view", "preference", "--format", "sharegpt")
    entries = json.loads(index.read_text())
    assert (entries["mine"], entries["sft"]["ranking"], entries["sft"]["file_name"]) == ({}, True, out.name)
    assert set(entries["sft"]["columns"].values()) == set(json.loads(lines(out)[0]))
    export(repaired, "--overwrite")
    assert json.loads(index.read_text()) == {"mine": {}}


def test_odd_text_stays_on_one_line_and_becomes_valid_unicode(planned, out, tmp_path):
    def garbled(episode):
        step = episode.steps[0].model_copy(update={"observation": "é \u2028 \ud800 😀"})
        return [episode.model_copy(update={"steps": [step]})]

    export_runs(altered(planned, tmp_path / "run", garbled), out)
    assert {json.loads(row)["prompt"][1]["content"] for row in lines(out)} == {"é \u2028 ? 😀"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["nowhere"], "no such folder"),
        (["--view", "best"], "choose one of repair"),
        (["--validation", "nan"], "share for validation"),
        (["--view", "dynamics", "--reasoning"], "policy and corrections"),
        (["--out", "."], "is a folder"),
        (["--format", "sharegpt", "--out", "lf/sft"], "name it lf/sft.jsonl"),
        (["--prompt", "none.txt"], "none.txt"),
        (["--prompt", "none.txt", "--view", "repair"], "not repair"),
    ],
)
def test_bad_input_names_its_cause(export, out, planned, flags, cause):
    code, _, stderr = export(planned, *flags)
    assert (code, out.exists()) == (2, False)
    assert cause in stderr
