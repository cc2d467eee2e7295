import re
from dataclasses import replace
from itertools import compress

import pytest

from scripted_server import ScriptedServer
from scripted_team import LIGHTS_FROM_AFAR, RIGHT, SPEC, UNREADABLE
from student import student
from worldgen import PlaySettings, play_environment
from worldgen.api.export import export_runs
from worldgen.api.games import find_games, open_game
from worldgen.api.play import play, play_pddl
from worldgen.envs.alfworld.adapter import AlfworldAdapter
from worldgen.findings import Finding
from worldgen.runs import open_run, start_run
from worldgen.runs.events import Draft, Episode, Message, ModelCall, Started, Step, Verdict

BLUNDER = "take sofa 9 from desk 9"


def text(messages, role=None):
    return "\n".join(message["content"] for message in messages if role in (None, message["role"]))


def episodes(run):
    return list(open_run(run).events(Episode))


def logged(folder, *steps, won=True, last="", kind="play"):
    settings = {"environment": "alfworld", "instructions": "Play."}
    run = start_run(folder, Started(kind=kind, settings=settings))
    run.append(Episode(game="a", task_type="b", won=won, steps=list(steps), last_observation=last))
    return folder


ROOM = "Around you, you see a desk 1, a shelf 1, and a bed 1.\n\nYour task is to: put a pen in desk."


def test_a_repair_shows_the_failures_and_learns_only_the_whole_final_world(rows_of, repaired):
    [row] = rows_of(repaired, view="repair")
    assert [message["role"] for message in row["prompt"]] == ["system", *["user", "assistant"] * 2, "user"]
    for part in (SPEC, UNREADABLE, LIGHTS_FROM_AFAR, "error[", 'test "light"'):
        assert part.strip() in text(row["prompt"])
        assert part.strip() in text(row["messages"], "user")
    assert text(row["completion"]) == text(row["messages"], "assistant") == f"```pddl\n{RIGHT}```"


def test_each_failed_draft_is_rejected_for_the_one_that_passed(rows_of, repaired):
    rows = rows_of(repaired, view="preference")
    assert [text(row["rejected"]) for row in rows] == [
        f"```pddl\n{d}```" for d in (UNREADABLE, LIGHTS_FROM_AFAR)
    ]
    assert all(RIGHT in text(row["chosen"]) and len(row["prompt"]) == 2 for row in rows)


def test_a_withdrawn_test_proves_no_draft_worse(tmp_path):
    run = start_run(tmp_path / "run", Started(kind="generate"))
    messages = [Message(role="system", content="Write."), Message(role="user", content="A spec.")]
    run.append(ModelCall(role="developer", model="m", messages=messages, reply=""))
    run.append(Draft(number=1, text="one", findings=[Finding("error", "test-failed", 'test "dark": no')]))
    run.append(Draft(number=2, text="two", findings=[]))
    run.append(Verdict(passed=True, draft=2, withdrawn=["dark"]))
    card = export_runs(run.folder, tmp_path / "pairs.jsonl", view="preference")
    assert card.left_out == {"generations with no failed draft": 1}


def test_policy_prompts_are_those_that_the_llm_policy_sent(rows_of, blundered):
    steps = [step for episode in episodes(blundered) for step in episode.steps]
    sound = [step for step in steps if not step.refused and step.command != "inventory"]
    rows = rows_of(blundered, view="policy", format="prompt-completion")
    assert len(sound) <= len(steps) - 12
    assert [row["prompt"] for row in rows] == [step.calls[0].model_dump()["messages"] for step in sound]
    assert [text(row["completion"]) for row in rows] == [step.command for step in sound]


@pytest.mark.parametrize("labels", [{}, {"reasoning": True, "progress_labels": True}])
def test_a_model_that_says_the_labels_is_sent_the_rows(rows_of, household, planned, tmp_path, labels):
    (prompt := tmp_path / "prompt.json").write_text('{"*": "Play.", "look_at_obj_in_light": "Find a lamp."}')
    rows = rows_of(planned, format="prompt-completion", prompt=prompt, **labels)
    dialogues = [row["prompt"] + row["completion"] for row in rows]

    def recite(request):
        sent = request["messages"]
        return next((whole[len(sent)]["content"] for whole in dialogues if whole[: len(sent)] == sent), "")

    with ScriptedServer(recite) as server:
        settings = PlaySettings(
            data=household, split="train", policy="llm", model=server.settings(), prompt=prompt
        )
        score = play_environment("alfworld", replace(settings, out=tmp_path / "run"))
    flawless = [not any(step.refused for step in episode.steps) for episode in episodes(planned)]
    assert [episode.won for episode in compress(episodes(score.run), flawless)] == [True] * sum(flawless)
    assert sum(flawless) > 12
    assert {whole[0]["content"] for whole in dialogues} == {"Play.", "Play.\n\nFind a lamp."}


def test_the_labels_of_an_episode_win_its_game(rows_of, household, blundered):
    paths = {game.name: game.path for game in find_games(household, "train")}
    for row, episode in zip(rows_of(blundered), episodes(blundered), strict=True):
        game = open_game(paths[episode.game])
        game.reset()
        turns = [game.step(command) for command in text(row["messages"], "assistant").splitlines()]
        assert turns[-1].won
        assert all("Nothing happens" not in turn.observation for turn in turns)
        assert BLUNDER in text(row["messages"], "user")
        assert BLUNDER in text(row["prompt"])
        assert "inventory" not in text(row["completion"])


def test_searching_elsewhere_than_the_planner_is_no_mistake_but_going_back_is(rows_of, tmp_path):
    plan = ["go to desk 1", "take unseen pen 1 from desk 1"]
    run = logged(
        tmp_path / "run",
        Step(observation=ROOM, command="go to bed 1", plan=plan),
        Step(observation="On the bed 1, you see nothing.", command="go to shelf 1", plan=plan),
        Step(observation="On the shelf 1, you see nothing.", command="go to bed 1", plan=plan),
        Step(observation="On the bed 1, you see nothing.", command="go to desk 1", plan=plan),
    )
    assert text(rows_of(run)[0]["messages"], "assistant") == "go to bed 1\ngo to shelf 1\ngo to desk 1"


def test_reasoning_names_only_what_has_been_seen_and_ends_in_the_command(rows_of, planned):
    rows = rows_of(planned, format="prompt-completion", reasoning=True, progress_labels=True)
    steps = [step for episode in episodes(planned) for step in episode.steps if not step.refused]
    for row, step in zip(rows, steps, strict=True):
        reasoning, progress, command = text(row["completion"]).split("\n")
        assert (progress, command) == (f"Steps to go: about {len(step.plan)}.", step.command)
        assert "unseen" not in reasoning
        assert all(name in text(row["prompt"], "user") for name in re.findall(r"[a-z]+ \d+", reasoning))
        assert AlfworldAdapter().commands_in(text(row["completion"]))[-1] == command
    assert any("have to find" in text(row["completion"]) for row in rows)


def test_corrections_label_the_students_states_with_commands_that_work_there(rows_of, household, blundered):
    games = [open_game(game.path) for game in find_games(household, "train")]
    by_room = {game.reset().observation: game for game in games}
    rows = rows_of(blundered, view="corrections", format="prompt-completion")
    assert sum(BLUNDER in text(row["prompt"], "assistant") for row in rows) > 12
    for row in rows:
        game = by_room[row["prompt"][1]["content"]]
        turn = game.reset()
        for command in text(row["prompt"], "assistant").splitlines():
            turn = game.step(command)
        label = text(row["completion"])
        # The text does not show which receptacles share a location, so a walk may turn out to be needless.
        assert {label, label.replace("go to", "examine")} & set(turn.admissible_commands)


def test_a_refused_or_vetoed_command_is_rejected_for_one_that_worked(rows_of, household, planned, blundered):
    rows = rows_of(blundered, view="preference")
    assert len(rows) >= 4
    assert all(text(row["rejected"]) == BLUNDER and len(row["prompt"]) == 4 for row in rows)
    with ScriptedServer(BLUNDER, episodes(planned)[0].steps[0].command, student(planned)) as server:
        out = planned.with_name("guarded")
        play(household, "train", policy="guarded", model=server.settings(), limit=1, out=out)
    [row] = rows_of(out, view="preference")
    assert (text(row["chosen"]), text(row["rejected"])) == (episodes(out)[0].steps[0].command, BLUNDER)


def test_a_refusal_with_a_hidden_cause_makes_no_pair(tmp_path):
    plan = ["go to bed 1"]
    run = logged(
        tmp_path / "run",
        Step(observation=ROOM, command="go to desk 1", plan=plan, refused=True, excused=True),
        Step(observation="Nothing happens.", command="go to bed 1", plan=plan),
    )
    assert export_runs(run, tmp_path / "pairs.jsonl", view="preference").rows == 0


def test_dynamics_tells_what_a_command_did_and_not_what_it_revealed(rows_of, tmp_path):
    run = logged(
        tmp_path / "run",
        Step(observation=ROOM, command="go to bed 1"),
        Step(
            observation="You arrive at bed 1. On the bed 1, you see a pen 1.", command="take pen 1 from bed 1"
        ),
        Step(observation="You pick up the pen 1 from the bed 1.", command="go to desk 1"),
        last="You arrive at desk 1. The desk 1 is closed.",
        kind="align",
    )
    assert [text(row["completion"]) for row in rows_of(run, view="dynamics")] == [
        "Now true: (at bed-1)\nNo longer true: nothing",
        "go to bed 1",
        "Now true: (holding pen-1)\nNo longer true: (hand-empty) (in pen-1 bed-1)",
        "take pen 1 from bed 1",
        "Now true: (at desk-1)\nNo longer true: (at bed-1)",
        "go to desk 1",
    ]
    assert export_runs(run, tmp_path / "policy.jsonl").rows == 0


@pytest.fixture(scope="module")
def summarised(household, tmp_path_factory):
    settings = PlaySettings(data=household, split="train", compact=True, limit=6)
    return settings, play_environment(
        "alfworld", replace(settings, out=tmp_path_factory.mktemp("compact"))
    ).run


def test_a_compact_prompt_has_what_is_known_and_no_plan(rows_of, summarised):
    prompts = {text(row["prompt"][1:]): text(row["completion"]) for row in rows_of(summarised[1])}
    taking = {prompt: command for prompt, command in prompts.items() if command.startswith("take")}
    assert len(taking) >= 6
    for prompt, command in taking.items():
        item, place = (name.replace(" ", "-") for name in re.findall(r"\w+ \d+", command))
        task, *_, known = prompt.partition("\n> ")[0].split("\n")
        assert task.startswith("Task: ") and f"in {item} {place}" in known and f"at {place}" in known
        assert all(thing in task for thing in re.findall(r"\bin (\w+)-", known))
        assert place not in "".join(re.findall("Not searched.*", prompt)).replace(",", " ").split()
    assert not any("unseen" in prompt for prompt in prompts)


def test_compact_rows_are_what_a_model_is_sent_and_its_score_says_so(rows_of, summarised, tmp_path):
    settings, taught = summarised
    answers = {text(row["prompt"]): text(row["completion"]) for row in rows_of(taught)}
    with ScriptedServer(lambda request: answers.get(text(request["messages"]), "inventory")) as server:
        played = replace(settings, policy="llm", model=server.settings(), max_steps=3, out=tmp_path / "run")
        score = play_environment("alfworld", played)
    flawless = [not any(step.refused for step in episode.steps[:3]) for episode in episodes(taught)]
    commands = [
        [[step.command for step in one.steps[:3]] for one in episodes(run)] for run in (taught, score.run)
    ]
    assert [*compress(commands[0], flawless)] == [*compress(commands[1], flawless)] and sum(flawless) > 3
    assert (score.commands, "--compact" in score.credit) == (18, True)
    sent = [step.calls[0].model_dump()["messages"] for one in episodes(score.run) for step in one.steps]
    corrected = [row["prompt"] for row in rows_of(score.run, view="corrections")]
    assert len(corrected) > 12 and all(prompt in sent for prompt in corrected)


def test_a_repeated_compact_prompt_is_sampled_with_another_seed(summarised, tmp_path):
    with ScriptedServer("go to moon 1") as server:
        played = replace(summarised[0], policy="llm", model=server.settings(), limit=2, max_steps=4, seed=7)
        play_environment("alfworld", replace(played, out=tmp_path / "run"))
    assert [request["seed"] for request in server.requests] == [7, 7, 8, 9] * 2


def test_no_dynamics_label_names_a_thing_that_its_prompt_lacks(rows_of, planned):
    rows = rows_of(planned, view="dynamics")
    assert len(rows) > 100
    for row in rows:
        asked, label = (text(part).replace("-", " ") for part in (row["prompt"][1:], row["completion"]))
        assert all(name in asked for name in re.findall(r"[a-z]+ \d+", label))


def test_dynamics_of_a_pddl_game_are_its_domains_effects(rows_of, repaired, tmp_path):
    (problem := tmp_path / "dusk.pddl").write_text(
        "(define (problem dusk) (:domain porch) (:objects a b - place)"
        " (:init (at a) (path a b)) (:goal (lit b)))"
    )
    run = play_pddl(repaired / "domain.pddl", [problem], world=repaired, out=tmp_path / "run").run
    assert [text(row["completion"]) for row in rows_of(run, view="dynamics")] == [
        "Now true: (at b)\nNo longer true: (at a)",
        "(walk a b)",
        "Now true: (lit b)\nNo longer true: nothing",
        "(light b)",
    ]


@pytest.mark.parametrize("view", ["repair", "policy", "corrections", "dynamics", "preference"])
def test_sharegpt_roles_alternate_as_llama_factory_demands(rows_of, repaired, blundered, view):
    for row in rows_of([repaired, blundered], view=view, format="sharegpt"):
        turns = [*row["conversations"], *([row["chosen"]] if view == "preference" else [])]
        assert [turn["from"] for turn in turns] == ["system", *["human", "gpt"] * (len(turns) // 2)]
        if view != "preference":
            learned = "\n".join(turn["value"] for turn in turns if turn["from"] == "gpt")
            assert not any(mistake in learned for mistake in (BLUNDER, UNREADABLE, LIGHTS_FROM_AFAR))
