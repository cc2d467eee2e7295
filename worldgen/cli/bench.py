"""Run a published benchmark. If it is stopped, the same command resumes it.

worldgen bench text2world our_benchmark.json --model gpt-5-mini --out results
"""

import argparse
from importlib import import_module

# Each is a module bench_NAME here, shaped like a command.
BENCHMARKS = {
    "text2world": "PDDL domains from descriptions",
    "cwmb": "simulators of Gymnasium's environments",
    "bytesized32": "text games from specs",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    benchmarks = parser.add_subparsers(metavar="BENCHMARK", required=True)
    for name, summary in BENCHMARKS.items():
        module = import_module(f"{__name__}_{name}")
        benchmark = benchmarks.add_parser(
            name, help=summary, description=module.__doc__, formatter_class=parser.formatter_class
        )
        module.add_arguments(benchmark)
        benchmark.set_defaults(run_benchmark=module.run)


def run(args: argparse.Namespace) -> int:
    return int(args.run_benchmark(args))
