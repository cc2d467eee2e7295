"""Kills each command that writes at its changes to a file, and runs two of it at once.

    python benchmarks/writers.py [NAME...] [--kills N]

Afterwards, the same command must give the files of an undisturbed run, or refuse with exit code 2. If it
refuses, each file that is there must be whole. A script stands in for the model.
"""

import argparse
import io
import itertools
import json
import os
import shlex
import shutil
import signal
import sys
import tempfile
import traceback
from collections import Counter
from importlib import import_module
from pathlib import Path

import worldgen
from worldgen.cli import main as run_command
from worldgen.runs import open_run
from worldgen.runs.events import Draft

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT / "tests"))
team = import_module("scripted_team")

PROBLEM = (
    "(define (problem p) (:domain porch) (:objects a b - place) (:init (at a) (path a b)) (:goal (lit b)))"
)
COOLING = """LEAK = 0.2  # fit: 0.001 to 1
class Environment:
    def set_state(self, state): self.degrees = state
    def step(self, action): return self.degrees * (1 - LEAK), 0.0, False
"""
COMMANDS = {
    "games": "games --count 3 --out new",
    "play": "play pddl porch/domain.pddl p.pddl --world porch --out new",
    "play-with-a-model": "play alfworld --data games --split train --policy llm --max-steps 2 --out new",
    "export": "export played --format sharegpt --out rows.jsonl",
    "report": "report played --out report.html",
    "align": "align pddl porch/domain.pddl p.pddl --world wrong --steps 60 --out new",
    "fit": "align cooling.py --traces seen.jsonl --out new",
    "generate": "generate specs/porch.md --out new",
    "generate-many": "generate specs --out new",
    "revise": "revise wrong --request 'Only the lantern of the place where one stands can be lit.'",
    "problem": f"problem fleet --tables {' '.join(map(str, sorted(ROOT.glob('docs/tutorial/*.csv'))))} "
    f"--out today.pddl --replay {ROOT}/tests/replays/fleet/problem",
    "explore": "explore porch p.pddl",
    "bench": "bench text2world items.json --workers 1 --out new",
    "demo": "demo --out new",
}
CHANGES = {"os.rename", "os.remove", "os.mkdir", "os.rmdir", "os.truncate"}  # by their audit events


def write_inputs():
    seen = [
        {"state": n, "action": 0, "next_state": n * 0.9, "reward": 0, "done": False} for n in range(1, 40)
    ]
    files = {
        "specs/porch.md": team.SPEC,
        "porch/domain.pddl": team.RIGHT,
        "wrong/domain.pddl": team.LIGHTS_FROM_AFAR,
        "wrong/spec.md": team.SPEC,
        "wrong/tests.json": json.dumps({"units": [team.WALK]}),
        "p.pddl": PROBLEM,
        "cooling.py": COOLING,
        "seen.jsonl": "\n".join(map(json.dumps, seen)),
        "items.json": json.dumps([{"id": 1, "corrected_description": team.SPEC, "pddl_domain": team.RIGHT}]),
        "fleet/domain.pddl": list(open_run(ROOT / "tests/replays/fleet/generate").events(Draft))[-1].text,
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    worldgen.make_games("games", 2)
    worldgen.play("games", "train", out="played")


def start(command, folder, kill_at=None):
    """Runs it in a child process, which counts its changes in `folder`, and dies just before that one."""
    if child := os.fork():
        return child
    counter = itertools.count(1)

    def watch(event, arguments):
        is_change = event in CHANGES or (event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR))
        if (
            is_change
            and Path(str(arguments[0])).absolute().is_relative_to(folder)
            and next(counter) == kill_at
        ):
            os.kill(os.getpid(), signal.SIGKILL)

    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(folder.with_name("output"), os.O_WRONLY | os.O_CREAT | os.O_APPEND), stream)
    sys.stdin = io.StringIO("forbid walk a b\n")
    sys.addaudithook(watch)
    try:
        code = run_command(shlex.split(command))
    except Exception:
        traceback.print_exc()
        code = 99
    folder.with_name("changes").write_text(str(next(counter) - 1))
    os._exit(code)


def exit_code(child):
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def contents(folder):
    """A log is given as its kinds of event, less the model's calls: a stopped try's stay in it."""
    found = {}
    for path in folder.rglob("*"):
        if path.is_file() and not any(part.startswith(".") for part in path.relative_to(folder).parts):
            data = path.read_bytes()
            if path.name == "events.jsonl":
                data = Counter(json.loads(line)["event"] for line in data.splitlines())
                del data["model_call"]
            found[path.relative_to(folder)] = data
    return found


def judge(code, now, before, wanted):
    if code == 0 and all(now.get(path) == data for path, data in wanted.items()):
        return "as if undisturbed"
    damaged = [
        path
        for path in wanted
        if now.get(path) not in (wanted[path], before.get(path), b"") and path.name != "events.jsonl"
    ]
    if code == 2 and not damaged:
        return "refused, with nothing damaged"
    return f"FAULT (exit {code}): {[str(path) for path in wanted if now.get(path) != wanted[path]][:3]}"


def try_out(command, inputs, kills):
    folder = inputs.with_name("trial")

    def afresh():
        shutil.rmtree(folder, ignore_errors=True)
        return shutil.copytree(inputs, folder)

    assert exit_code(start(command, afresh())) == 0, folder.with_name("output").read_text()[-1000:]
    before, wanted = contents(inputs), contents(folder)
    changes, outcomes = int(folder.with_name("changes").read_text()), Counter()
    for point in sorted({1 + number * changes // kills for number in range(kills)}):
        assert exit_code(start(command, afresh(), point)) in (0, -signal.SIGKILL)
        outcomes["killed: " + judge(exit_code(start(command, folder)), contents(folder), before, wanted)] += 1
    both = [start(command, afresh()), start(command, folder)]
    codes = sorted(map(exit_code, both))
    outcomes[f"twice, exits {codes}: " + judge(codes[0], contents(folder), before, wanted)] += 1
    return changes, outcomes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(COMMANDS))
    parser.add_argument("--kills", type=int, default=12, help="for each command, spread over its changes")
    args = parser.parse_args()
    for name in worldgen.__all__:  # so that no child has to import them
        getattr(worldgen, name)
    right = [team.pddl(team.RIGHT)]
    with tempfile.TemporaryDirectory() as temporary, team.TeamServer(developer=right, other=right) as server:
        os.environ["OPENAI_BASE_URL"] = server.url
        (inputs := Path(temporary, "inputs").resolve()).mkdir()
        os.chdir(inputs)
        write_inputs()
        for name in args.names:
            changes, outcomes = try_out(COMMANDS[name], inputs, args.kills)
            print(f"{name}, {changes} changes: {dict(outcomes)}", flush=True)


main()
