"""Repair a world from experience, and print the change with its evidence.

    worldgen align alfworld --out aligned                             play games, and experiment in them
    worldgen align maze:Maze --world my-world --out aligned           the same, in your own environment
    worldgen align pddl true.pddl p1.pddl --from-scratch --out new    learn by acting in PDDL problems
    worldgen align domain.pddl --traces seen.jsonl --out aligned      fit any domain to recorded transitions
    worldgen align simulator.py --traces seen.jsonl --out fitted      fit a simulator's parameters to them

No language model is needed. With --model or OPENAI_BASE_URL, one proposes Python rules for the refusals
that PDDL cannot explain.
"""

import argparse
import os
from pathlib import Path
from typing import TYPE_CHECKING, Any

from worldgen.cli.flags import add_json_flag, add_sandbox_flag, add_tolerance_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line, ticking
from worldgen.errors import InputError

if TYPE_CHECKING:
    from worldgen.envs.environment import Environment

_FOR_PLAY = ("data", "split", "episodes", "steps", "world", "from_scratch", "seed", "survey")
_FORMS = "give an environment (alfworld, cooking, pddl or MODULE:NAME), or a world with --traces FILE"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "subject",
        metavar="ENV|DOMAIN",
        help="alfworld, cooking, crafter, mars, pddl or MODULE:NAME; or a domain, simulator or world",
    )
    add("files", nargs="*", metavar="FILE", help="with pddl: the true domain, and then the problems")
    add("--out", required=True, metavar="DIR", help="the new world's folder")
    add("--traces", metavar="FILE", help="with a domain or a simulator: its transitions, as JSON Lines")
    add_tolerance_flag(parser)
    add("--no-model", action="store_true", help="ask no model, even if one is set up")
    add_sandbox_flag(parser)
    add_json_flag(parser)
    games = parser.add_argument_group("playing", argument_default=argparse.SUPPRESS)
    add, start = games.add_argument, games.add_mutually_exclusive_group()
    add("--data", metavar="DIR", help="the games' folder (for alfworld, by default: ALFWORLD_DATA)")
    add("--split", metavar="NAME", help="default: train; scored splits are refused")
    add(
        "--episodes",
        type=positive,
        metavar="N",
        help="play at most this many (default: 150, without --steps)",
    )
    add("--steps", type=positive, metavar="N", help="give at most this many commands in all (for pddl: 3000)")
    start.add_argument("--world", metavar="DIR", help="start from this (default: the environment's own)")
    start.add_argument("--from-scratch", action="store_true", help="start from the vocabulary alone")
    add("--seed", type=int, metavar="N", help="for the order of games and experiments (default: 0)")
    add(
        "--survey",
        action="store_true",
        help="play every episode, look everywhere, and learn people's wording",
    )
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.align import AlignSettings, align_domain, align_environment
    from worldgen.settings import setting

    given = {name: value for name in _FOR_PLAY if (value := getattr(args, name, None)) is not None}
    has_model = args.model or args.replay or setting("base_url")
    model = model_settings(args) if has_model and not args.no_model else None
    if args.files and (args.subject != "pddl" or args.traces):
        raise InputError(f"{args.files[0]} was not expected: only `align pddl` takes more files")
    is_simulator = bool(args.traces) and _is_simulator(args.subject)
    if args.tolerance is not None and not is_simulator:
        raise InputError("--tolerance is for fitting a simulator, as in `align simulator.py --traces FILE`")
    if not args.traces:
        environment = _environment(args, given)
        with progress_line() as progress:
            settings = AlignSettings(**given, model=model, sandbox=args.sandbox)
            result = align_environment(environment, args.out, settings, progress=progress)
    elif _is_environment(args.subject) and not os.path.exists(args.subject):
        raise InputError(_FORMS)
    elif given:
        raise InputError(
            f"--{min(given).replace('_', '-')} is for play, as in `align alfworld`, not for traces"
        )
    elif is_simulator:
        from worldgen.api.align_simulator import align_simulator

        with ticking("fitting the parameters"):
            result = align_simulator(
                args.subject, args.traces, args.out, tolerance=args.tolerance, sandbox=args.sandbox
            )
    else:
        with ticking("fitting the rules"):
            result = align_domain(args.subject, args.traces, args.out, model=model, sandbox=args.sandbox)
    print(result.model_dump_json() if args.json else result)
    return 0


def _environment(args: argparse.Namespace, given: dict[str, Any]) -> "str | Environment":
    """Also gives `pddl` its default number of steps."""
    from worldgen.api.align import DEFAULT_PDDL_STEPS
    from worldgen.api.task_files import domain_file
    from worldgen.envs.registry import shipped_environment

    if args.subject.partition(":")[0] in ("game", "gym"):
        raise InputError(
            f"the world of {args.subject} is a program, and align repairs PDDL rules; "
            "to learn rules of it, give it an adapter and name it as MODULE:NAME"
        )
    if not _is_environment(args.subject):
        raise InputError(_FORMS)
    if args.subject != "pddl":
        return str(args.subject)
    if len(args.files) < 2:
        raise InputError("name the true domain and at least one problem: align pddl TRUE_DOMAIN PROBLEM...")
    given.setdefault("steps", DEFAULT_PDDL_STEPS)
    return shipped_environment("pddl", domain_file(args.files[0]), args.files[1:])


def _is_simulator(subject: str) -> bool:
    from worldgen.world import open_world

    path = Path(subject)
    return open_world(path).kind == "simulator" if path.is_dir() else path.suffix.lower() == ".py"


def _is_environment(name: str) -> bool:
    from worldgen.envs.registry import SHIPPED

    return name in SHIPPED or ":" in name
