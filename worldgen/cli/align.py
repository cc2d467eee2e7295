"""Repair a world from experience, and print the change with its evidence.

    worldgen align alfworld --split train --out aligned        play games, and run experiments in them
    worldgen align domain.pddl --traces seen.jsonl --out aligned   fit any domain to recorded transitions

No language model is needed. With --model or OPENAI_BASE_URL, one proposes Python rules for the refusals
that PDDL cannot explain.
"""

import argparse

from worldgen.cli.flags import add_json_flag, add_sandbox_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line, ticking
from worldgen.errors import InputError

_FOR_GAMES = ("data", "split", "episodes", "world", "from_scratch", "seed", "survey")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("subject", metavar="alfworld|DOMAIN", help="the environment to play, or a PDDL file or a world")
    add("--out", required=True, metavar="DIR", help="the new world's folder")
    add("--traces", metavar="FILE", help="with a DOMAIN: its transitions, as JSON Lines")
    add("--no-model", action="store_true", help="ask no model, even if one is set up")
    add_sandbox_flag(parser)
    add_json_flag(parser)
    games = parser.add_argument_group("alfworld", argument_default=argparse.SUPPRESS)
    add, start = games.add_argument, games.add_mutually_exclusive_group()
    add("--data", metavar="DIR", help="the folder that holds json_2.1.1/ (default: ALFWORLD_DATA)")
    add("--split", metavar="NAME", help="train (the default) or valid_train; scored splits are refused")
    add("--episodes", type=positive, metavar="N", help="play at most this many (default: 150)")
    start.add_argument("--world", metavar="DIR", help="start from this (default: the shipped household)")
    start.add_argument("--from-scratch", action="store_true", help="start from the vocabulary alone")
    add("--seed", type=int, metavar="N", help="for the order of games and experiments (default: 0)")
    add(
        "--survey",
        action="store_true",
        help="play every episode, look everywhere, and learn people's wording",
    )
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.align import align_domain, align_world
    from worldgen.settings import setting

    given = {name: value for name in _FOR_GAMES if (value := getattr(args, name, None)) is not None}
    has_model = args.model or args.replay or setting("base_url")
    model = model_settings(args) if has_model and not args.no_model else None
    if args.subject == "alfworld" and not args.traces:
        with progress_line() as progress:
            result = align_world(args.out, **given, model=model, sandbox=args.sandbox, progress=progress)
    elif args.subject == "alfworld" or not args.traces:
        raise InputError("give either `alfworld`, or a domain with --traces FILE")
    elif given := {name: value for name, value in given.items() if value is not False}:
        raise InputError(f"--{min(given).replace('_', '-')} is for `align alfworld`, and not for traces")
    else:
        with ticking("fitting the rules"):
            result = align_domain(args.subject, args.traces, args.out, model=model, sandbox=args.sandbox)
    print(result.model_dump_json() if args.json else result)
    return 0
