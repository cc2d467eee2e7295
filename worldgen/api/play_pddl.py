"""Playing PDDL problems whose true domain is hidden from the agent."""

import hashlib
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.agent.score import Score
from worldgen.api.agent import AgentSettings, PolicyName, model_for
from worldgen.api.episodes import default_folder, play_into_run
from worldgen.api.plan import domain_file
from worldgen.batch import Progress, open_pool, with_shared_budget
from worldgen.envs.pddl.adapter import PddlAdapter
from worldgen.envs.pddl.game import PddlGame, signatures
from worldgen.errors import InputError, planner_errors
from worldgen.files import Location
from worldgen.runs.events import Episode, Started
from worldgen_planner import Domain, Problem, read_domain, read_problem, write_domain

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings


@planner_errors()
def play_pddl(
    domain: Location,
    problems: Sequence[Location],
    world: Location,
    *,
    policy: PolicyName = "planner",
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    examples: Location | None = None,
    sandbox: str | None = None,
    max_steps: int = 500,
    workers: int | None = None,
    ray: str | None = None,
    out: Location | None = None,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> Score:
    """Plays each problem once. `domain` runs the game, and the agent plans in `world`."""
    if max_steps < 1:
        raise InputError(f"an episode needs at least 1 step, not {max_steps}")
    true = read_domain(domain_file(domain)).value
    games = {os.fspath(path): (os.fspath(path), read_problem(path, true).value) for path in problems}
    model = model_for(policy, model)
    agent = AgentSettings(policy, world, model, overrule, examples=examples, sandbox=sandbox)
    settings = {
        "environment": "pddl",
        "domain": hashlib.sha256(write_domain(true).encode()).hexdigest()[:16],
        "vocabulary": write_domain(signatures(true)),
        "max_steps": max_steps,
        **agent.recorded(PddlAdapter(signatures(true))),
    }
    started = Started(kind="play", settings=settings)
    folder = Path(out) if out else default_folder(f"{policy}-pddl", games, started)
    with open_pool(workers, ray) as pool:
        player = _Player(true, replace(agent, model=model and with_shared_budget(model, pool)), max_steps)
        return play_into_run(pool, player, games, started, folder, progress=progress)


@dataclass(frozen=True)
class _Player:
    domain: Domain
    settings: AgentSettings
    max_steps: int

    @cached_property
    def _agent(self) -> Agent:
        return self.settings.build(PddlAdapter(signatures(self.domain)))

    def __call__(self, named: tuple[str, Problem]) -> Episode:
        name, problem = named
        return play_episode(
            self._agent, PddlGame(self.domain, problem), name, self.domain.name, self.max_steps
        )
