"""How `generate` and `revise` show what came of the team's work."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from worldgen.findings import printable

if TYPE_CHECKING:
    from worldgen.generate.generation import Generation
    from worldgen.runs.events import Assumption

_SHOWN = 10


def exit_code(result: "Generation", strict: bool) -> int:
    return 0 if result.verdict.rating == "verified" or (result.passed and not strict) else 1


def as_data(result: "Generation") -> dict[str, Any]:
    return {
        "world": str(result.world.folder),
        "kind": result.world.kind,
        "verdict": result.verdict.rating,
        **result.verdict.model_dump(exclude={"event", "rating", "assumed", "digest"}),
        "assumptions": [
            item.model_dump(exclude=None if item.question else {"question"}) for item in result.assumptions
        ],
        "drafts": result.drafts,
        "model_calls": result.model_calls,
        "tokens": result.tokens,
    }


def details(result: "Generation") -> list[str]:
    """Returns the findings, what no test pins down, and the assumptions. `check` shows warnings in full."""
    from worldgen.fitting import fit_lines  # loads numpy, which --help should not

    verdict = result.verdict
    errors = [str(item) for item in verdict.findings if item.severity == "error"]
    warnings = [str(item).partition("\n")[0] for item in verdict.findings if item.severity == "warning"]
    lines = [
        *_first([*errors, *warnings], "findings"),
        *_first([f"gap: {gap}" for gap in verdict.gaps], "gaps"),
        *_first([f"not covered: {part}" for part in verdict.uncovered], "that no test covers"),
        *(fit_lines(verdict.fit) if verdict.fit else ()),
        *map(_as_question, result.assumptions),
    ]
    if result.assumptions:
        lines.append(f'to answer otherwise: worldgen revise {result.world.folder} --request "..."')
    return [printable(line) for line in lines]


def summary(result: "Generation") -> list[str]:
    verdict = result.verdict
    outcomes = ", ".join(f"{count} {name}" for name, count in Counter(verdict.outcomes.values()).items())
    lines = [
        f"checks run: {', '.join(verdict.tests_run) or 'none'}",
        f"tester's tests: {outcomes or 'none ran, so nothing compared its behaviour with the spec'}",
        *[f"withdrawn after a dispute: {', '.join(verdict.withdrawn)}"] * bool(verdict.withdrawn),
        f"spent: {result.model_calls} model calls, {result.tokens:,} tokens",
        f"{verdict.rating}: {verdict.reason}",
    ]
    return [printable(line) for line in lines]


def _as_question(item: "Assumption") -> str:
    return f"{item.question or 'Is this right?'} assumed: {item.text} ({item.source or 'no source'})"


def _first(lines: Sequence[str], what: str) -> list[str]:
    return [*lines[:_SHOWN], *[f"... and {len(lines) - _SHOWN} more {what}"] * (len(lines) > _SHOWN)]
