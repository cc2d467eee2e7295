"""The flags of every command that asks a model."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.cli.flags import positive

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings


def add_model_flags(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("model", "The server comes from OPENAI_BASE_URL and OPENAI_API_KEY.")
    add = group.add_argument
    add("--model", metavar="NAME", help="default: WORLDGEN_MODEL, or the server's only model")
    add("--temperature", type=float, metavar="T", help="of the model's sampling (default: 0.2)")
    add("--max-calls", type=positive, metavar="N", help="budget of model calls")
    add("--max-tokens", type=positive, metavar="N", help="budget of tokens, prompts and replies together")
    add("--max-seconds", type=positive, metavar="N", help="budget of time")
    add(
        "--requests-per-minute",
        type=positive,
        metavar="N",
        help="limit on the rate, for all workers together",
    )
    add("--max-reply-tokens", type=positive, metavar="N", help="limit on one reply (default: 16000)")
    add("--cache", type=Path, metavar="DIR", help="keep replies here, and never pay twice for a prompt")
    add("--replay", type=Path, metavar="RUN", help="take the replies from an earlier run, with no server")


def model_settings(args: argparse.Namespace) -> "ModelSettings":
    from worldgen.llm import ModelSettings  # slow to import, and `plan` seldom needs it

    limits = ("max_calls", "max_tokens", "max_seconds", "requests_per_minute", "max_reply_tokens")
    names = ("model", "temperature", *limits, "cache", "replay")
    return ModelSettings(**{name: getattr(args, name) for name in names if getattr(args, name) is not None})
