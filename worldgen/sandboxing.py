"""Opens the sandbox for the product, and turns its failures into ours."""

import os
from typing import cast

from worldgen.errors import InputError
from worldgen.findings import Finding
from worldgen_sandbox import BackendName, Failure, Outcome, Sandbox, Unavailable, open_sandbox

_HINTS = {
    "timeout": "look for a loop that never ends",
    "memory": "look for a collection that grows without end",
    "processes": "do the work in the calling thread",
    "output": "remove the printing",
    "exit": "return or raise instead",
    "data": "use numbers, strings, lists, dicts and numpy arrays",
}


def start_sandbox(backend: str | None = None) -> Sandbox:
    """`backend` is docker, local or auto. Without one, WORLDGEN_SANDBOX decides, and then auto."""
    try:
        return open_sandbox(cast(BackendName, backend or os.environ.get("WORLDGEN_SANDBOX") or "auto"))
    except Unavailable as error:
        raise InputError(str(error)) from None


def failure_finding(failure: Failure, file: str = "") -> Finding:
    """`file` is blamed where the failure names none, as after a timeout."""
    details = {"traceback": failure.traceback.rstrip(), "printed": failure.output[-300:].rstrip()}
    return Finding(
        "error",
        f"code-{failure.kind}",
        failure.message,
        failure.file or file,
        failure.line,
        hint=_HINTS.get(failure.kind, ""),
        counterexample={label: f"\n{text}" for label, text in details.items() if text} or None,
    )


def outcome_findings(outcomes: list[Outcome]) -> list[Finding]:
    """A finding for each test that failed."""
    findings = []
    for name, _, failure in outcomes:
        if failure:
            finding = failure_finding(failure, name.partition("::")[0])
            code = "test-failed" if failure.kind == "exception" else finding.code
            findings.append(finding._replace(code=code, message=f"{name}: {finding.message}"))
    return findings
