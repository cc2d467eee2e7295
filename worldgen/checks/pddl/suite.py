"""A world's saved tests: tests.json, and Python files in tests/. Facts and objects are PDDL text."""

import json
from collections import Counter
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from worldgen.errors import InputError
from worldgen.files import describe, read_text, write_whole

FORMAT = 1
SUITE_FILE = "tests.json"
PYTHON_FOLDER = "tests"


def _as_text(value: Any) -> Any:
    """Also takes facts as a list and objects as a mapping, the way a trace has them."""
    if isinstance(value, dict):
        return " ".join(f"{name} - {kind}" for name, kind in value.items())
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return " ".join(value)
    return value


Pddl = Annotated[str, BeforeValidator(_as_text)]


class Test(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    name: str = Field(min_length=1)


class Unit(Test):
    """In this state, this action is allowed or refused, and has this effect."""

    objects: Pddl = ""  # "a b - block"
    state: Pddl = ""  # all the facts that are true, and the numbers: "(= (fuel truck) 4)"
    action: str
    allowed: bool = True
    effect: Pddl | None = None  # literals and values that hold afterwards; nothing else changes
    needs: Pddl = ""  # literals and comparisons true in the state; without any one, the action is refused
    ignores: Pddl = ""  # facts; with any one of them flipped, it is still allowed and has the same effect
    cost: float | None = None


class Invariant(Test):
    """A condition that holds in every state that can be reached."""

    always: Pddl


class Scenario(Test):
    """From this state, the goal can be reached, or cannot."""

    objects: Pddl = ""
    state: Pddl = ""
    goal: Pddl
    solvable: bool = True
    cost: float | None = None  # of the cheapest plan; its length if no action has a cost
    metric: str = ""  # "minimize (fuel-used)"; then the cost is its value after the best plan


class PythonTest(Test):
    """A pytest file, which gets a `world` fixture and runs only in the sandbox."""

    name: str = Field(pattern=r"^test_[A-Za-z0-9_]{1,100}$")  # the file's, without .py
    code: str


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    units: list[Unit] = []
    invariants: list[Invariant] = []
    scenarios: list[Scenario] = []
    python: list[PythonTest] = []

    @property
    def tests(self) -> list[Test]:
        return [*self.units, *self.invariants, *self.scenarios, *self.python]

    @model_validator(mode="after")
    def _names_differ(self) -> Self:
        for name, count in Counter(test.name for test in self.tests).items():
            if count > 1:
                raise ValueError(f"{count} tests are called {name!r}")
        return self

    def without(self, *names: str) -> "Suite":
        return Suite(**{kind: [test for test in tests if test.name not in names] for kind, tests in self})

    def extended(self, other: "Suite") -> "Suite":
        """With the other's tests, each of which replaces any of the same name."""
        kept = self.without(*(test.name for test in other.tests))
        return Suite(**{kind: tests + getattr(other, kind) for kind, tests in kept})


def load_suite(folder: Path) -> Suite:
    """The tests saved in a world's folder; none if it has no such files."""
    path = folder / SUITE_FILE
    saved = _read_object(path) if path.exists() else {}
    if (version := saved.pop("format", FORMAT)) != FORMAT:
        raise InputError(f"{path} has format {version!r}; this version of worldgen reads format {FORMAT}")
    files = sorted((folder / PYTHON_FOLDER).glob("test_*.py"))
    python = [{"name": file.stem, "code": read_text(file)} for file in files]
    try:
        return Suite.model_validate(saved).extended(Suite.model_validate({"python": python}))
    except ValidationError as error:
        raise InputError(f"{path}: {describe(error)}") from None


def save_suite(folder: Path, suite: Suite) -> None:
    saved = {"format": FORMAT, **suite.model_dump(exclude_defaults=True, exclude={"python"})}
    write_whole(folder / SUITE_FILE, json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
    for test in suite.python:
        write_whole(folder / PYTHON_FOLDER / f"{test.name}.py", test.code)


def _read_object(path: Path) -> dict[str, Any]:
    try:
        saved = json.loads(read_text(path), object_pairs_hook=_without_repeats)
    except json.JSONDecodeError as error:
        raise InputError(f"{path}:{error.lineno}:{error.colno}: not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {error}") from None
    if not isinstance(saved, dict):
        raise InputError(f'{path}: expected an object, as in {{"format": {FORMAT}, "units": []}}')
    return saved


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """JSON would keep the last, and so silently drop tests."""
    for key, count in Counter(key for key, _ in pairs).items():
        if count > 1:
            raise ValueError(f"one object has the key {key!r} {count} times")
    return dict(pairs)
