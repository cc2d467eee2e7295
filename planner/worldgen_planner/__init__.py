"""PDDL in, plans out. The names in `__all__`, and the values in `worldgen_planner.model`, are public."""

from worldgen_planner.diagnostics import Diagnostic, LimitExceeded, PddlError
from worldgen_planner.encoding import read_text
from worldgen_planner.ground_task import GroundTask
from worldgen_planner.interpreter import Interpreter
from worldgen_planner.limits import Limits
from worldgen_planner.model import Atom, Domain, Problem, State, Step
from worldgen_planner.planner import Planner
from worldgen_planner.reading.domain import parse_domain, read_domain
from worldgen_planner.reading.plan import parse_plan, read_plan
from worldgen_planner.reading.problem import parse_condition, parse_problem, read_problem
from worldgen_planner.reading.source import Reading
from worldgen_planner.solver import Solution, improve, solve
from worldgen_planner.validator import Validation, validate, why_refused
from worldgen_planner.writer import write_domain, write_formula, write_plan, write_problem

__all__ = [
    "Atom",
    "Diagnostic",
    "Domain",
    "GroundTask",
    "Interpreter",
    "LimitExceeded",
    "Limits",
    "PddlError",
    "Planner",
    "Problem",
    "Reading",
    "Solution",
    "State",
    "Step",
    "Validation",
    "improve",
    "parse_condition",
    "parse_domain",
    "parse_plan",
    "parse_problem",
    "read_domain",
    "read_plan",
    "read_problem",
    "read_text",
    "solve",
    "validate",
    "why_refused",
    "write_domain",
    "write_formula",
    "write_plan",
    "write_problem",
]
