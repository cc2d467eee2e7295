"""The comparisons with other planners. A task's runs follow one another, so they share the machine's mood."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from statistics import geometric_mean, median

from planners import Outcome, Planners, Task
from validation import checked_cost

Results = dict[Task, dict[str, Outcome]]

ANYTIME_SECONDS = 10
ENHSP = ("sat-hadd", "sat-hmrphj")


def satisficing(tasks: Sequence[Task], planners: Planners, jobs: int) -> None:
    def run(task: Task, given_up: set[str]) -> dict[str, Outcome]:
        both = {"ours": planners.ours(task), "lama-first": planners.fast_downward(task, "lama-first")}
        return both if "mimir" in given_up else {**both, "mimir": planners.mimir(task)}

    results = _by_domain(tasks, run, jobs)
    _compare(results, ["lama-first", "mimir"])
    _split_our_time(results, planners)


def optimal(tasks: Sequence[Task], planners: Planners, jobs: int) -> None:
    """Speed is compared where both solve a task, so ours runs only where the peer has."""

    def run(task: Task, given_up: set[str]) -> dict[str, Outcome]:
        if given_up:
            return {}
        peer = {"seq-opt-lmcut": planners.fast_downward(task, "seq-opt-lmcut")}
        return (
            peer if peer["seq-opt-lmcut"].plan is None else {"ours": planners.ours(task, "--optimal"), **peer}
        )

    _compare(_by_domain(tasks, run, jobs), ["seq-opt-lmcut"])


def anytime(tasks: Sequence[Task], planners: Planners, jobs: int) -> None:
    """Our limit is in wall-clock time and LAMA's in CPU time, so a busy machine favours LAMA."""

    def run(task: Task, _: set[str]) -> dict[str, Outcome]:
        ours = planners.ours(task, "--improve", "--time-limit", str(ANYTIME_SECONDS))
        return {"ours": ours, "lama": planners.fast_downward(task, "lama", ANYTIME_SECONDS)}

    results = _by_domain(tasks, run, jobs)
    _compare(results, ["lama"])
    print(f"== proved cheapest: {sum('proved' in runs['ours'].output for runs in results.values())}\n")


def numeric(tasks: Sequence[Task], planners: Planners, jobs: int) -> None:
    """The peer "either" is, for each task, the faster configuration of ENHSP that solves it."""

    def run(task: Task, _: set[str]) -> dict[str, Outcome]:
        return {"ours": planners.ours(task), **{name: planners.enhsp(task, name) for name in ENHSP}}

    _compare(_by_domain(tasks, run, jobs), ENHSP, with_either=True)


def evaluation_rates(tasks: Sequence[Task], planners: Planners, jobs: int) -> None:
    def ratio(task: Task) -> float | None:
        theirs, their_seconds = planners.fast_downward_rate(task)
        if their_seconds <= 1:
            return None
        ours, our_seconds = planners.our_rate(task)
        print(f"{task.name[:46]:46} {ours / our_seconds:9,.0f}/s against {theirs / their_seconds:9,.0f}/s")
        return ours / our_seconds / (theirs / their_seconds)

    with ThreadPoolExecutor(jobs) as pool:
        ratios = list(filter(None, pool.map(ratio, tasks)))
    print(f"== evaluations a second, {len(ratios)} tasks: {_spread(ratios)}\n")


def _by_domain(
    tasks: Sequence[Task], run: Callable[[Task, set[str]], dict[str, Outcome]], jobs: int
) -> Results:
    """A domain's tasks grow in size. `run` is told which planners have failed on a smaller one."""

    def run_domain(domain_tasks: list[Task]) -> Results:
        results: Results = {}
        given_up: set[str] = set()
        for task in domain_tasks:
            results[task] = run(task, given_up)
            given_up |= {name for name, outcome in results[task].items() if outcome.plan is None}
        return results

    domains = [list(group) for _, group in groupby(tasks, lambda task: task.problem.parent)]
    with ThreadPoolExecutor(jobs) as pool:
        return {task: runs for results in pool.map(run_domain, domains) for task, runs in results.items()}


def _compare(results: Results, peers: Sequence[str], with_either: bool = False) -> None:
    costs, validators = {}, Counter[str]()
    for task, runs in results.items():
        shown = []
        for name, outcome in runs.items():
            cost = (
                None if outcome.plan is None else checked_cost(task, outcome.plan, name == "ours", validators)
            )
            if cost is not None:
                costs[task, name] = cost
            shown.append(f"{name} {outcome.seconds:6.2f} s {outcome.megabytes:4.0f} MB cost {cost!s:5}")
        if with_either and (solvers := [peer for peer in peers if (task, peer) in costs]):
            faster = min(solvers, key=lambda peer: runs[peer].seconds)
            runs["either"], costs[task, "either"] = runs[faster], costs[task, faster]
        if shown:
            print(f"{task.name[:40]:40}", *shown, sep=" | ", flush=True)
    peers = [*peers, "either"] if with_either else peers
    for name in ("ours", *peers):
        tried = sum(name in runs for runs in results.values())
        solved = sum((task, name) in costs for task in results)
        print(f"== {name} solves {solved} of the {tried} that it was given")
    for peer in peers:
        both = {
            task: runs for task, runs in results.items() if {(task, "ours"), (task, peer)} <= costs.keys()
        }
        print(f"== against {peer}, on the {len(both)} that both solve")
        print("   speed ", _spread([runs[peer].seconds / runs["ours"].seconds for runs in both.values()]))
        print("   memory", _spread([runs["ours"].megabytes / runs[peer].megabytes for runs in both.values()]))
        print(
            "   cost  ",
            _spread(
                [
                    costs[task, "ours"] / costs[task, peer]
                    for task in both
                    if min(costs[task, "ours"], costs[task, peer]) > 0
                ]
            ),
        )
    print(f"== plans checked: {dict(validators)}\n", flush=True)


def _split_our_time(results: Results, planners: Planners) -> None:
    parts: dict[str, list[float]] = {"start-up": [], "reading": [], "grounding": [], "search": []}
    for task in (task for task, runs in results.items() if runs["ours"].plan is not None):
        outcome = planners.ours(task, "--json")
        statistics = json.loads(outcome.output)["statistics"]
        measured = [statistics[f"{part}_seconds"] for part in list(parts)[1:]]
        for times, seconds in zip(parts.values(), [outcome.seconds - sum(measured), *measured], strict=True):
            times.append(seconds)
    for part, times in parts.items():
        print(f"== our {part}: median {median(times) * 1000:.1f} ms, most {max(times) * 1000:,.0f} ms")
    print(flush=True)


def _spread(ratios: Sequence[float]) -> str:
    return (
        f"{geometric_mean(ratios):.2f}x (from {min(ratios):.2f} to {max(ratios):.2f})" if ratios else "none"
    )
