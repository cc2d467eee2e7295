"""The files of a world, and its format version."""

import hashlib
import json
from dataclasses import dataclass
from importlib import resources
from pathlib import Path
from typing import Literal, TypeAlias

from pydantic import BaseModel, Field

from worldgen.errors import InputError
from worldgen.files import new_folder, read_bytes, read_record, read_text, write_whole
from worldgen.runs import Run
from worldgen.world.knowledge import Knowledge

FORMAT = 1
WORDING_FILE = "wording.json"  # how people word tasks, where an environment has learned that

WorldKind: TypeAlias = Literal["pddl", "simulator", "game"]
MAIN_FILES: dict[WorldKind, str] = {"pddl": "domain.pddl", "simulator": "simulator.py", "game": "game.py"}
REVISIONS_FOLDER = "revisions"
HALF_REVISED = ".half-revised"  # is there while a revision's files are copied in, and holds its number
OUTDATED_FOLDER = "outdated"  # for the tests that a change has contradicted

_CONTENTS = (
    *("world.json", "spec.md", *MAIN_FILES.values(), "knowledge.json"),
    *("tests.json", "tests/*.py", "traces.jsonl", "transitions.jsonl", "problems/*.pddl"),
)


class _Version(BaseModel):
    format: int


class _Manifest(_Version):
    kind: WorldKind
    tolerance: float | None = Field(None, gt=0, lt=1)


@dataclass(frozen=True)
class World:
    folder: Path
    kind: WorldKind = "pddl"

    @property
    def spec_path(self) -> Path:
        return self.folder / "spec.md"

    @property
    def domain_path(self) -> Path:
        return self.path_of("pddl")

    @property
    def knowledge_path(self) -> Path:
        return self.folder / "knowledge.json"

    @property
    def tests_folder(self) -> Path:
        return self.folder / "tests"

    @property
    def run_folder(self) -> Path:
        return self.folder / "run"

    def path_of(self, kind: WorldKind) -> Path:
        """Where its model of that kind is. A world may hold a domain and a simulator side by side."""
        return self.folder / MAIN_FILES[kind]

    def source(self, kind: WorldKind) -> str:
        if not (path := self.path_of(kind)).is_file():
            raise InputError(f"{self.folder} is a {self.kind} world, and this needs one with a {path.name}")
        return read_text(path)

    def python_tests(self) -> list[Path]:
        return sorted(self.tests_folder.glob("[Tt]est*.py"))

    def files(self) -> list[Path]:
        """Returns the files that say what the world is and test it: all that a verdict rests on."""
        found = (path for pattern in _CONTENTS for path in sorted(self.folder.glob(pattern)))
        return [path for path in found if path.is_file()]

    def digest(self) -> str:
        """Returns a hash that changes whenever one of those files does."""
        contents = [(path.relative_to(self.folder).as_posix(), read_bytes(path)) for path in self.files()]
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    @property
    def revisions(self) -> list[Path]:
        """The folder of each revision, oldest first. It holds the world `before` it, and its `run`."""
        numbered = [path for path in self.folder.glob(f"{REVISIONS_FOLDER}/*") if path.name.isdecimal()]
        return sorted(numbered, key=lambda path: int(path.name))

    def tolerance(self) -> float | None:
        """How far the numbers of a simulator's recorded transitions may be off, if the owner has said."""
        path = self.folder / "world.json"
        return read_record(_Manifest, path).tolerance if path.exists() else None

    def save_tolerance(self, tolerance: float | None) -> None:
        manifest = _Manifest(format=FORMAT, kind=self.kind, tolerance=tolerance)
        write_whole(self.folder / "world.json", manifest.model_dump_json(exclude_none=True) + "\n")

    def knowledge(self) -> Knowledge:
        return read_record(Knowledge, self.knowledge_path) if self.knowledge_path.exists() else Knowledge()

    def save_knowledge(self, knowledge: Knowledge) -> None:
        text = json.dumps(knowledge.model_dump(), indent=1, sort_keys=True, ensure_ascii=False)
        write_whole(self.knowledge_path, text + "\n")


def create_world(folder: Path, spec: str, kind: WorldKind = "pddl") -> World:
    world = World(new_folder(folder), kind)
    try:
        world.spec_path.touch(exist_ok=False)  # of two commands that both found the folder empty, one fails
    except FileExistsError:
        raise InputError(f"another process is writing {folder}") from None
    write_whole(world.spec_path, spec)
    world.save_tolerance(None)
    return world


def open_world(folder: Path) -> World:
    """A folder with a model and no world.json is taken as a world of the current format."""
    if not folder.is_dir():
        raise InputError(f"{folder} is not a world: there is no such folder")
    if (folder / HALF_REVISED).exists():
        raise InputError(f"{folder} is half revised; if `worldgen revise` was killed, run it again")
    if (manifest := folder / "world.json").exists():
        if (version := read_record(_Version, manifest).format) > FORMAT:
            raise InputError(f"{folder} is a world of format {version}; upgrade worldgen to read it")
        kinds = [read_record(_Manifest, manifest).kind]
    else:
        kinds = list(MAIN_FILES)
    for kind in kinds:
        if (folder / MAIN_FILES[kind]).is_file():
            return World(folder, kind)
    missing = " or ".join(MAIN_FILES[kind] for kind in kinds)
    raise InputError(f"{folder} is not a world: it holds no {missing}")


def world_of(run: Run) -> World | None:
    """The world that the run made, if the run is still in it."""
    home = World(run.folder.parent)
    return home if run.folder == home.run_folder and (home.folder / "world.json").exists() else None


def revised_world(run: Run) -> World | None:
    """The world of which the run is a revision."""
    revisions, is_numbered = run.folder.parent.parent, run.folder.parent.name.isdecimal()
    return World(revisions.parent) if revisions.name == REVISIONS_FOLDER and is_numbered else None


def shipped_world(name: str) -> World:
    return open_world(Path(str(resources.files("worldgen.domains"))) / name)
