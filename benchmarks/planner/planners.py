"""Each planner as a whole process, with its CPU time and peak memory."""

import json
import os
import re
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
    def __init__(self, peers_python: str, seconds: int) -> None:
        self.peers, self.seconds = peers_python, seconds
        where = "from importlib.util import find_spec; print(find_spec('up_fast_downward').origin)"
        package = Path(subprocess.check_output([peers_python, "-c", where], text=True).strip()).parent
        self.downward = [peers_python, package / "downward" / "fast-downward.py"]

    def ours(self, task: Task, *flags: str) -> Outcome:
        script = Path(sys.executable).with_name("worldgen")
        outcome = self._run([script, "plan", task.domain, task.problem, "--json", *flags])
        steps = json.loads(outcome.output or "{}").get("plan")
        return outcome if steps is None else outcome._replace(plan="\n".join(steps))

    def fast_downward(self, task: Task, alias: str) -> Outcome:
        limit = ["--overall-time-limit", self.seconds]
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

    def _run(self, command: list[object]) -> Outcome:
        # Without its bytecode, a Python program would be compiled again on every run.
        environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
        with TemporaryDirectory() as folder:
            launch = [sys.executable, "-S", "-c", LAUNCHER, str(self.seconds), *map(str, command)]
            done = subprocess.run(launch, cwd=folder, env=environment, capture_output=True, text=True)
            seconds, megabytes = map(float, Path(folder, "usage").read_text().split())
            plan = Path(folder, "sas_plan")
            return Outcome(seconds, megabytes, done.stdout, plan.read_text() if plan.exists() else None)
