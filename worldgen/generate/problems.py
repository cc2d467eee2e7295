"""A problem from a task in plain words, checked and repaired as a domain is."""

from collections.abc import Callable

from worldgen.checks.pddl import check_domain, mend
from worldgen.errors import WorldgenError
from worldgen.findings import Finding, printable
from worldgen.generate.developer import draft_in, shown_errors
from worldgen.generate.job import PROMPTS, dialogue
from worldgen.llm import Client
from worldgen.llm.prompts import fenced

ROUNDS = 3
_FILE = "task.pddl"
_UNSOLVABLE, _TRIVIAL = "unsolvable-problem", "trivial-problem"


class NoProblemWritten(WorldgenError):
    """None of the model's replies was a problem for the domain."""

    exit_code = 1


def problem_for(task: str, domain: str, spec: str, client: Client, progress: Callable[[str], None]) -> str:
    """A well-formed problem. It may have no plan, since the task may be impossible."""
    opening = [PROMPTS.render("problem", domain=domain, spec=spec), task]
    repair: list[str] = []
    well_formed = ""
    for number in range(1, ROUNDS + 1):
        reply = client.ask("developer", dialogue(*opening, *repair)).reply
        draft = draft_in(reply, "pddl")
        problem = mend(draft)[0].strip() + "\n" if draft else ""
        doubts = _doubts(domain, problem)
        if not doubts or (well_formed and problem.split() == well_formed.split()):
            return problem
        progress(printable(f"problem {number} fails: {doubts[0].message[:200]}"))
        if all(doubt.code in (_UNSOLVABLE, _TRIVIAL) for doubt in doubts):
            well_formed = problem
        repair = [fenced(problem, "pddl"), PROMPTS.render("problem_repair", errors=shown_errors(doubts))]
    if not well_formed:
        raise NoProblemWritten(f"the model wrote no usable problem in {ROUNDS} tries: {doubts[0].message}")
    return well_formed


def _doubts(domain: str, problem: str) -> list[Finding]:
    """A goal that holds from the start is more often a slip than the task, so it counts too."""
    if not problem:
        return [Finding("error", "unusable-reply", "the reply holds no fenced pddl block")]
    return [
        finding._replace(severity="error")
        for finding in check_domain(domain, problems={_FILE: problem}, portability=False).findings
        if finding.file == _FILE and (finding.severity == "error" or finding.code in (_UNSOLVABLE, _TRIVIAL))
    ]
