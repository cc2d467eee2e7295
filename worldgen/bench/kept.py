"""Keeps each item's result as it comes, so that a stopped benchmark resumes."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel

from worldgen.files import write_whole

_Result = TypeVar("_Result", bound=BaseModel)


def kept(
    out: Path, name: str, inputs: object, shape: type[_Result], compute: Callable[[], _Result]
) -> _Result:
    """The saved result for these inputs, or a new one."""
    path = out / "scores" / f"{name}-{hashlib.sha256(ascii(inputs).encode()).hexdigest()[:12]}.json"
    with suppress(FileNotFoundError, ValueError):
        return shape.model_validate_json(path.read_bytes())
    result = compute()
    write_whole(path, result.model_dump_json(indent=1) + "\n")
    return result
