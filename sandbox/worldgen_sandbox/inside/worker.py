"""Imports and calls the untrusted code, one request after another."""

import importlib
import json
import os
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from .failures import FOLDER, describe


def serve(requests: int, replies: int) -> None:
    with open(requests, "rb") as incoming, open(replies, "wb") as outgoing:
        for line in incoming:
            reply = _answer(**json.loads(line))
            with suppress(Exception):  # the code may have closed or replaced it
                sys.stdout.flush()
            outgoing.write(reply.encode() + b"\n")
            outgoing.flush()


def write_files(files: Mapping[str, str]) -> None:
    for name, text in files.items():
        path = Path(FOLDER, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8", errors="replace")
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__file__", "")).startswith(FOLDER):
            del sys.modules[name]
    importlib.invalidate_caches()


def _answer(target: str, arguments: list[Any]) -> str:
    module, _, function = target.partition(":")
    try:
        os.chdir(FOLDER)
        value = getattr(importlib.import_module(module), function)(*arguments)
    except BaseException as error:
        return json.dumps({"failure": describe(error)})
    try:
        return json.dumps({"value": value}, default=_plain)
    except (TypeError, ValueError, RecursionError) as error:
        return json.dumps({"failure": {"kind": "data", "message": f"the result is not plain data: {error}"}})


def _plain(value: Any) -> Any:
    if hasattr(value, "tolist"):  # numpy's arrays and numbers
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")
