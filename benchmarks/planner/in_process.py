"""Measures with no peer: warm replanning, and how reading and grounding grow."""

import ctypes
import gc
import json
import multiprocessing
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median, quantiles

from worldgen_planner import GroundTask, Planner, parse_domain, parse_problem

KITCHEN_TASKS = ("pick_heat", "pick_cool")
DELIVERY = """(define (domain delivery) (:types place parcel)
  (:predicates (road ?a ?b - place) (truck-at ?a - place) (at ?p - parcel ?a - place)
               (goes-to ?p - parcel ?a - place) (loaded ?p - parcel) (delivered ?p - parcel))
  (:action drive :parameters (?a ?b - place) :precondition (and (truck-at ?a) (road ?a ?b))
    :effect (and (not (truck-at ?a)) (truck-at ?b)))
  (:action load :parameters (?p - parcel ?a - place) :precondition (and (truck-at ?a) (at ?p ?a))
    :effect (and (not (at ?p ?a)) (loaded ?p)))
  (:action deliver :parameters (?p - parcel ?a - place)
    :precondition (and (truck-at ?a) (loaded ?p) (goes-to ?p ?a)) :effect (delivered ?p)))"""


def replanning(data: Path) -> None:
    """In ALFWorld's own domain, with everything in the kitchen, from each state along a plan."""
    packed_times, state_times = [], []
    for path in sorted(data.glob("*/valid_unseen/*/*/game.tw-pddl")):
        if path.parts[-3].startswith(KITCHEN_TASKS):
            game = json.loads(path.read_text())
            domain = parse_domain(game["pddl_domain"]).value
            problem = parse_problem(game["pddl_problem"], domain).value
            task, planner = GroundTask(domain, problem), Planner(domain, problem)
            packed = task.initial
            planner.solve(problem.init)
            for operator in task.solve(packed) or ():
                packed_times.append(_seconds(partial(task.solve, packed)))
                state_times.append(_seconds(partial(planner.solve, task.unpack(packed))))
                packed = task.apply(operator, packed)
    for name, times in (("GroundTask.solve", packed_times), ("Planner.solve", state_times)):
        slow = quantiles(times, n=20)[-1]
        print(
            f"== {name}, {len(times)} states: median {median(times) * 1e3:.2f} ms, 95% in {slow * 1e3:.2f} ms"
        )


def scaling() -> None:
    """The best of five runs. Each has a process of its own, so that none finds its memory ready for it."""
    for size in (500, 5_000, 50_000):
        with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
            runs = [pool.apply(_read_and_ground, [size]) for _ in range(5)]
        length, reading, operators, grounding, megabytes = map(min, zip(*runs, strict=True))
        print(
            f"== {length / 1e6:5.2f} MB read in {reading * 1e3:7.1f} ms;"
            f" {operators:7,} operators ground in {grounding * 1e3:6.1f} ms and {megabytes:5.1f} MB"
        )


def _read_and_ground(size: int) -> tuple[int, float, int, float, float]:
    gc.set_threshold(100_000)  # as the `worldgen` program does
    domain, text, began = parse_domain(DELIVERY).value, _ring(size), time.process_time()
    problem = parse_problem(text, domain).value
    reading = time.process_time() - began
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before, began = _peak_megabytes(), time.process_time()
    operators = GroundTask(domain, problem).operator_count
    return len(text), reading, operators, time.process_time() - began, _peak_megabytes() - before


def _peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def _ring(size: int) -> str:
    numbers = range(size)
    facts = (
        f"(road a{n} a{(n + 1) % size}) (road a{n} a{n * 7 % size}) (at p{n} a{n}) (goes-to p{n} a{n // 2})"
        for n in numbers
    )
    return f"""(define (problem ring) (:domain delivery)
      (:objects {" ".join(f"a{n} - place p{n} - parcel" for n in numbers)})
      (:init (truck-at a0) {" ".join(facts)}) (:goal (forall (?p - parcel) (delivered ?p))))"""


def _seconds(call: Callable[[], object]) -> float:
    began = time.process_time()
    call()
    return time.process_time() - began
