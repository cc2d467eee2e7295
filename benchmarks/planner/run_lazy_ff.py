"""Prints the evaluations and search seconds of our plain lazy greedy search with FF."""

import sys
import time
from contextlib import suppress

from worldgen_planner import GroundTask, LimitExceeded, Limits, read_domain, read_problem
from worldgen_planner.limits import within

domain = read_domain(sys.argv[1]).value
task = GroundTask(domain, read_problem(sys.argv[2], domain).value)
search, initial = task.search_once("ff"), task.initial
began = time.process_time()
with suppress(LimitExceeded), within(Limits(float(sys.argv[3]))) as budget:
    search.run(initial, budget)
print(search.evaluations, time.process_time() - began)
