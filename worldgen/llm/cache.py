"""Replies kept on disk, one file a request, so that any number of processes can share them."""

import hashlib
import json
import os
import threading
from pathlib import Path

from worldgen.runs.events import ModelCall


class ReplyCache:
    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder

    def get(self, request: object) -> ModelCall | None:
        try:
            return ModelCall.model_validate_json(self._path(request).read_bytes())
        except (FileNotFoundError, ValueError):
            return None

    def put(self, request: object, call: ModelCall) -> None:
        path = self._path(request)
        partial = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}")  # two may write one entry
        partial.write_text(call.model_dump_json(), encoding="utf-8")
        partial.replace(path)

    def _path(self, request: object) -> Path:
        return self._folder / f"{hashlib.sha256(json.dumps(request).encode()).hexdigest()}.json"
