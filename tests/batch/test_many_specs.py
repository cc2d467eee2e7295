import json

import pytest

from scripted_server import ScriptedServer, refusal
from scripted_team import FULL_SUITE, RIGHT, SPEC, UNREADABLE, TeamServer, pddl
from worldgen.api.export import export_runs
from worldgen.cli import main


@pytest.fixture
def generate(tmp_path, monkeypatch, capsys):
    def run(server, specs, *flags):
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        code = main(["generate", str(specs), "--out", str(tmp_path / "out"), "--json", *map(str, flags)])
        return code, json.loads(capsys.readouterr().out)

    return run


@pytest.fixture
def specs(tmp_path):
    folder = tmp_path / "specs"
    (folder / "yard").mkdir(parents=True)
    (folder / "Front porch.md").write_text(SPEC)
    (folder / "yard" / "spec.md").write_text(SPEC.replace("Porch", "Yard"), encoding="utf-16")
    return folder


def test_a_folder_gives_a_world_for_each_spec_and_exports_as_one(generate, specs, tmp_path):
    (specs / "empty.txt").write_text("\n")
    (specs / "hard.md").write_text(SPEC.replace("Porch", "Hard"))

    def develop(request):
        return pddl(UNREADABLE if "# Hard" in request["messages"][1]["content"] else RIGHT)

    with TeamServer(developer=[develop]) as server:
        code, result = generate(server, specs, "--workers", 2, "--rounds", 1)
        asked = len(server.requests)
        assert generate(server, specs, "--rounds", 1) == (code, result)
        assert len(server.requests) == asked
    assert (code, result["passed"], result["failed"]) == (0, ["front-porch", "yard"], ["hard"])
    assert "is empty" in result["skipped"]["empty"]
    card = export_runs(tmp_path / "out", tmp_path / "sft.jsonl")
    assert (card.rows, card.left_out) == (2, {"generations in which no draft passed": 1})


def test_names_in_a_file_of_specs_stay_inside_the_output(generate, tmp_path):
    lines = [json.dumps({"name": "../../up", "spec": SPEC})] * 2 + ["", "{torn", json.dumps(SPEC)]
    (file := tmp_path / "specs.jsonl").write_text("\r\n".join(lines), encoding="utf-8-sig")
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        _, result = generate(server, file)
    assert result["passed"] == ["up", "up-2", "line-5"]
    assert "specs.jsonl:4" in result["skipped"]["line-4"]
    assert sorted(path.name for path in tmp_path.iterdir()) == ["out", "specs.jsonl"]


def test_after_an_outage_the_same_command_pays_for_nothing_twice(generate, specs, tmp_path):
    with TeamServer(developer=[pddl(RIGHT)], tester=[FULL_SUITE, refusal(401, "no"), FULL_SUITE]) as server:
        assert generate(server, specs)[0] == 2
        (specs / "zoo.md").write_text(SPEC)
        (half_made := tmp_path / "out" / "worlds" / "zoo").mkdir()
        (half_made / "spec.md").touch()
        assert generate(server, specs)[1]["passed"] == ["front-porch", "yard", "zoo"]
    assert server.roles.count("developer") == 3


def test_new_specs_must_differ_and_are_paid_for_once(generate, specs, tmp_path):
    novel = [f"# Town {town}\n\n" + " ".join(f"{town}{word}" for word in range(40)) for town in "ab"]
    replies = [SPEC, "Sure!", f"```markdown\n{novel[0]}\n```", novel[0], novel[1]]
    prompts = []

    def author(request):
        if not request["messages"][0]["content"].startswith("You write specs"):
            return "{}"
        prompts.append(request["messages"][1]["content"])
        return replies[len(prompts) - 1]

    with TeamServer(developer=[pddl(RIGHT)], other=[author]) as server:
        assert generate(server, specs, "--new-specs", 1)[1]["passed"] == ["town-a"]
        assert generate(server, specs, "--new-specs", 2)[1]["passed"] == ["town-a", "town-b"]
        assert "seeds" in generate(server, specs, "--new-specs", 2, "--seed", 1)[1]["error"]
    assert len(set(prompts)) == len(prompts) == 5
    assert "Town a" in prompts[-1]
    assert (tmp_path / "out" / "specs" / "town-a.md").read_text() == novel[0] + "\n"


def test_a_model_that_only_copies_is_given_up(generate, specs):
    with ScriptedServer(SPEC) as server:
        assert generate(server, specs, "--new-specs", 3)[0] == 3
    assert len(server.requests) == 5


def test_a_folder_with_no_spec_is_refused(generate, tmp_path):
    with ScriptedServer("") as server:
        code, result = generate(server, tmp_path)
    assert (code, server.paths) == (2, [])
    assert "holds no spec" in result["error"]


def test_a_batch_removes_nothing_of_the_users_and_keeps_models_apart(generate, specs, tmp_path):
    notes = tmp_path / "out" / "worlds" / "zoo" / "notes.txt"
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        generate(server, specs)
        (specs / "zoo.md").write_text(SPEC)
        notes.parent.mkdir()
        notes.write_text("mine")
        assert [*generate(server, specs)[1]["skipped"]] == ["zoo"]
        assert notes.read_text() == "mine"
        code, result = generate(server, specs, "--model", "another")
    assert code == 2
    assert "holds a world by scripted" in result["error"]
