"""The flags of every command that runs an agent."""

import argparse
from typing import TYPE_CHECKING

from worldgen.cli.flags import add_batch_flags, add_json_flag, add_sandbox_flag
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.errors import InputError

if TYPE_CHECKING:
    from worldgen.api.play import PlaySettings


def add_play_flags(parser: argparse.ArgumentParser, default_policy: str | None = "planner") -> None:
    add = parser.add_argument
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="of the first game, the agent's draws and the model's sampling (default: 0)",
    )
    add("--out", metavar="DIR", help="the run's folder (default: a new one in runs/)")
    add_json_flag(parser)
    add_batch_flags(parser)
    add = parser.add_argument_group("agent").add_argument
    about = f"default: {default_policy or 'you play'}"
    add("--policy", choices=["planner", "llm", "guarded", "mpc"], default=default_policy, help=about)
    add("--world", metavar="DIR", help="the world to plan in (default: the environment's own, if it has one)")
    add("--no-overrule", action="store_true", help="with mpc: send whatever the model chooses")
    add("--no-suggest", action="store_true", help="never show the model the planner's command")
    add("--prompt", metavar="FILE", help="the model's instructions and examples: text, or JSON by task type")
    add(
        "--compact", action="store_true", help="prompt with a summary of what was seen, not the whole history"
    )
    add("--examples", metavar="RUN", help="show the model similar won episodes from this training run")
    add_sandbox_flag(parser)
    add_model_flags(parser)


def play_settings(args: argparse.Namespace) -> "PlaySettings":
    from worldgen.api.play import PlaySettings

    return PlaySettings(
        policy=args.policy,
        world=args.world,
        model=model_settings(args) if args.policy != "planner" or args.model else None,
        overrule=not args.no_overrule,
        suggest=not args.no_suggest,
        prompt=args.prompt,
        compact=args.compact,
        examples=args.examples,
        sandbox=args.sandbox,
        seed=args.seed,
        limit=args.limit,
        workers=args.workers,
        ray=args.ray,
        out=args.out,
    )


def required_world(args: argparse.Namespace) -> str:
    if not args.world:
        raise InputError("name the world that the agent plans in, with --world DIR")
    return str(args.world)
