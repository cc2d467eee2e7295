"""An agent for anyone's own harness, and the settings from which `play` builds one in each worker."""

import hashlib
import os
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, get_args

from worldgen.agent.examples import Examples
from worldgen.agent.loop import Agent, PlannerPolicy, Policy
from worldgen.agent.rules import load_rules
from worldgen.envs.adapter import Adapter
from worldgen.envs.environment import BaseEnvironment
from worldgen.envs.registry import load_environment
from worldgen.errors import InputError
from worldgen.files import Location
from worldgen.runs import open_run
from worldgen.world import World, open_world
from worldgen_planner import write_domain

if TYPE_CHECKING:
    from worldgen.llm import Client, ModelSettings

PolicyName: TypeAlias = Literal["planner", "llm", "guarded", "mpc"]


def load_agent(
    environment: str | Adapter = "alfworld",
    policy: PolicyName | Policy = "planner",
    world: Location | None = None,
    *,
    model: "ModelSettings | str | None" = None,
    overrule: bool = True,
    examples: Location | None = None,
    sandbox: str | None = None,
    prompt: Location | None = None,
    suggest: bool = True,
    compact: bool = False,
) -> Agent:
    """Call `reset()` before each episode, then `act(observation)` for each command.

    `environment` is a name, as for `play_environment`, or an adapter. `world` is a world's folder, and
    defaults to the environment's own. `model` defaults to the user's settings, `overrule` is for the `mpc`
    policy, `examples` is a run whose won episodes the model may be shown, and `sandbox` names the backend
    for a world's Python rules. `prompt` is a file with the model's instructions and examples. Without
    `suggest`, the model is never shown the planner's command. With `compact`, it is shown a summary of what
    has been seen, in place of the history.
    """
    settings = AgentSettings(
        policy=policy,
        world=world,
        model=model,
        overrule=overrule,
        examples=examples,
        sandbox=sandbox,
        prompt=prompt,
        suggest=suggest,
        compact=compact,
    )
    if isinstance(environment, str):
        return settings.agent_for(load_environment(environment), settings.client())
    if world is None:
        raise InputError("an adapter brings no world with it; name the world to plan in")
    rules = load_rules(open_world(Path(world)), environment.vocabulary)
    return Agent(environment, rules, settings.policy_for(settings.client()), sandbox, compact=compact)


@dataclass(frozen=True, kw_only=True)
class AgentSettings:
    """The arguments of `load_agent`, in a form that can be pickled."""

    policy: PolicyName | Policy = "planner"
    world: Location | None = None
    model: "ModelSettings | str | None" = None
    overrule: bool = True
    examples: Location | None = None
    sandbox: str | None = None
    prompt: Location | None = None
    suggest: bool = True
    compact: bool = False
    seed: int = 0  # for the lookahead's draws; in `play`, for the model's sampling too

    def agent_for(self, environment: BaseEnvironment, client: "Client | None" = None) -> Agent:
        world = world_for(environment, self.world)
        adapter = environment.adapter_for(world, client)
        rules = load_rules(world, adapter.vocabulary)
        return Agent(adapter, rules, self.policy_for(client), self.sandbox, self.seed, self.compact)

    def recorded(self, environment: BaseEnvironment, task_types: Collection[str]) -> dict[str, Any]:
        """Returns what a run notes of these settings, so as to be resumed only with the same.

        It raises what building the agent would raise, before anything has been written.
        """
        model = self.model_settings()
        recorded = {
            "policy": self.policy if isinstance(self.policy, str) else type(self.policy).__name__,
            "overrule": self.overrule,
            "model": model.model if model else None,
            "examples": os.fspath(self.examples) if self.examples else None,
            "seed": self.seed,
            "suggest": self.suggest,
            "compact": self.compact,
            "temperature": model.temperature if model else None,
            "prompt": _prompt_in(self.prompt, task_types),
        }
        if model and not (model.model or model.replay) and (client := self.client()):
            with suppress(InputError):  # a finished run needs no server, and any other will say what is wrong
                recorded["served_model"] = client.model
        if not environment.has_rules:
            if self.compact:
                raise InputError(f"--compact sums up facts, and none are read from {environment.name}")
            self.policy_for(self.client())
            return recorded
        domain, knowledge = self.agent_for(environment, self.client()).rules
        text = write_domain(domain) + knowledge.model_dump_json()
        return {**recorded, "world": hashlib.sha256(text.encode()).hexdigest()[:16]}

    def model_settings(self) -> "ModelSettings | None":
        """Returns None if no model is named and the policy needs none."""
        if isinstance(self.policy, str) and self.policy not in (names := get_args(PolicyName)):
            raise InputError(f"there is no policy called {self.policy!r}; choose one of {', '.join(names)}")
        if self.model is None and self.policy not in ("llm", "guarded", "mpc"):
            return None
        from worldgen.llm import ModelSettings  # openai is slow to load

        return ModelSettings.given(self.model)

    def client(self) -> "Client | None":
        return client_for(self.model_settings())

    def policy_for(self, client: "Client | None") -> Policy:
        if not isinstance(self.policy, str):
            return self.policy
        if self.policy == "planner" or client is None:
            if self.examples:
                raise InputError("examples are for a language model, and the planner policy asks none")
            return PlannerPolicy()
        from worldgen.agent.conversation import Advisor
        from worldgen.agent.guided import GuardedPolicy, LlmPolicy, MpcPolicy

        examples = Examples(open_run(Path(self.examples))) if self.examples else None
        advisor = Advisor(client, examples, _prompt_in(self.prompt))
        if self.policy == "mpc":
            return MpcPolicy(advisor, overrule=self.overrule, suggest=self.suggest)
        return LlmPolicy(advisor) if self.policy == "llm" else GuardedPolicy(advisor, suggest=self.suggest)


def _prompt_in(file: Location | None, task_types: Collection[str] | None = None) -> dict[str, str]:
    if file is None:
        return {}
    from worldgen.agent.dialogue import read_prompt  # slow to load, and the planner seldom needs it

    return read_prompt(file, task_types)


def client_for(model: "ModelSettings | str | None") -> "Client | None":
    if model is None:
        return None
    from worldgen.llm import Client, ModelSettings  # openai is slow to load

    return Client(ModelSettings.given(model))


def world_for(environment: BaseEnvironment, given: Location | None) -> World:
    """Opens the given world, or else the environment's own."""
    if (folder := environment.world if given is None else given) is None:
        raise InputError(
            f"{environment.name} has no world of its own; name the one to plan in, with --world DIR"
        )
    return open_world(Path(folder))
