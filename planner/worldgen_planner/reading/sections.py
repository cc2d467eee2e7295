"""Sorts a definition's sections by keyword, so that their order in the file does not matter."""

from collections.abc import Sequence

from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.reading.source import Group, Node, Source

_UNSUPPORTED = {
    ":durative-action": "durative actions",
    ":process": "processes",
    ":event": "events",
    ":constraints": "trajectory constraints",
    ":task": "hierarchical tasks",
    ":method": "hierarchical tasks",
    ":htn": "hierarchical tasks",
}


class Sections:
    def __init__(self, source: Source, groups: Sequence[Group], keywords: Sequence[str]) -> None:
        self._groups: dict[str, list[Group]] = {keyword: [] for keyword in keywords}
        for group in groups:
            if group.head in self._groups:
                self._groups[group.head].append(group)
            elif group.head in _UNSUPPORTED:
                source.unsupported(group, _UNSUPPORTED[group.head])
            else:
                message = f"({group.head} ...) is not a section; expected one of {' '.join(keywords)}"
                source.error("unknown-section", group, message, did_you_mean(group.head, keywords))

    def __getitem__(self, keyword: str) -> list[Group]:
        return self._groups[keyword]

    def contents(self, keyword: str) -> list[Node]:
        return [node for group in self._groups[keyword] for node in group[1:]]
