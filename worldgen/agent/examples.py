"""Won episodes from an earlier run, found by how like the present task theirs was."""

import heapq
import math
import re
from collections import Counter

from worldgen.errors import InputError
from worldgen.runs import Run
from worldgen.runs.events import Episode

SHOWN = 2


class Examples:
    def __init__(self, run: Run) -> None:
        if run.started.evaluation:
            raise InputError(f"{run.folder} is from a scored split; take examples from training games")
        won = [
            (
                episode.steps[0].observation.strip(),
                [step.command for step in episode.steps if not step.refused],
            )
            for episode in run.events(Episode)
            if episode.won and episode.steps
        ]
        openings = {opening for opening, _ in won}
        self._ends_alike = len({*map(_last_line, openings)}) == 1 < len(openings)
        self._commands: dict[str, list[str]] = {}  # the shortest way through each task
        for opening, commands in won:
            task = self._task(opening)
            self._commands[task] = min(self._commands.get(task, commands), commands, key=len)
        if not self._commands:
            raise InputError(f"{run.folder} holds no won episode to take as an example")
        self._words = {task: _words(task) for task in self._commands}
        uses = Counter(word for words in self._words.values() for word in words)
        self._rarity = {word: math.log(len(self._words) / count) for word, count in uses.items()}

    def like(self, opening: str) -> dict[str, list[str]]:
        """Returns the commands of the tasks that share the most rare words with that of the `opening`."""
        words = _words(self._task(opening))

        def likeness(task: str) -> float:
            return math.fsum(self._rarity[word] for word in words & self._words[task])

        return {task: self._commands[task] for task in heapq.nlargest(SHOWN, self._commands, key=likeness)}

    def _task(self, opening: str) -> str:
        """An opening ends with its task, unless all end with the same line."""
        return opening if self._ends_alike else _last_line(opening)


def _last_line(opening: str) -> str:
    return opening.strip().rpartition("\n")[2]


def _words(task: str) -> set[str]:
    return set(re.findall(r"\w+", task.lower()))
