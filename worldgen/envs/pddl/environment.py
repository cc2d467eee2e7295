"""PDDL problems as an environment. Their true domain runs the games, and the agent gets only its names."""

import hashlib
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.envs.pddl.adapter import PddlAdapter
from worldgen.envs.pddl.game import PddlGame, signatures
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location
from worldgen_planner import read_domain, read_problem, write_domain
from worldgen_planner.numeric import has_numbers


class PddlEnvironment(BaseEnvironment):
    name = "pddl"
    default_split = "pddl"  # it has none: every split is all of the problems

    @planner_errors()
    def __init__(self, domain: Location, problems: Sequence[Location], max_steps: int = 500) -> None:
        if max_steps < 1:
            raise InputError(f"an episode needs at least 1 step, not {max_steps}")
        self._files = [domain, *problems]
        self._domain = read_domain(domain).value
        self._problems = {os.fspath(path): read_problem(path, self._domain).value for path in problems}
        self.max_steps, self.quiet_episodes = max_steps, len(self._problems)

    def tasks(self, split: str) -> list[Task]:
        return [Task(name, self._domain.name, data=Path(name)) for name in self._problems]

    def open(self, task: Task) -> PddlGame:
        return PddlGame(self._domain, self._problems[task.name])

    def adapter(self) -> PddlAdapter:
        is_numeric = any(has_numbers(self._domain, problem) for problem in self._problems.values())
        return PddlAdapter(signatures(self._domain), is_numeric=is_numeric)

    def files(self) -> list[Location]:
        return self._files

    def settings(self, split: str) -> dict[str, Any]:
        return {
            "environment": self.name,
            "domain": hashlib.sha256(write_domain(self._domain).encode()).hexdigest()[:16],
            "vocabulary": write_domain(self.adapter().vocabulary.declarations),
        }
