"""Say what works here (model server, sandbox, data, extras), and how to get the rest.

    worldgen doctor

All but the planner are optional, so the exit code is 0 whatever it finds.
"""

import argparse
import json
import textwrap

from worldgen.cli.flags import add_json_flag
from worldgen.cli.progress import ticking


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_flag(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.doctor import doctor

    with ticking("trying each part"):
        found = doctor()
    if args.json:
        print(json.dumps({part: {"works": works, "detail": detail} for part, works, detail in found}))
        return 0
    for part, works, detail in found:
        head = f"{'ok' if works else 'no':4}{part:16}"
        print(head + textwrap.indent(detail, " " * len(head)).lstrip())
    return 0
