"""Change a world as little as possible, to meet an edited spec, new tests or a request.

    worldgen revise fleet-world --request "A robot may charge while it carries totes."
    worldgen revise fleet-world                      # after editing its spec.md or tests.json
    worldgen revise theirs.pddl --spec spec.md --out my-world

The earlier version is kept in revisions/. If no draft passes, the world stays as it was and the exit
code is 1. If the run is stopped, the same command resumes it.
"""

import argparse
import json

from worldgen.api.revise import revise_world
from worldgen.cli.binding_notes import show_binding
from worldgen.cli.flags import add_json_flag, add_sandbox_flag, add_strict_flag, positive
from worldgen.cli.model_flags import add_model_flags, model_settings
from worldgen.cli.progress import progress_line
from worldgen.cli.verdicts import as_data, details, exit_code, summary
from worldgen.findings import printable
from worldgen.generate.revision import Revision
from worldgen.world.folder import OUTDATED_FOLDER


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", metavar="WORLD_OR_DOMAIN", help="a world's folder, or a file by itself")
    add("--spec", metavar="FILE", help="the spec from now on (default: the world's spec.md)")
    add("--request", metavar="WORDS", help="what to change; it is added to the spec")
    add("--out", metavar="DIR", help="a new folder for the revised world (default: in place)")
    add("--rounds", type=positive, default=5, metavar="N", help="the most drafts to write (default: 5)")
    add_sandbox_flag(parser)
    add_strict_flag(parser)
    add_json_flag(parser)
    add_model_flags(parser)


def run(args: argparse.Namespace) -> int:
    if args.spec and not args.json:
        show_binding(args.spec, as_json=False)
    with progress_line() as progress:
        result = revise_world(
            args.world,
            spec=args.spec,
            request=args.request,
            out=args.out,
            model=model_settings(args),
            sandbox=args.sandbox,
            rounds=args.rounds,
            progress=progress,
        )
    print(_as_json(result) if args.json else "\n".join(_lines(result, args.world)))
    return exit_code(result, args.strict)


def _as_json(result: Revision) -> str:
    equivalent, differences, undecided = result.comparison or (None, (), ())
    return json.dumps(
        {
            **as_data(result),
            "diff": result.diff,
            "equivalent": equivalent,
            "differences": [
                {"code": item.code, "message": item.message, **(item.counterexample or {})}
                for item in differences
            ],
            "undecided": [item.message for item in undecided],
            "earlier": result.earlier and str(result.earlier),
        }
    )


def _lines(result: Revision, given: str) -> list[str]:
    path = result.world.path_of(result.world.kind)
    if result.earlier is None:
        left = f"no draft passed, so {given} is as it was; the attempt is in {result.world.folder}"
        return [*details(result), left, *summary(result)]
    lines = [result.diff or f"{path.name} is unchanged", ""]
    if result.comparison and result.diff:
        equivalent, differences, undecided = result.comparison
        lines.append(
            "It behaves as before."
            if equivalent
            else "What behaves differently (A is the old world, and B the new):"
        )
        for item in (*differences, *undecided):
            state = (item.counterexample or {}).get("state")
            lines += [f"  {item.message}", *[f"    in the state: {' '.join(state or ())}"] * bool(state)]
    outdated = result.earlier.with_name(OUTDATED_FOLDER)
    lines += [
        f'the change contradicts the test "{name}", now in {outdated}' for name in result.verdict.contradicted
    ]
    done = f"revised {path}; the earlier version is in {result.earlier}"
    return [*map(printable, lines), *details(result), done, *summary(result)]
