"""Run an agent on PDDL problems. DOMAIN runs the game and is hidden from the agent, which plans in --world.

worldgen play pddl true.pddl p01.pddl p02.pddl --world my-world
"""

import argparse

from worldgen.cli.agent_flags import add_agent_flags, agent_settings
from worldgen.cli.batch_flags import add_batch_flags, progress_line
from worldgen.cli.model_flags import positive
from worldgen.cli.play import summary
from worldgen.errors import InputError
from worldgen.findings import printable


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", choices=["pddl"])
    add("domain", metavar="DOMAIN")
    add("problems", nargs="+", metavar="PROBLEM")
    add("--max-steps", type=positive, default=500, metavar="N", help="in one episode (default: 500)")
    add("--out", metavar="DIR", help="the run's folder (default: runs/POLICY-pddl)")
    add("--json", action="store_true", help="print the result as one JSON object")
    add_batch_flags(parser)
    add_agent_flags(parser)


def run(args: argparse.Namespace) -> int:
    from worldgen.api.play_pddl import play_pddl

    if not args.world:
        raise InputError("name the world that the agent plans in, with --world DIR")
    agent = {name: value for name, value in vars(agent_settings(args)).items() if name != "goals"}
    with progress_line() as progress:
        result = play_pddl(
            args.domain,
            args.problems,
            **agent,
            max_steps=args.max_steps,
            workers=args.workers,
            ray=args.ray,
            out=args.out,
            progress=progress,
        )
    print(result.model_dump_json() if args.json else printable(summary(result)))
    return 0
