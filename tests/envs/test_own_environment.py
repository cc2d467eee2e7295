"""The guide's environment, named as MODULE:NAME, through everything that a shipped one can do."""

import json
import sys
from importlib import import_module
from pathlib import Path

import pytest

import worldgen
from guide import GUIDE, saved_files
from scripted_server import ScriptedServer
from worldgen.runs import open_run
from worldgen.runs.events import Episode


def episodes(run):
    return list(open_run(Path(run)).events(Episode))


def changes(alignment):
    return [(change["action"], change["sign"], change["text"]) for change in alignment["changes"]]


def test_the_guide_takes_under_100_lines():
    assert sum(text.count("\n") for text in saved_files(GUIDE).values()) < 100


def test_the_goal_is_read_on_the_way_and_rooms_are_discovered(house, command):
    code, score = command("play", house(), "--world", "right", "--out", "run")
    assert (code, score["won"], score["invalid_actions"], score["mean_return"]) == (0, 10, 0, 1)
    for episode in episodes("run"):
        goals = [goal for step in episode.steps for goal, held in step.belief.get("goal", {}).items() if held]
        assert goals == ["(informed)", f"(has {episode.steps[-1].command.split()[1]})"]
        assert [step.reward for step in episode.steps[-2:]] == [0, 1]


def test_a_final_step_ends_the_game_lost(house, command):
    name = house(("fetch the {self.wanted}", "fetch the {self.gems[self.here]}"))  # the note lies
    _, score = command("play", name, "--world", "right")
    assert (score["won"], score["mean_return"], score["mean_steps"]) == (0, -1, 30)
    assert set(score["lost"].values()) == {"the game ended without a win"}


def test_align_finds_the_missing_rule_and_leaves_a_right_world_alone(house, command):
    name = house()
    _, repaired = command("align", name, "--world", "house-world", "--out", "repaired")
    assert changes(repaired) == [("take", "+", "(lit)")]
    _, again = command("align", name, "--world", "right", "--out", "again")
    assert (again["changes"], again["unexplained"], again["unexercised"]) == ([], [], [])
    assert Path("again/domain.pddl").read_text() == Path("right/domain.pddl").read_text()


def test_it_is_learned_from_scratch_within_the_steps_allowed(house, command):
    name = house()
    assert command("align", name, "--from-scratch", "--steps", 7, "--out", "short")[1]["steps"] == 7
    command("align", name, "--from-scratch", "--out", "learned")
    assert command("play", name, "--world", "learned")[1]["won"] == 10
    assert worldgen.check("learned").passed


def test_nothing_is_learned_or_exported_from_scored_tasks(house, command):
    name = house()
    code, error = command("align", name, "--world", "right", "--split", "test", "--out", "w")
    assert (code, "is scored" in error["error"], Path("w").exists()) == (2, True, False)
    command("play", name, "--world", "right", "--out", "run")
    assert worldgen.export_runs("run", "rows.jsonl").rows == 0


def test_workers_and_resuming_give_the_same_log(house, command):
    flags = ["play", house(), "--world", "right", "--out"]
    command(*flags, "whole")
    command(*flags, "parts", "--limit", 3)
    command(*flags, "parts", "--workers", 2)
    assert [one.planned for one in episodes("parts")] == [None] * 3 + [10] * 7
    assert [one.model_copy(update={"planned": None}) for one in episodes("parts")] == episodes("whole")


@pytest.mark.parametrize("policy", ["llm", "guarded", "mpc"])
def test_a_model_plays_it_and_every_view_exports(house, policy):
    name, settings = house(), {"world": "right", "split": "train", "limit": 1}
    (planned,) = episodes(worldgen.play_environment(name, worldgen.PlaySettings(**settings)).run)
    commands = [step.command for step in planned.steps]
    with ScriptedServer("take moon sky", *commands) as server:
        guided = worldgen.PlaySettings(**settings, policy=policy, model=server.settings())
        score = worldgen.play_environment(name, guided)
    assert score.won == 1
    assert (score.vetoes, score.invalid_actions) == ((0, 1) if policy == "llm" else (1, 0))
    for view in ("policy", "corrections", "dynamics", "preference"):
        assert worldgen.export_runs(score.run, f"{view}.jsonl", view=view).rows, view
    assert "house-0" in worldgen.write_report([score.run], "report.html").read_text()


def test_dynamics_tell_what_a_walk_did_and_not_what_it_showed(house, command):
    command("play", house(), "--world", "right", "--split", "train", "--out", "run")
    worldgen.export_runs("run", "rows.jsonl", view="dynamics")
    rows = [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]
    walks = [row["completion"][0]["content"] for row in rows if "worked: go " in row["prompt"][-1]["content"]]
    assert walks
    assert all(label.count("(") == label.count("(at ") == 2 for label in walks)


def test_an_exception_names_the_users_line_and_loses_no_episode(house, command):
    name = house(("chance = random.Random(seed)", "chance = random.Random(seed / (seed - 102) and seed)"))
    code, score = command("play", name, "--world", "right", "--out", "run")
    assert (code, score["won"], list(score["skipped"])) == (0, 9, ["house-102"])
    module = name.partition(":")[0]
    line = Path(f"{module}.py").read_text().partition("seed - 102")[0].count("\n") + 1
    assert (
        f"{name} failed in open() at {Path.cwd() / module}.py:{line}: ZeroDiv"
        in score["skipped"]["house-102"]
    )


def test_align_goes_on_past_a_task_that_raises(house, command, caplog):
    name = house(('case ["light"]:', 'case ["light"] if self.wanted != "jade" or 1 / 0:'))
    _, alignment = command("align", name, "--world", "house-world", "--out", "w")
    assert changes(alignment) == [("take", "+", "(lit)")]
    assert "ZeroDivisionError" in caplog.text


def test_an_instance_and_its_optional_members_are_used(house):
    name = house(("max_steps = 30", 'max_steps, world, default_split = 30, "right", "train"'))
    worldgen.check_environment(name)
    assert worldgen.play_environment(import_module(name.partition(":")[0]).House()).won == 20


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere:House", "no module nowhere"),
        ("house.py:House", "write maze:Maze"),
        ("json:House", "has no class House"),
        ("json:JSONDecoder", "lacks max_steps, tasks, open, adapter"),
        ("cookng", "did you mean cooking"),
    ],
)
def test_a_wrong_name_is_explained(house, command, name, cause):
    code, result = command("play", name, "--world", "right")
    assert code == 2
    assert cause in result["error"]


def test_a_world_is_asked_for(house, command):
    assert "--world" in command("play", house())[1]["error"]
    assert "--from-scratch" in command("align", house(), "--out", "w")[1]["error"]


def test_the_compact_prompt_gives_the_task_and_not_the_planners_next_target(house, command):
    command("play", house(), "--world", "right", "--compact", "--out", "plain")
    tasks = {step.summary.split("\n")[0] for episode in episodes("plain") for step in episode.steps}
    assert {task.split()[1] for task in tasks} == {"(informed)", "(has"}
    worded = house(
        ("    def command_for", '    def task_in(self, opening): return "Fetch it."\n    def command_for')
    )
    command("play", worded, "--world", "right", "--compact", "--limit", 1, "--out", "worded")
    assert all(step.summary.startswith("Task: Fetch it.") for step in episodes("worded")[0].steps)


def test_a_file_may_have_the_name_of_a_shipped_environment(house, command, monkeypatch):
    Path("house.py").rename("cooking.py")
    monkeypatch.delitem(sys.modules, "cooking", raising=False)
    assert command("play", "cooking:House", "--world", "right", "--limit", 1)[1]["won"] == 1


def test_what_only_a_python_rule_knew_becomes_a_condition_that_the_planner_can_use(house, command):
    code = "def refuses(facts, action, history):\n    return ('lit',) not in facts"
    rule = {"action": "take", "words": "It must be light.", "code": code}
    Path("house-world/knowledge.json").write_text(json.dumps({"rules": [rule]}))
    flags = ["--world", "house-world", "--sandbox", "local", "--episodes", 4, "--out", "again"]
    assert [change["text"] for change in command("align", house(), *flags)[1]["changes"]] == ["(lit)"]
    assert "It must be light." in Path("again/knowledge.json").read_text()


def test_align_names_the_games_that_it_could_not_play(house, command):
    name = house(("return Game(task.data)", "return Game(task.data + 0 // (task.data % 2))"))
    _, result = command("align", name, "--world", "right", "--out", "again")
    assert result["skipped"]
    assert all("ZeroDivisionError" in reason for reason in result["skipped"].values())
