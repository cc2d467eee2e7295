"""The model calls of episodes that are under way.

An episode is logged only when it ends. Until then its calls wait here, so that no stop loses one.
"""

import hashlib
import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from worldgen.runs.events import Episode, ModelCall
from worldgen.runs.log import Run


class Ledger:
    """Any worker may `add`. Only the process that writes the run may settle."""

    def __init__(self, run_folder: Path) -> None:
        self._folder = run_folder.absolute() / "calls-under-way"

    def add(self, game: str, call: ModelCall) -> None:
        self._folder.mkdir(exist_ok=True)
        with self._file(game).open("a", encoding="ascii") as file:
            file.write("\n" + json.dumps(call.model_dump() | {"game": game}))  # apart from a torn line

    def settle(self, run: Run, game: str, logged: Sequence[ModelCall] = ()) -> None:
        """Moves the game's calls into the run, but for those that its episode has `logged`."""
        _settle(run, self._file(game), logged)

    def settle_all(self, run: Run) -> None:
        if not self._folder.is_dir():
            return
        if any(self._folder.iterdir()):
            for episode in run.events(Episode):  # a kill can fall between logging and settling
                self.settle(run, episode.game, episode.calls)
        for path in sorted(self._folder.iterdir()):
            _settle(run, path, ())
        with suppress(OSError):  # a worker has added another, which the next start settles
            self._folder.rmdir()

    def _file(self, game: str) -> Path:
        return self._folder / f"{hashlib.sha256(game.encode(errors='replace')).hexdigest()[:32]}.jsonl"


def _settle(run: Run, path: Path, logged: Sequence[ModelCall]) -> None:
    if path.exists():
        for call in not_among(list(_calls(path)), logged):
            run.append(call)
        path.unlink()


def _calls(path: Path) -> Iterator[ModelCall]:
    for line in path.read_text(encoding="ascii").splitlines():
        with suppress(ValueError):
            yield ModelCall.model_validate(json.loads(line))


def not_among(calls: Sequence[ModelCall], others: Sequence[ModelCall]) -> list[ModelCall]:
    """Returns the calls that are left when each of the others has cancelled one like it."""
    left = list(calls)
    for other in others:
        like = (call for call in left if (call.reply, call.messages) == (other.reply, other.messages))
        if found := next(like, None):
            left.remove(found)
    return left
