"""Commands that write: run twice at once, over the user's own files, and again on edited input."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from unittest.mock import ANY

import pytest

import worldgen
from scripted_server import ScriptedServer
from scripted_team import LIGHTS_FROM_AFAR, RIGHT, SPEC, TeamServer, pddl
from worldgen.api.inputs import task_digest
from worldgen.errors import InputError
from worldgen.files import claimed, write_new, write_whole


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    folder = tmp_path_factory.mktemp("played")
    worldgen.make_games(folder, 6)
    return worldgen.play(folder, "train", out=folder / "run").run


def test_writers_of_one_file_never_mix_their_texts(tmp_path):
    texts = [letter * 300_000 for letter in "abcd"] * 5
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda text: write_whole(tmp_path / "file", text), texts))
    assert (tmp_path / "file").read_text() in texts
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


def test_of_many_that_write_a_new_file_one_succeeds(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        tries = [threads.submit(write_new, tmp_path / "file", str(number)) for number in range(16)]
    (winner,) = [number for number, tried in enumerate(tries) if not tried.exception()]
    assert (tmp_path / "file").read_text() == str(winner)


def test_a_second_export_to_one_file_is_refused(played, tmp_path):
    out, refusals = tmp_path / "rows.jsonl", []

    def export_again(_):
        with pytest.raises(InputError, match="another process") as refusal:
            worldgen.export_runs(played, out, view="dynamics", overwrite=True)
        refusals.append(refusal)

    card = worldgen.export_runs(played, out, progress=export_again)
    assert refusals
    assert len([json.loads(line) for line in out.read_text().splitlines()]) == card.rows
    assert sorted(path.name for path in tmp_path.iterdir()) == ["rows.card.md", "rows.jsonl"]


def test_only_a_card_that_nobody_has_edited_is_replaced_unasked(played, tmp_path):
    out, card = tmp_path / "rows.jsonl", tmp_path / "rows.card.md"
    for _ in range(2):
        worldgen.export_runs(played, out)
        out.unlink()
    for mine in (f"Mine.\n{card.read_text()}", "Mine."):
        card.write_text(mine)
        with pytest.raises(InputError, match=r"rows\.card\.md already exists"):
            worldgen.export_runs(played, out)
        assert card.read_text() == mine
    assert worldgen.export_runs(played, out, overwrite=True).rows


def test_two_sets_of_games_are_not_mixed(tmp_path):
    with claimed(tmp_path / "json_2.1.1" / "train"), pytest.raises(InputError, match="another process"):
        worldgen.make_games(tmp_path, 1)


def test_an_edited_game_is_named_on_resuming(tmp_path):
    first, _ = worldgen.make_games(tmp_path, 2)
    worldgen.play(tmp_path, "train", out=tmp_path / "run")
    first.path.write_text(first.path.read_text().replace("Your task is to", "Now"))
    with pytest.raises(InputError, match=f"{first.name}.* has changed"):
        worldgen.play(tmp_path, "train", out=tmp_path / "run")


def test_a_restarted_align_keeps_edited_knowledge(played, tmp_path):
    def stop(_):
        raise KeyboardInterrupt

    world = tmp_path / "world"
    with pytest.raises(KeyboardInterrupt):
        worldgen.align_world(world, played.parent, episodes=2, progress=stop)
    (world / "knowledge.json").write_text('{"credit": "mine"}')
    worldgen.align_world(world, played.parent, episodes=2)
    assert (world / "knowledge-earlier.json").read_text() == '{"credit": "mine"}'


def test_a_world_is_not_given_as_new_once_its_documents_have_changed(tmp_path):
    (tmp_path / "spec.md").write_text(SPEC)
    (notes := tmp_path / "notes.md").write_text("Lanterns burn oil.")
    with TeamServer(developer=[pddl(RIGHT)], other=['{"questions": []}']) as server:
        options = {"model": server.settings(), "sandbox": "local", "docs": [notes]}
        worldgen.generate_world(tmp_path / "spec.md", tmp_path / "world", **options)
        notes.write_text("Lanterns burn gas.")
        with pytest.raises(InputError, match=r"notes\.md has changed"):
            worldgen.generate_world(tmp_path / "spec.md", tmp_path / "world", **options)


def test_the_card_and_the_index_entries_of_other_data_sets_stay(played, tmp_path):
    worldgen.export_runs(played, tmp_path / "rows.jsonl")
    with pytest.raises(InputError, match=r"rows\.card\.md already exists"):
        worldgen.export_runs(played, tmp_path / "rows.json")

    mine = {"sft": {"file_name": "mine.json"}, "new.validation": {"file_name": "held-out.json"}}
    (index := tmp_path / "dataset_info.json").write_text(json.dumps(mine))
    with pytest.raises(InputError, match="another data set called sft"):
        worldgen.export_runs(played, tmp_path / "sft.jsonl", format="sharegpt")
    worldgen.export_runs(played, tmp_path / "new.jsonl", format="sharegpt")
    assert json.loads(index.read_text()) == {**mine, "new": ANY}


def test_a_stopped_set_of_games_does_not_pass_for_a_whole_one(tmp_path):
    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        worldgen.make_games(tmp_path, 3, progress=stop)
    with pytest.raises(InputError):
        worldgen.find_games(tmp_path, "train")
    made = worldgen.make_games(tmp_path, 3)
    assert sorted(made) == sorted(worldgen.find_games(tmp_path, "train"))


@dataclass
class Maze:
    walls: object


def test_a_change_in_a_tasks_data_is_seen_however_it_is_held(tmp_path):
    def digest(data):
        return task_digest(worldgen.Task("maze", data=data))

    kinds = [Maze({(0, 1): True}), Maze({(1, 0): True}), Maze({"a", "b"}), Maze({"a"}), Maze(1), Maze("1")]
    assert len({*map(digest, kinds)}) == len(kinds)
    assert digest({"a": 1, "b": object()}) == digest({"b": object(), "a": 1})
    (file := tmp_path / "maze.txt").write_text("#.#")
    before = digest(str(file))
    file.write_text("###")
    assert digest(str(file)) != before


def test_a_run_is_not_resumed_once_the_servers_only_model_is_another(played, tmp_path):
    settings = worldgen.PlaySettings(data=played.parent, split="train", policy="llm", limit=1, max_steps=1)
    with ScriptedServer("look", models=("base",)) as server:
        settings = replace(settings, model=server.settings(model=None), out=tmp_path)
        worldgen.play_environment("alfworld", settings)
        server.models = ("tuned",)
        with pytest.raises(InputError, match="served_model"):
            worldgen.play_environment("alfworld", settings)


def test_a_short_trial_does_not_pass_for_a_full_run(tmp_path):
    pytest.importorskip("crafter", reason="needs the crafter extra")
    settings = worldgen.PlaySettings(limit=1, out=tmp_path)
    worldgen.play_environment("crafter", replace(settings, max_steps=2))
    with pytest.raises(InputError, match="step_limit"):
        worldgen.play_environment("crafter", settings)


def test_a_world_that_was_corrected_by_hand_is_no_label(tmp_path):
    (tmp_path / "spec.md").write_text(SPEC)
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        world = worldgen.generate_world(
            tmp_path / "spec.md", tmp_path / "world", model=server.settings()
        ).world
    world.spec_path.write_text(f"{SPEC}\nA remark.")
    assert worldgen.export_runs(world.folder, tmp_path / "first.jsonl").rows == 1
    world.domain_path.write_text(LIGHTS_FROM_AFAR)
    assert worldgen.export_runs(world.folder, tmp_path / "second.jsonl").ratings == {"edited since": 1}
