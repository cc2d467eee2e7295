"""Mends the faults of a draft that have one right fix, and leaves the rest of its text as it is."""

import re
from collections.abc import Sequence

from worldgen_planner import Diagnostic, PddlError, parse_domain
from worldgen_planner.reading.source import MAX_DIAGNOSTICS, Source

_COMMENT = re.compile(r";.*")


def mend(text: str) -> tuple[str, list[str]]:
    """The mended text, and a phrase for each kind of fix that was made."""
    text, made = Source(text, "").text, []
    for _ in range(MAX_DIAGNOSTICS):
        diagnostics = _diagnose(text)
        fixes = (_fix(text, item, diagnostics) for item in diagnostics)
        if (fix := next((fix for fix in fixes if fix and fix[0] != text), None)) is None:
            break
        text = fix[0]
        made.append(fix[1])
    return text, list(dict.fromkeys(made))


def _diagnose(text: str) -> Sequence[Diagnostic]:
    try:
        return parse_domain(text).diagnostics
    except PddlError as error:
        return error.diagnostics


def _fix(text: str, item: Diagnostic, everything: Sequence[Diagnostic]) -> tuple[str, str] | None:
    at = sum(len(line) + 1 for line in text.split("\n")[: item.line - 1]) + item.column - 1
    code = _COMMENT.sub(lambda comment: " " * len(comment[0]), text).lower()  # the same offsets, no comments
    if len(code) != len(text):
        return None
    unbalanced = [other for other in everything if other.code.endswith("-parenthesis")]
    if item.code == "markdown-fence":
        inside = text[at:].partition("\n")[2]
        return re.split(r"^[ \t]*```", inside, maxsplit=1, flags=re.M)[0], "removed the Markdown fence"
    if item.code == "stray-comma":
        return text[:at] + " " * (not text[at + 1 : at + 2].isspace()) + text[at + 1 :], "removed commas"
    if item.code == "dash-without-space":
        return f"{text[:at]}- {text[at + 1 :]}", "put a space after -"
    if unbalanced == [item]:
        if item.message.startswith("(define ...) is never closed"):
            return text.rstrip() + "\n)\n", "closed the definition"
        if item.code == "extra-parenthesis" and code[at:].strip() == ")":
            return text[:at] + text[at + 1 :], "removed a ) after the definition"
    if unbalanced:
        return None
    if item.code == "stray-text" and (bare := _definition(text, code)):
        return bare, "removed the text outside the definition"
    if item.code == "unknown-requirement" and (word := re.match(r"[^\s()]+", code[at:])):
        return text[:at].rstrip(" ") + text[at + word.end() :], f"removed the requirement {word[0]}"
    if item.code == "missing-requirement":
        needed = item.message.split()[-1]
        if section := re.search(r"\(\s*:requirements[^()]*?(?=\s*\))", code):
            return f"{text[: section.end()]} {needed}{text[section.end() :]}", f"added {needed}"
        if header := re.search(r"\(\s*domain\s[^()]*\)", code):
            return (
                f"{text[: header.end()]}\n  (:requirements {needed}){text[header.end() :]}",
                f"added {needed}",
            )
    if item.message == "total-cost is not declared":
        if section := re.search(r"\(\s*:functions", code):
            return (
                f"{text[: section.end()]} (total-cost) - number{text[section.end() :]}",
                "declared total-cost",
            )
        if first := re.search(r"\(\s*:(action|derived)", code):
            added = "(:functions (total-cost) - number)\n  "
            return f"{text[: first.start()]}{added}{text[first.start() :]}", "declared total-cost"
    if item.code == "root-type" and item.level == "warning":
        # Left of it may be names that wait for its `- object`, which must then stay.
        alone = re.search(r"(:types|-\s+[\w-]+)\s+$", code[:at]) and re.match(
            r"object\s+-\s+object(?![\w-])", code[at:]
        )
        end = at + (alone.end() if alone else len("object"))
        return text[:at].rstrip(" ") + text[end:], "removed object from the types"
    return None


def _definition(text: str, code: str) -> str:
    """The text of `(define ...)`, unless some PDDL would be lost with the rest."""
    if start := re.search(r"\(\s*define\s*\(\s*domain\b", code):
        depth = 0
        for parenthesis in re.finditer(r"[()]", code[start.start() :]):
            depth += 1 if parenthesis[0] == "(" else -1
            if not depth:
                end = start.start() + parenthesis.end()
                return "" if re.search(r"\(\s*:", code[end:]) else text[start.start() : end] + "\n"
    return ""
