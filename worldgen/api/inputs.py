"""What a run of `play` has read, so that it is never resumed on other input."""

import hashlib
import os
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from pathlib import Path

from worldgen.api.agent import AgentSettings
from worldgen.envs.environment import BaseEnvironment, Task
from worldgen.errors import InputError
from worldgen.files import Location, digests
from worldgen.runs.events import Episode
from worldgen.runs.log import LOG_NAME
from worldgen.world.folder import MAIN_FILES, WORDING_FILE, World


def files_read(environment: BaseEnvironment, settings: AgentSettings) -> dict[str, str]:
    paths: list[Location] = [*environment.files(), *filter(None, [settings.prompt])]
    if settings.examples:
        paths += [Path(settings.examples, folder, LOG_NAME) for folder in ("", "run")]
    if world := settings.world or environment.world:
        names = [*MAIN_FILES.values(), WORDING_FILE]
        paths += [world, *(Path(world, name) for name in names), World(Path(world)).knowledge_path]
    return digests(paths)


def task_digest(task: Task) -> str:
    """Covers plain data and dataclasses in `task.data`, and the content of the files that it names."""
    return hashlib.sha256(ascii(_content(task.data)).encode()).hexdigest()[:16]


def _content(value: object) -> object:
    """Other objects are left out, since their text may differ from one process to the next."""
    if isinstance(value, os.PathLike):
        return [*digests([value]).values()]
    if isinstance(value, str):
        return [value, *digests([value]).values()]
    if is_dataclass(value):
        return [_content(getattr(value, field.name, None)) for field in fields(value)]
    if isinstance(value, Mapping | Set):
        return sorted(
            ascii(_content(item)) for item in (value.items() if isinstance(value, Mapping) else value)
        )
    if isinstance(value, list | tuple):
        return [*map(_content, value)]
    return value if isinstance(value, int | float | bytes) else None


def require_same_task(episode: Episode, task: Task, out: Path) -> None:
    if episode.digest and episode.digest != task_digest(task):
        name = task.data if isinstance(task.data, os.PathLike) else f"the task {task.name}"
        raise InputError(
            f"{out} holds a run with other input ({name} has changed); remove it or choose another"
        )
