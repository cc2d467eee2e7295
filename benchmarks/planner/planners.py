"""Each planner as a whole process, with its CPU time and peak memory."""

import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
RATE_SECONDS = 3  # of search, when only the rate of evaluations is wanted
LAZY_FF = (
    "let(h, eval_modify_costs(ff(), cost_type=one),"
    f" lazy_greedy([h], preferred=[h], cost_type=one, max_time={RATE_SECONDS}))"
)
# A process starts with its parent's peak memory as its own, so the parent has to be a small one.
LAUNCHER = """
import os, resource, sys
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[1]),) * 2)
_, _, usage = os.wait4(os.posix_spawn(sys.argv[2], sys.argv[2:], os.environ), 0)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, file=open("usage", "w"))
"""


class Task(NamedTuple):
    name: str
    domain: Path
    problem: Path


class Outcome(NamedTuple):
    seconds: float
    megabytes: float
    output: str
    plan: str | None


class Planners:
    def __init__(self, peers_python: str, seconds: int, kept: Path | None = None) -> None:
        self.peers, self.seconds, self.kept = peers_python, seconds, kept
        self.downward = [peers_python, self._folder("up_fast_downward") / "downward" / "fast-downward.py"]

    def ours(self, task: Task, *flags: str) -> Outcome:
        script = Path(sys.executable).with_name("worldgen")
        outcome = self._run([script, "plan", task.domain, task.problem, *flags])
        return outcome._replace(plan=outcome.output) if "; cost = " in outcome.output else outcome

    def enhsp(self, task: Task, configuration: str) -> Outcome:
        jar = self._folder("up_enhsp") / "ENHSP" / "enhsp.jar"
        flags = ["-o", task.domain, "-f", task.problem, "-planner", configuration, "-sp", "sas_plan"]
        return self._run([shutil.which("java"), "-jar", jar, *flags])

    def fast_downward(self, task: Task, alias: str, seconds: int | None = None) -> Outcome:
        limit = ["--overall-time-limit", seconds or self.seconds]
        return self._run([*self.downward, *limit, "--alias", alias, task.domain, task.problem])

    def mimir(self, task: Task) -> Outcome:
        return self._run([self.peers, HERE / "run_mimir.py", task.domain, task.problem])

    def our_rate(self, task: Task) -> tuple[int, float]:
        """Evaluations, and the seconds of search that they took."""
        output = self._run(
            [sys.executable, HERE / "run_lazy_ff.py", task.domain, task.problem, RATE_SECONDS]
        ).output
        return int(output.split()[0]), float(output.split()[1])

    def fast_downward_rate(self, task: Task) -> tuple[int, float]:
        output = self._run([*self.downward, task.domain, task.problem, "--search", LAZY_FF]).output
        found = re.search(r"Evaluated (\d+) state.*Search time: ([\d.e-]+)s", output, re.S)
        return (int(found[1]), float(found[2])) if found else (0, 0.0)

    def _folder(self, package: str) -> Path:
        where = f"from importlib.util import find_spec; print(find_spec({package!r}).origin)"
        return Path(subprocess.check_output([self.peers, "-c", where], text=True).strip()).parent

    def _run(self, command: list[object]) -> Outcome:
        if self.kept is None:
            return self._measure(command)
        saved = self.kept / hashlib.sha256(repr([self.seconds, command]).encode()).hexdigest()
        if not saved.exists():
            self.kept.mkdir(parents=True, exist_ok=True)
            saved.write_text(json.dumps(self._measure(command)))
        return Outcome(*json.loads(saved.read_text()))

    def _measure(self, command: list[object]) -> Outcome:
        # Without its bytecode, a Python program would be compiled again on every run.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        with TemporaryDirectory() as folder:
            launch = [sys.executable, "-S", "-c", LAUNCHER, str(self.seconds), *map(str, command)]
            done = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True)
            seconds, megabytes = map(float, Path(folder, "usage").read_text().split())
            # An anytime planner numbers its plans, and may be stopped while it writes the last.
            files = sorted(Path(folder).glob("sas_plan*"), key=lambda path: int(path.suffix[1:] or 0))
            plans = [path.read_text() for path in files if not path.suffix or "; cost" in path.read_text()]
            return Outcome(seconds, megabytes, done.stdout, plans[-1] if plans else None)
