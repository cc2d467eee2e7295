"""Reads the domain and the problem that a user names."""

import os
from typing import TypeAlias

import worldgen_planner
from worldgen.errors import InputError
from worldgen.findings import Finding, from_diagnostics
from worldgen_planner import Domain, Problem

Location: TypeAlias = str | os.PathLike[str]  # as in worldgen.files, which is slower to import


def load_task(domain: Location, problem: Location) -> tuple[tuple[Domain, Problem], tuple[Finding, ...]]:
    first = worldgen_planner.read_domain(domain_file(domain))
    second = worldgen_planner.read_problem(problem, first.value)
    warnings = from_diagnostics(first.diagnostics + second.diagnostics, strict=False)
    return (first.value, second.value), tuple(warnings)


def domain_file(domain: Location) -> Location:
    """A world can stand for its domain."""
    if os.fspath(domain).lower().endswith(".py"):
        raise InputError(f"{domain} is Python, and this needs a PDDL domain")
    if not os.path.isdir(domain):
        return domain
    from pathlib import Path

    from worldgen.world import open_world

    world = open_world(Path(domain))
    world.source("pddl")  # refuses a world of another kind
    return world.domain_path
