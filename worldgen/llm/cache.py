"""Replies kept on disk, one file a request, so that any number of processes can share them."""

import hashlib
import json
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from worldgen.files import write_whole
from worldgen.runs.events import ModelCall


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._asked: Counter[str] = Counter()

    def call(self, request: object, serve: Callable[[], ModelCall]) -> ModelCall:
        """Who repeats a request wants another reply, so each repetition has an entry of its own."""
        digest = hashlib.sha256(json.dumps(request).encode()).hexdigest()
        self._asked[digest] += 1
        path = self._folder / f"{digest}-{self._asked[digest]}.json"
        with suppress(FileNotFoundError, ValueError):
            return ModelCall.model_validate_json(path.read_bytes())
        call = serve()
        if call.unfinished:  # asked again, it may be whole
            return call
        write_whole(path, call.model_dump_json())
        return call
