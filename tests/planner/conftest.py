import json
import os
from pathlib import Path

import pytest

from worldgen_planner import parse_domain, parse_problem


@pytest.fixture
def mistakes():
    return Path(__file__).parents[1] / "data" / "pddl-mistakes"


@pytest.fixture
def greenhouse(mistakes):
    """The paths of a small domain and a problem whose shortest plan has five steps."""
    return str(mistakes / "clean.pddl"), str(mistakes / "problem.pddl")


@pytest.fixture
def task():
    def read(domain, problem):
        parsed = parse_domain(f"(define (domain d) {domain})").value
        return parsed, parse_problem(f"(define (problem p) (:domain d) {problem})", parsed).value

    return read


@pytest.fixture(scope="session")
def ipc(shared_data):
    folder = shared_data / "ipc"
    return [
        (folder / entry["domain"], folder / entry["problem"], entry.get("optimal_cost"))
        for entry in json.loads((folder / "suite.json").read_text())
    ]


@pytest.fixture(scope="session")
def peers_python():
    if not (python := os.environ.get("WORLDGEN_TEST_PEERS")):
        pytest.skip("set WORLDGEN_TEST_PEERS to the Python of an environment with up-fast-downward")
    return python


@pytest.fixture
def endless():
    """An unsolvable task that no heuristic sees through: 30 pigeons, 29 holes."""
    pigeons, holes = [f"p{n}" for n in range(30)], [f"h{n}" for n in range(29)]
    return (
        "(:types pigeon hole) (:predicates (free ?h - hole) (housed ?p - pigeon))"
        "(:action house :parameters (?p - pigeon ?h - hole) :precondition (free ?h)"
        " :effect (and (housed ?p) (not (free ?h))))",
        f"(:objects {' '.join(pigeons)} - pigeon {' '.join(holes)} - hole)"
        f"(:init {' '.join(f'(free {hole})' for hole in holes)}) (:goal (forall (?p - pigeon) (housed ?p)))",
    )
