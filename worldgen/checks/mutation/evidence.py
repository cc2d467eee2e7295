"""Has the sandbox try a program's mutants, and turns what came of them into evidence."""

import re
import warnings
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from worldgen.checks.mutation.mutants import Mutant, list_mutants
from worldgen.checks.programs import MAX_CHARACTERS, run_test
from worldgen.checks.verdict import Evidence, Gap
from worldgen.sandboxing import ask_guest, load_program
from worldgen_sandbox import CodeFailed, Sandbox

_MOST_MUTANTS = 100  # that run; as many again may turn out to be broken
_ENOUGH_SURVIVORS = 20
_CPU_SECONDS = 60  # for all the mutants together
_LONGEST_QUESTION = 3000

_Fate = Literal["caught", "harmless", "broken", "hung", "survived"]


def program_evidence(
    sandbox: Sandbox,
    file: str,
    source: str,
    tests: Mapping[str, str],
    probe: Sequence[Any],
    held_out: bool = False,
) -> Evidence:
    """`probe` is the name of a module of `guest`, then the arguments of its `Probe`.

    `held_out` says whether those hold transitions that can catch a mutant. No program makes this raise.
    """
    if len(source) > MAX_CHARACTERS:
        return Evidence(gaps=[Gap(f"{file} is too long to be mutated")])
    source = re.sub(r"\r\n?", "\n", source.removeprefix("\ufeff")).encode(errors="replace").decode()
    try:
        load_program(sandbox, {file: source})
        sound, gaps = _sound_tests(sandbox, file, tests)
        reached = set(
            ask_guest(sandbox, list[int], "mutation:prepare", file, probe, sound, seconds=_CPU_SECONDS)
        )
        with warnings.catch_warnings(action="ignore"):
            mutants = list_mutants(source, reached)
        chosen = mutants[: 2 * _MOST_MUTANTS]
        edits = [
            (item.start, item.end, item.replacement, not reached.isdisjoint(item.lines)) for item in chosen
        ]
        limits = _MOST_MUTANTS, _ENOUGH_SURVIVORS, _CPU_SECONDS
        shape = list[tuple[_Fate, str]]
        rows = ask_guest(sandbox, shape, "mutation:try_mutants", edits, *limits, seconds=3 * _CPU_SECONDS)
    except CodeFailed as error:
        return Evidence(gaps=[Gap(f"no change to {file} could be tried: {_cause(error)}")])
    except (RecursionError, SyntaxError):
        return Evidence(gaps=[Gap(f"no change to {file} could be tried: it is nested too deeply")])
    fates = Counter(fate for fate, _ in rows)
    survivors = [
        (mutant, ask) for mutant, (fate, ask) in zip(chosen, rows, strict=False) if fate == "survived"
    ]
    gaps += [
        _survivor_gap(file, *item)
        for item in sorted(survivors, key=lambda item: (not item[1], item[0].start))
    ]
    if not sound and not held_out:
        gaps.append(Gap("there is no test that passes, and no held-out transition"))
    is_enough = len(rows) - fates["broken"] == _MOST_MUTANTS or fates["survived"] == _ENOUGH_SURVIVORS
    if len(rows) < len(chosen) and not is_enough:
        gaps.append(Gap(f"only {len(rows)} changes could be tried in {_CPU_SECONDS} s of CPU time"))
    untried = len(mutants) - len(rows) + fates["hung"]
    return Evidence(fates["caught"], fates["harmless"], fates["survived"], gaps, untried)


def _sound_tests(sandbox: Sandbox, file: str, tests: Mapping[str, str]) -> tuple[list[str], list[Gap]]:
    """Returns the ids of the tests that assert something and pass, and a gap for the others."""
    sound, gaps = [], []
    for name, text in tests.items():
        result, passed = run_test(sandbox, file, name, text)
        sound += passed
        gaps += [Gap(f"a test earns nothing: {finding.message}") for finding in result.findings]
    return sound, gaps


def _survivor_gap(file: str, mutant: Mutant, question: str) -> Gap:
    text = f"no test notices if, in line {mutant.line} of {file}, {mutant}"
    if not question:
        return Gap(f"{text}; play never reached that line")
    return Gap(text, question[:_LONGEST_QUESTION])


def _cause(error: CodeFailed) -> str:
    """An exception's own message could show a held-out state."""
    failure = error.failure
    if failure.kind != "exception" or failure.message.startswith("guest."):
        return failure.message.removeprefix("guest.InterfaceError: ")
    return f"it raises {failure.message.partition(':')[0]}"
