"""Run an agent on PDDL problems. DOMAIN runs the game and is hidden from the agent, which plans in --world.

worldgen play pddl true.pddl p01.pddl p02.pddl --world my-world
"""

import argparse

from worldgen.cli.agent_flags import add_agent_flags, agent_settings
from worldgen.cli.flags import add_batch_flags, add_json_flag, positive
from worldgen.cli.play import summary
from worldgen.cli.progress import progress_line
from worldgen.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("environment", choices=["pddl"])
    add("domain", metavar="DOMAIN", help="a PDDL file, or a world")
    add("problems", nargs="+", metavar="PROBLEM")
    add("--max-steps", type=positive, default=500, metavar="N", help="in one episode (default: 500)")
    add("--out", metavar="DIR", help="the run's folder (default: runs/POLICY-pddl)")
    add_json_flag(parser)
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
    print(result.model_dump_json() if args.json else summary(result))
    return 0
