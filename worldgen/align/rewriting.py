"""Writes a repaired domain so that all that did not change keeps its layout and comments."""

import re

from worldgen_planner import Domain, PddlError, parse_domain, write_domain


def rewritten(text: str, domain: Domain) -> str:
    """`text` with the sections in which it differs from `domain` written anew."""
    old, fresh = parse_domain(text).value, write_domain(domain)
    if old == domain:
        return text
    heads = [f":action {name}" for name, action in domain.actions.items() if old.actions.get(name) != action]
    heads += [":constants"] * (old.constants != domain.constants) + [":predicates"] * (
        old.predicates != domain.predicates
    )
    for head in heads:
        if (here := _section(text, head)) and (there := _section(fresh, head)):
            text = text[: here.start] + fresh[there] + text[here.stop :]
    if (here := _section(text, ":requirements")) and (there := _section(fresh, ":requirements")):
        listed = text[here].lower()
        needs = [
            need for need in fresh[there][:-1].split()[2:] if need not in listed and ":adl" not in listed
        ]
        text = " ".join([text[: here.stop - 1], *needs]) + text[here.stop - 1 :]
    try:
        return text if parse_domain(text).value == parse_domain(fresh).value else fresh
    except PddlError:
        return fresh


def _section(text: str, head: str) -> slice | None:
    plain = re.sub(r";.*", lambda comment: " " * len(comment[0]), text)
    words = r"\s+".join(map(re.escape, head.split()))
    if opening := re.search(rf"\(\s*{words}(?![\w-])", plain, re.I):
        depth = 0
        for bracket in re.compile(r"[()]").finditer(plain, opening.start()):
            if not (depth := depth + (1 if bracket[0] == "(" else -1)):
                return slice(opening.start(), bracket.end())
    return None
