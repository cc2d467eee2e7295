"""Mimir's grounded lazy greedy search with FF. Runs in the peers' environment, and writes `sas_plan`.

It calls the C++ search directly, since the usual wrapper calls back into Python for every state.
"""

import sys
from pathlib import Path

import pymimir
from pymimir.advanced.search import GBFSLazyOptions, find_solution_gbfs_lazy

problem = pymimir.Problem(pymimir.Domain(Path(sys.argv[1])), Path(sys.argv[2]), mode="grounded")
heuristic = pymimir.FFHeuristic(problem)
result = find_solution_gbfs_lazy(problem._search_context, heuristic._advanced_heuristic, GBFSLazyOptions())
if result.plan is not None:
    steps = [pymimir.GroundAction(action, problem) for action in result.plan.get_actions()]
    Path("sas_plan").write_text("".join(f"{step}\n" for step in steps))
