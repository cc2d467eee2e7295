"""Have a team of model agents write a tested world from a spec.

    worldgen generate domains/household/spec.md --model gpt-5-mini --out house

A folder or a .jsonl file of specs gives a world for each, and --new-specs takes them as seeds:

    worldgen generate domains --new-specs 200 --workers 8 --out many

If the run is stopped, the same command resumes it. Exits with 1 if no draft passed, and with
--strict also if the world is unverified: if its tests would not notice some small change to it.
"""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.cli.binding_notes import show_binding
from worldgen.cli.flags import (
    add_batch_flags,
    add_json_flag,
    add_sandbox_flag,
    add_strict_flag,
    add_tolerance_flag,
    positive,
)
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line
from worldgen.cli.verdicts import as_data, details, exit_code, summary
from worldgen.errors import InputError

if TYPE_CHECKING:
    from worldgen.generate.generation import Generation


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("spec", nargs="?", metavar="SPEC", help="a description of the world, as text or Markdown")
    add("--kind", choices=["pddl", "simulator", "game"], help="default: pddl, or simulator with --gym")
    add("--traces", metavar="FILE", help="recorded transitions that the world has to agree with")
    add("--gym", metavar="ID", help="take the spec and the transitions from a Gymnasium environment")
    add_tolerance_flag(parser)
    add_sandbox_flag(parser)
    add("--docs", action="append", metavar="PATH", help="a file, folder or address to research; repeatable")
    add("--web", metavar="URL", help="research the web too, through this SearXNG server")
    add("--rounds", type=positive, default=5, metavar="N", help="the most drafts to write (default: 5)")
    add("--out", metavar="DIR", help="the world's folder (default: NAME-world, after the spec)")
    add_strict_flag(parser)
    add_json_flag(parser)
    add("--new-specs", type=positive, metavar="N", help="have the model write this many specs, from SPEC")
    add("--seed", type=int, default=0, metavar="N", help="for the hints that vary new specs (default: 0)")
    add_batch_flags(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    many = args.spec and (Path(args.spec).is_dir() or args.spec.lower().endswith(".jsonl"))
    if many or args.new_specs or args.ray:
        return _run_many(args)
    from worldgen.api.generate import generate_world  # takes seconds, which --help should not

    is_pddl = args.kind == "pddl" or not (args.kind or args.gym)
    binding = show_binding(args.spec, args.json) if args.spec and is_pddl else []
    with progress_line() as progress:
        result = generate_world(
            args.spec,
            args.out,
            kind=args.kind,
            model=model_settings(args),
            traces=args.traces,
            gym=args.gym,
            tolerance=args.tolerance,
            sandbox=args.sandbox,
            docs=args.docs or (),
            web=args.web,
            rounds=args.rounds,
            progress=progress,
        )
    print(json.dumps({**as_data(result), "binding": binding}) if args.json else "\n".join(_lines(result)))
    return exit_code(result, args.strict)


def _run_many(args: argparse.Namespace) -> int:
    if not args.spec or args.traces or args.gym:
        raise InputError("a batch needs SPEC, and takes neither --traces nor --gym, which describe one world")
    if args.tolerance is not None:
        raise InputError("--tolerance is for recorded transitions, and a batch has none")
    from worldgen.api.generate_many import generate_worlds

    with progress_line() as progress:
        result = generate_worlds(
            args.spec,
            args.out,
            kind=args.kind,
            model=model_settings(args),
            new=args.new_specs or 0,
            seed=args.seed,
            sandbox=args.sandbox,
            docs=args.docs or (),
            web=args.web,
            rounds=args.rounds,
            workers=args.workers,
            ray=args.ray,
            progress=progress,
        )
    lines = [
        *(f"no draft passed: {name}" for name in result.failed),
        f"{len(result.passed)} passed, {len(result.failed)} failed, {len(result.skipped)} skipped",
        f"verified: {len(result.verified)} of those that passed",
        f"spent: {result.tokens:,} tokens; the worlds are in {result.folder / 'worlds'}",
    ]
    print(result.model_dump_json() if args.json else "\n".join(lines))
    is_whole = len(result.verified) == len(result.passed) + len(result.failed) + len(result.skipped)
    return 0 if (is_whole if args.strict else result.passed) else 1


def _lines(result: "Generation") -> list[str]:
    verdict, path = result.verdict, result.world.path_of(result.world.kind)
    if not verdict.digest:  # the files have been checked again
        kept = f"{'passed' if verdict.passed else 'did not pass'}: {path}, as it is now"
    elif verdict.passed:
        kept = f"passed: draft {verdict.draft} of {result.drafts} is in {path}"
    elif verdict.draft:
        kept = f"no draft passed: the best of {result.drafts}, draft {verdict.draft}, is in {path}"
    else:
        kept = f"no draft passed: none of the developer's {result.drafts} replies held one"
    return [*details(result), kept, *summary(result)]
