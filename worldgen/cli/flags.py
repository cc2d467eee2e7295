"""The flags and kinds of value that many commands share."""

import argparse


def add_json_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the result as one JSON object")


def add_strict_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--strict", action="store_true", help="exit with 1 unless the world is verified")


def add_sandbox_flag(parser: argparse.ArgumentParser) -> None:
    about = "where generated Python runs (default: whichever works)"
    parser.add_argument("--sandbox", choices=["docker", "local"], help=about)


def add_tolerance_flag(parser: argparse.ArgumentParser) -> None:
    about = "for a simulator and noisy or rounded data: each recorded number x may be off by T * (1 + |x|)"
    parser.add_argument("--tolerance", type=float, metavar="T", help=about)


def add_batch_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("workers").add_argument
    add("--workers", type=positive, metavar="N", help="default: 1, or with --ray the cluster's CPUs")
    add("--ray", metavar="ADDRESS", help="work on the Ray cluster at HOST:PORT, or auto")


def positive(text: str) -> int:
    if not (text.isdecimal() and int(text) > 0):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)


def above_zero(text: str) -> float:
    try:
        if 0 < (number := float(text)) < 1e12:
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not a number above 0")


def add_budget_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--budget",
        type=positive,
        default=4000,
        metavar="N",
        help="simulated steps a decision (default: 4000)",
    )
