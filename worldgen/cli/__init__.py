"""Flags in, text out. Each command is a module here with `add_arguments` and `run`.

Only the chosen command is imported: most tasks take less time to solve than a library takes to load.

Not public: programs use the names that `worldgen` exports.
"""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from worldgen import __version__
from worldgen.cli.terminal import plain_output
from worldgen.errors import InputError, WorldgenError

COMMANDS = {
    "demo": "fail, learn and win in sample games, with no set-up",
    "generate": "write a tested world from a spec",
    "revise": "change a world, to meet an edited spec, new tests or a request",
    "check": "find the faults in a domain, its problems, a world or an environment",
    "compare": "decide whether two domains behave alike",
    "problem": "build a PDDL problem from CSV or XLSX files",
    "plan": "solve a PDDL problem",
    "validate": "check a plan",
    "explore": "walk a world by hand, and save what should not be allowed as tests",
    "play": "run an agent on an environment: a shipped one, or your own",
    "align": "repair a world from experience",
    "games": "make new household games",
    "export": "turn runs into training data",
    "report": "show runs as a web page",
    "bench": "run a published benchmark",
    "doctor": "say what works here, and how to get the rest",
}
VARIANTS = {
    "play gym",
    "play game",
    "play pddl",
    "play simulator",
}  # each has flags, and so a module, of its own
INTERRUPTED, READER_GONE = 130, 141  # as shells report SIGINT and SIGPIPE


@plain_output()
def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    as_json = "--json" in arguments
    try:
        args = parse(arguments)
        code = int(args.run(args))
        sys.stdout.flush()
        return code
    except KeyboardInterrupt as interrupt:
        stop = WorldgenError("interrupted.")
        stop.__notes__ = getattr(interrupt, "__notes__", [])  # a command with finished work points to it
        _report(stop, as_json)
        return INTERRUPTED
    except BrokenPipeError:
        _drop_unwritten_output()
        return READER_GONE
    except OSError as error:
        _drop_unwritten_output()
        where = f"{error.filename}: " if error.filename else ""
        return _report(InputError(f"{where}{error.strerror or error}"), as_json)
    except WorldgenError as error:
        return _report(error, as_json)


def parse(arguments: list[str]) -> argparse.Namespace:
    if not arguments or arguments[0] not in COMMANDS:
        _overview().parse_args(arguments or ["--help"])  # prints help, the version or an error, and exits
    name, *flags = arguments
    first = next((flag for flag in flags if flag != "--json"), "")
    if (variant := f"{name} {first.partition(':')[0]}") in VARIANTS:
        name = variant
    if "--json" in flags and any("\ud800" <= character <= "\udfff" for character in "".join(flags)):
        raise InputError("an argument is not in this system's text encoding, so JSON cannot hold it")
    command = import_module(f"{__name__}.{name.replace(' ', '_')}")
    parser = (_RaisingParser if "--json" in flags else argparse.ArgumentParser)(
        f"worldgen {arguments[0]}", description=command.__doc__, formatter_class=_help_formatter
    )
    command.add_arguments(parser)
    parser.set_defaults(run=command.run)
    return parser.parse_args(flags)


class _RaisingParser(argparse.ArgumentParser):
    """So that bad flags are answered in JSON too."""

    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see {self.prog} --help")


def _drop_unwritten_output() -> None:
    """Python would try again at exit, and fail with a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("worldgen", description="Generate world models, and plan in them.")
    parser.add_argument("--version", action="version", version=f"worldgen {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _help_formatter(prog: str) -> argparse.HelpFormatter:
    # Without a width, argparse imports shutil and three compression libraries on every start.
    return argparse.RawDescriptionHelpFormatter(prog, width=100, max_help_position=30)


def _report(error: WorldgenError, as_json: bool) -> int:
    if as_json:
        import json

        print(json.dumps({"error": str(error), "findings": [item._asdict() for item in error.findings]}))
    if error.findings:
        print(*error.findings, *getattr(error, "__notes__", ()), sep="\n", file=sys.stderr)
    else:
        print("worldgen:", error, *getattr(error, "__notes__", ()), file=sys.stderr)
    return error.exit_code
