"""The flags of every command that runs an agent."""

import argparse
from typing import TYPE_CHECKING

from worldgen.cli.flags import add_sandbox_flag
from worldgen.cli.model_flags import add_model_flags, model_settings

if TYPE_CHECKING:
    from worldgen.api.agent import AgentSettings


def add_agent_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("agent").add_argument
    add("--policy", choices=["planner", "llm", "guarded", "mpc"], default="planner", help="default: planner")
    add("--world", metavar="DIR", help="the world to plan in (for ALFWorld: the shipped household)")
    add("--no-overrule", action="store_true", help="with mpc: send whatever the model chooses")
    add("--examples", metavar="RUN", help="show the model similar won episodes from this training run")
    add_sandbox_flag(parser)
    add_model_flags(parser)


def agent_settings(args: argparse.Namespace) -> "AgentSettings":
    from worldgen.api.agent import AgentSettings

    return AgentSettings(
        policy=args.policy,
        world=args.world,
        model=model_settings(args) if args.policy != "planner" or args.model else None,
        overrule=not args.no_overrule,
        goals=getattr(args, "goals", "template"),
        examples=args.examples,
        sandbox=args.sandbox,
    )
