"""Walk a world by hand: see what is possible, ask why a step is refused, and save tests.

    worldgen explore my-world
    worldgen explore my-world monday.pddl < commands.txt

Type help for the commands; Tab completes. From a pipe, it exits with 2 if a command could not be
carried out, and with 3 if a plan's time ran out.
"""

import argparse
import io
import json
import sys
from collections.abc import Iterator

from worldgen.api.explore import explore
from worldgen.cli.flags import above_zero, add_json_flag
from worldgen.errors import InputError, WorldgenError
from worldgen.explorer.commands import QUIT, Commands
from worldgen.explorer.completion import completions
from worldgen.explorer.walk import PLAN_SECONDS, Explorer

_PROMPT = "> "


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("world", metavar="WORLD", help="a world, or a PDDL domain")
    add("problem", metavar="PROBLEM", nargs="?", help="a file, or the name of a saved problem or test")
    about = "for each plan (default: %(default)g)"
    add("--time-limit", type=above_zero, default=PLAN_SECONDS, metavar="SECONDS", help=about)
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    explorer = explore(args.world, args.problem)
    commands, is_typed = Commands(explorer, args.time_limit), sys.stdin.isatty()
    if args.json and is_typed:
        raise InputError("--json answers when the commands end, so give them from a pipe or a file")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace", newline=None)
    if not args.json:
        print(f"starting from {explorer.start}" + "; type help for the commands" * is_typed)
        print(commands.answer("state"), commands.goal(), sep="\n", flush=True)

    code, answers = 0, []
    for typed in _typed_lines(explorer, commands) if is_typed else sys.stdin:
        line = typed.strip().removeprefix("\ufeff")
        if line.lower() in QUIT:
            break
        if not line or line.startswith((";", "#")):
            continue
        if not (is_typed or args.json):
            print(_PROMPT + line, flush=True)
        try:
            answers.append({"command": line, "answer": commands.answer(line)})
            if not args.json:
                print(answers[-1]["answer"], flush=True)
        except WorldgenError as error:
            answers.append({"command": line, "error": str(error)})
            print(error, file=sys.stderr)
            code = code or error.exit_code
        except KeyboardInterrupt:
            if not is_typed:
                raise
            print("interrupted")
    if args.json:
        walked = {"steps": [*map(str, explorer.steps)], "state": [*map(str, sorted(explorer.state))]}
        print(
            json.dumps(
                {
                    "answers": answers,
                    **walked,
                    "cost": explorer.cost,
                    "goal_reached": not explorer.unmet_goal(),
                }
            )
        )
    return 0 if is_typed else code


def _typed_lines(explorer: Explorer, commands: Commands) -> Iterator[str]:
    import readline  # importing it is what gives `input` its editing and history

    offered: list[str] = []

    def complete(_: str, index: int) -> str | None:
        if index == 0:
            offered[:] = completions(
                explorer, commands.by_name, readline.get_line_buffer()[: readline.get_endidx()]
            )
        return f"{offered[index]} " if index < len(offered) else None

    readline.set_completer(complete)
    readline.set_completer_delims(" \t()")
    readline.parse_and_bind(
        "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
    )
    while True:
        try:
            yield input(_PROMPT)
        except KeyboardInterrupt:  # as in a shell, it drops the line
            print()
        except EOFError:
            print()
            return
