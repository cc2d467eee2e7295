"""Checks that an environment and its adapter keep to the protocols."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from functools import partial

from worldgen.agent.belief import Belief
from worldgen.agent.episode import play_episode
from worldgen.agent.loop import Agent
from worldgen.agent.rules import Rules
from worldgen.api.agent import AgentSettings
from worldgen.checks.report import CheckResult
from worldgen.envs.adapter import Scene, Vocabulary
from worldgen.envs.conformance import CHECKS, Conformance
from worldgen.envs.environment import BaseEnvironment, Environment, across_types
from worldgen.envs.plugin import PluginError
from worldgen.envs.registry import load_environment
from worldgen.errors import planner_errors
from worldgen.files import Location
from worldgen.findings import Finding
from worldgen_planner import Interpreter, State, Step

_TASKS = 6
_EMBODIED_STEPS = 200  # of an episode, which could go on for thousands


@planner_errors()
def check_environment(
    environment: str | Environment,
    world: Location | None = None,
    *,
    data: Location | None = None,
    split: str = "train",
) -> CheckResult:
    """Plays a few tasks, and reports the first fault of each kind. No model is called.

    `world`, or else the environment's own, takes the check deeper into the games. Faults are findings of
    the result. InputError means that the environment or the world cannot be loaded at all.
    """
    first: dict[str, Finding] = {}
    not_checked = []
    with closing(load_environment(environment, data)) as opened:
        has_world = opened.has_rules and (world or opened.world) is not None
        try:
            agent = AgentSettings(world=world).agent_for(opened) if has_world else None
            for finding in _findings(opened, split, agent):
                first.setdefault(finding.code, finding)
        except PluginError as error:
            first.setdefault(error.finding.code, error.finding)
            not_checked.append("all that comes after the error in your code")
    if opened.has_rules and not has_world:
        message = "with no world, commands were drawn blindly, and few will have worked"
        first["not-checked"] = Finding("warning", "not-checked", message, hint="name one with --world DIR")
    return CheckResult(list(first.values()), checks_run=CHECKS, not_checked=not_checked)


def _findings(environment: BaseEnvironment, split: str, agent: Agent | None) -> Iterator[Finding]:
    predict = partial(_predict, agent.rules, agent.adapter.vocabulary) if agent else None
    conformance = Conformance(environment, predict)
    most_steps = (
        min(_EMBODIED_STEPS, environment.max_steps) if agent and agent.adapter.vocabulary.body else None
    )
    for task in across_types(environment.tasks(split))[:_TASKS]:
        yield from conformance.check_at_random(task)
        if agent:
            planned = play_episode(agent, environment, task, most_steps).steps
            yield from conformance.check(task, [step.command for step in planned])


def _predict(
    rules: Rules, vocabulary: Vocabulary, scene: Scene
) -> tuple[Sequence[Step], Callable[[Step], State]]:
    belief = Belief(rules, vocabulary, scene)
    problem = belief.problem(belief.focus(scene.objects), {})
    interpreter = Interpreter(rules.domain, problem)
    allowed = interpreter.applicable(problem.init)
    if body := vocabulary.body:
        allowed = [step for step in allowed if step.name not in body.events]
    return allowed, lambda step: interpreter.apply(step, problem.init) ^ problem.init
