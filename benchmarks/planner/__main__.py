"""Runs our planner beside Fast Downward and Mimir, and prints the ratios.

    python benchmarks/planner IPC_FOLDER --peers PEERS_VENV/bin/python --alfworld ALFWORLD_DATA

The peers' environment needs `up-fast-downward` and `pymimir`, and must not have alfworld. Install
worldgen from a wheel: an editable install takes longer to start than most tasks take to solve.
"""

import argparse
import json
from pathlib import Path

import in_process
import side_by_side
from planners import Planners, Task

PARTS = ("satisficing", "optimal", "evaluations", "replanning", "scaling")

parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
parser.add_argument("ipc", type=Path, help="a folder with suite.json")
parser.add_argument("--peers", required=True, metavar="PYTHON")
parser.add_argument("--alfworld", type=Path, metavar="DIR", help="for replanning")
parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
parser.add_argument("--match", default="", help="only the tasks whose path holds this")
parser.add_argument("--seconds", type=int, default=30, help="of CPU time, for each run")
parser.add_argument("--jobs", type=int, default=1, help="tasks at a time")
args = parser.parse_args()

tasks = [
    Task(entry["problem"], (args.ipc / entry["domain"]).resolve(), (args.ipc / entry["problem"]).resolve())
    for entry in json.loads((args.ipc / "suite.json").read_text())
    if args.match in entry["problem"]
]
planners = Planners(args.peers, args.seconds)
if "satisficing" in args.only:
    side_by_side.satisficing(tasks, planners, args.jobs)
if "optimal" in args.only:
    side_by_side.optimal(tasks, planners, args.jobs)
if "evaluations" in args.only:
    side_by_side.evaluation_rates(tasks, planners, args.jobs)
if "replanning" in args.only and args.alfworld:
    in_process.replanning(args.alfworld)
if "scaling" in args.only:
    in_process.scaling()
