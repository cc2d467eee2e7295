"""What a run of `play` has read, so that it is never resumed on other input."""

import hashlib
import json
import os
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
    """Covers the plain data in `task.data`, and the content of the files that it names."""

    def content(value: object) -> list[str]:
        return [*digests([value]).values()] if isinstance(value, os.PathLike) else []

    text = json.dumps(task.data, default=content, skipkeys=True)
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def require_same_task(episode: Episode, task: Task, out: Path) -> None:
    if episode.digest and episode.digest != task_digest(task):
        name = task.data if isinstance(task.data, os.PathLike) else f"the task {task.name}"
        raise InputError(
            f"{out} holds a run with other input ({name} has changed); remove it or choose another"
        )
