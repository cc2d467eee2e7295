"""The ReAct baseline, who earned a score, and the calls of episodes that were stopped."""

import json
import os
import signal
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

import worldgen
from scripted_server import Raw, ScriptedServer, completion
from worldgen.cli import main
from worldgen.errors import InputError, LimitError
from worldgen.runs import open_run
from worldgen.runs.events import Episode, ModelCall


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("games")
    worldgen.make_games(folder, 3, seed=5)
    return folder


def play(data, out, server, policy="llm", limit=3, model=None, **settings):
    model = server.settings(**(model or {}))
    chosen = worldgen.PlaySettings(data=data, split="train", policy=policy, model=model, limit=limit, out=out)
    return worldgen.play_environment("alfworld", replace(chosen, **settings))


def react(data):
    """A model that thinks before each command, and then makes up the game's answer and its next move."""
    games = [worldgen.open_game(entry.path) for entry in worldgen.find_games(data, "train")]
    plans = {game.reset().observation: game.expert_plan() for game in games}

    def answer(request):
        _, opening, *later = [turn["content"] for turn in request["messages"]]
        step, has_thought = divmod(len(later) // 2, 2)
        command = plans[opening][step]
        return f"> {command}\nYou see a ghost 1.\n> look" if has_thought else f"> think: I should {command}."

    return answer


def episodes(run):
    return list(open_run(run).events(Episode))


@pytest.mark.parametrize("engine", ["native", "official"])
def test_a_react_prompt_gives_what_a_plain_loop_gives(data, tmp_path, engine, request):
    if engine == "official":
        request.getfixturevalue("official_engine")
    model, prompt = react(data), "Interact with a household.\n> think: A mug is likely on a desk.\nOK."
    (tmp_path / "react.txt").write_text(prompt)
    with ScriptedServer(model) as server:
        score = play(data, tmp_path / "run", server, limit=1, prompt=tmp_path / "react.txt")
    (episode,) = episodes(score.run)

    entry = next(entry for entry in worldgen.find_games(data, "train") if entry.name == episode.game)
    game, commands, requests = worldgen.open_game(entry.path, engine=engine), [], []
    turn = game.reset()
    chat = [{"role": "system", "content": prompt}, {"role": "user", "content": turn.observation}]
    while not turn.won:
        requests.append(list(chat))
        line, answer = model({"messages": chat}).splitlines()[0], "OK."
        if not line.startswith("> think:"):
            commands.append(line.removeprefix("> "))
            turn = game.step(commands[-1])
            answer = turn.observation
        chat += [{"role": "assistant", "content": line}, {"role": "user", "content": answer}]

    assert [step.command for step in episode.steps] == commands
    assert [request["messages"] for request in server.requests] == requests
    assert (score.won, score.won_unaided, score.own_share, score.unusable_replies) == (1, 1, 1, 0)


def test_the_prompt_temperature_and_seed_reach_the_server_and_the_run(data, tmp_path, monkeypatch):
    kind = worldgen.find_games(data, "train")[0].task_type
    prompt = {"*": "Be brief.", kind: ["One.", "Two."]}
    (tmp_path / "p.json").write_text(json.dumps(prompt))
    with ScriptedServer(react(data)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        flags = f"--policy llm --prompt {tmp_path}/p.json --temperature 0.7 --seed 9 --out {tmp_path}/run"
        assert main(f"play alfworld --data {data} --split train {flags}".split()) == 0
    assert {(request["temperature"], request["seed"]) for request in server.requests} == {(0.7, 9)}
    systems = {request["messages"][0]["content"] for request in server.requests}
    assert systems == {"Be brief.", "Be brief.\n\nOne.\n\nTwo."}
    settings = open_run(tmp_path / "run").started.settings
    assert (settings["temperature"], settings["seed"], settings["prompt"][kind]) == (0.7, 9, "One.\n\nTwo.")


@pytest.mark.parametrize(
    ("text", "cause"),
    [('{"pick_up": "x"}', "no task has the type 'pick_up'"), ("{}", "no prompt"), ("[1", "JSON")],
)
def test_a_faulty_prompt_file_is_refused(data, tmp_path, text, cause):
    (tmp_path / "p.json").write_text(text)
    with ScriptedServer("look") as server, pytest.raises(InputError, match=cause):
        play(data, tmp_path / "run", server, prompt=tmp_path / "p.json")


def test_exported_prompts_are_those_that_the_policy_is_sent(data, tmp_path):
    (tmp_path / "p.txt").write_text("Do the chore.")
    with ScriptedServer("unused") as server:
        teacher = play(data, tmp_path / "teacher", server, "planner", prompt=tmp_path / "p.txt")
    worldgen.export_runs(teacher.run, tmp_path / "a.jsonl", format="prompt-completion", reasoning=True)
    rows = [json.loads(line) for line in (tmp_path / "a.jsonl").read_text().splitlines()]
    labels = {json.dumps(row["prompt"]): row["completion"][0]["content"] for row in rows}
    assert teacher.invalid_actions == 0
    with ScriptedServer(lambda request: labels[json.dumps(request["messages"])]) as server:
        student = play(data, tmp_path / "student", server, prompt=tmp_path / "p.txt")
    assert (student.won, len(server.requests)) == (3, len(rows))

    worldgen.export_runs(student.run, tmp_path / "b.jsonl", view="corrections", format="prompt-completion")
    corrections = [json.loads(line)["prompt"] for line in (tmp_path / "b.jsonl").read_text().splitlines()]
    assert corrections == [request["messages"] for request in server.requests]


def test_a_model_that_only_thinks_uses_up_its_steps(data, tmp_path):
    with ScriptedServer("think: hm") as server:
        agent = worldgen.load_agent(policy="llm", model=server.settings())
        opening = worldgen.open_game(worldgen.find_games(data, "train")[0].path).reset().observation
        assert agent.act(opening) == "look"
    assert agent.history[0].unusable_replies == len(server.requests) == 5


def test_wins_that_the_planner_earned_are_not_the_models(data, tmp_path, caplog):
    with ScriptedServer("La la la.") as server:
        score = play(data, tmp_path / "run", server, "mpc", limit=1)
    assert (score.won, score.won_unaided, score.own_commands) == (1, 0, 0)
    assert "held a command, so it earned nothing" in caplog.text
    card = worldgen.export_runs(score.run, tmp_path / "sft.jsonl").path.read_text()
    page = worldgen.write_report([score.run], tmp_path / "report.html").read_text()
    for text in (card, page):
        assert "won with no help" in text and "earned nothing" in text


def parrot(request):
    _, suggests, command = request["messages"][-1]["content"].partition("suggests: ")
    return command.splitlines()[0] if suggests else "open moon 1"


def test_a_suggestion_that_is_repeated_is_the_planners_and_no_suggest_gives_none(data, tmp_path):
    with ScriptedServer(parrot) as server:
        score = play(data, tmp_path / "with", server, "guarded", limit=1)
    assert (score.won, score.won_unaided, score.own_commands, score.overrules) == (1, 0, 0, 0)
    with ScriptedServer(parrot) as server:
        score = play(data, tmp_path / "without", server, "guarded", limit=1, suggest=False)
    assert (score.won, score.vetoes) == (0, 50)
    assert "it would fail" in server.requests[1]["messages"][-1]["content"]


def test_mpc_without_suggestions_shows_only_the_models_proposals(data, tmp_path):
    with ScriptedServer("look") as server:
        score = play(data, tmp_path / "run", server, "mpc", limit=1, suggest=False)
    best = episodes(score.run)[0].steps[0].plan[0]
    assert best not in server.requests[1]["messages"][-1]["content"]


def test_thinking_that_was_cut_off_is_not_played(data, tmp_path, caplog):
    thinking = completion("length", content="", reasoning_content="go to desk 1")
    with ScriptedServer(thinking) as server:
        score = play(data, tmp_path / "run", server, limit=1)
    assert {step.command for step in episodes(score.run)[0].steps} == {"look"}
    assert (score.unusable_replies, score.unfinished_replies, score.own_commands) == (50, 50, 0)
    assert "--max-reply-tokens" in caplog.text


def test_a_blocked_prompt_skips_its_game_and_keeps_its_calls(data, tmp_path):
    model, blocked = react(data), Raw(200, {"choices": [{"finish_reason": "content_filter"}]})
    with ScriptedServer(model, model, blocked, model) as server:
        score = play(data, tmp_path / "run", server)
    assert (score.won, len(score.skipped), score.unscored_tokens) == (2, 1, 220)
    assert len(list(open_run(score.run).events(ModelCall))) == 2


@pytest.mark.parametrize("workers", [1, 2])
def test_a_run_that_a_budget_stops_logs_every_call_and_pays_for_none_twice(data, tmp_path, workers):
    with ScriptedServer(react(data)) as server:
        with pytest.raises(LimitError):
            play(data, tmp_path / "run", server, model={"max_calls": 5}, workers=workers)
        assert len(list(open_run(tmp_path / "run").events(ModelCall))) == len(server.requests) == 5
        score = play(data, tmp_path / "run", server)
    assert (score.won, score.model_calls, score.unscored_tokens) == (3, len(server.requests), 0)
    assert [path.name for path in score.run.iterdir()] == ["events.jsonl"]


def test_nor_does_one_that_is_killed(data, tmp_path):
    model, reached = react(data), threading.Event()

    def kill(_):
        process.send_signal(signal.SIGKILL)
        reached.set()
        return "lost on the way"

    with ScriptedServer(model, model, model, kill, model) as server:
        flags = f"--data {data} --split train --policy llm --model scripted --limit 3 --out {tmp_path}/run"
        command = [sys.executable, "-m", "worldgen", "play", "alfworld", *flags.split()]
        process = subprocess.Popen(command, env={**os.environ, "OPENAI_BASE_URL": server.url})
        process.wait()
        assert reached.is_set()
        score = play(data, tmp_path / "run", server)
    assert (score.won, score.model_calls) == (3, len(server.requests) - 1)


def test_a_played_run_can_be_replayed(data, tmp_path):
    with ScriptedServer(react(data)) as server:
        first = play(data, tmp_path / "first", server)
        asked = len(server.requests)
        again = play(data, tmp_path / "again", server, model={"replay": first.run})
    assert (again.won, again.tokens, len(server.requests)) == (3, first.tokens, asked)


def test_the_report_compares_two_runs_task_by_task(data, tmp_path):
    with ScriptedServer("look") as server:
        idle = play(data, tmp_path / "idle", server, limit=2)
        planner = play(data, tmp_path / "planner", server, "planner")
    page = " ".join(worldgen.write_report([idle.run, planner.run], tmp_path / "r.html").read_text().split())
    assert (
        "On the same 2 tasks, success differs by +100.0 points (paired 95% interval: -34.9 to +100.0)" in page
    )
    assert "do not show that either wins more often" in page
    assert f"2 won only by {planner.run}" in page and "1 tasks that only one" in page
