"""Runs our planner beside Fast Downward, Mimir and ENHSP, and prints the ratios.

    python benchmarks/planner IPC_FOLDER --peers PEERS_VENV/bin/python --alfworld ALFWORLD_DATA
    python benchmarks/planner IPC_FOLDER --peers ... --only numeric --numeric DIR --seconds 20

The peers' environment needs `up-fast-downward`, `pymimir` and `up-enhsp`, which needs Java. It must not have
alfworld. Install worldgen from a wheel: an editable install takes longer to start than most tasks take
to solve.
"""

import argparse
import json
from pathlib import Path

import in_process
import side_by_side
from planners import Planners, Task

PARTS = ("satisficing", "optimal", "anytime", "numeric", "evaluations", "replanning", "scaling")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("ipc", type=Path, help="a folder with suite.json")
parser.add_argument("--peers", required=True, metavar="PYTHON")
parser.add_argument("--alfworld", type=Path, metavar="DIR", help="for replanning")
parser.add_argument("--numeric", type=Path, metavar="DIR", help="folders with domain.pddl and pfileN.pddl")
parser.add_argument("--odd", action="store_true", help="the odd numeric tasks, which are for tuning")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--match", default="", help="only the tasks whose path holds this")
parser.add_argument("--seconds", type=int, default=30, help="of CPU time, for each run")
parser.add_argument("--jobs", type=int, default=1, help="tasks at a time")
parser.add_argument("--keep", type=Path, metavar="DIR", help="save each outcome here, to resume after a stop")
args = parser.parse_args()

tasks = [
    Task(entry["problem"], (args.ipc / entry["domain"]).resolve(), (args.ipc / entry["problem"]).resolve())
    for entry in json.loads((args.ipc / "suite.json").read_text())
    if args.match in entry["problem"]
]
planners = Planners(args.peers, args.seconds, args.keep)
if "satisficing" in args.only:
    side_by_side.satisficing(tasks, planners, args.jobs)
if "optimal" in args.only:
    side_by_side.optimal(tasks, planners, args.jobs)
if "anytime" in args.only:
    side_by_side.anytime(tasks, planners, args.jobs)
if "numeric" in args.only and args.numeric:
    numbered = sorted(
        (path.parent.name, int(path.stem.removeprefix("pfile")), path.resolve())
        for path in args.numeric.glob("*/pfile*.pddl")
    )
    numeric_tasks = [
        Task(f"{folder}/{path.name}", path.with_name("domain.pddl"), path)
        for folder, number, path in numbered
        if number % 2 == args.odd and args.match in f"{folder}/{path.name}"
    ]
    side_by_side.numeric(numeric_tasks, planners, args.jobs)
if "evaluations" in args.only:
    side_by_side.evaluation_rates(tasks, planners, args.jobs)
if "replanning" in args.only and args.alfworld:
    in_process.replanning(args.alfworld)
if "scaling" in args.only:
    in_process.scaling()
