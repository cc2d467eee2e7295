"""The mapping's stored format. It is data: nothing in it is run."""

import json
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, model_validator

from worldgen.errors import InputError
from worldgen.files import read_record, write_whole

FORMAT = 1


def _as_text(value: Any) -> Any:
    """A cell is text, also where JSON would rather write 30 or true."""
    return json.dumps(value) if isinstance(value, int | float) else value


def _as_list(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


Text = Annotated[str, BeforeValidator(_as_text)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Filter(_Part):
    """Chooses rows by the text of a column. With both lists, a text that is in neither is an error."""

    keep: Texts | None = None
    skip: Texts | None = None

    @model_validator(mode="after")
    def _says_something(self) -> Self:
        if self.keep is None and self.skip is None:
            raise ValueError("a filter needs keep, skip or both")
        return self


class TableLookup(_Part):
    """A lookup whose entries are the rows of a table."""

    table: str
    key: str
    value: str


class Rule(_Part):
    """Templates that are filled in for each row of a table, or once if there is no table."""

    table: str | None = None
    unpivot: Texts | None = None  # the columns that stay; each other one gives a {column} and a {cell}
    split: dict[str, str] = {}  # for a column of lists, the characters between the items
    where: dict[str, Filter] = {}
    when: Texts = []  # comparisons of numbers
    objects: Texts = []
    repeated_objects: Texts = []
    init: Texts = []
    goal: Texts = []


class Mapping(_Part):
    format: int = FORMAT
    task: str = ""  # the words that it was written for
    tables: dict[str, list[str]] = {}  # the header of each, by which its file is recognised
    lookups: dict[str, dict[str, Text]] = {}
    table_lookups: dict[str, TableLookup] = {}
    rules: list[Rule]
    metric: str | None = None


class _Version(BaseModel):
    format: int = FORMAT


def load_mapping(path: Path) -> Mapping:
    if (version := read_record(_Version, path).format) > FORMAT:
        raise InputError(f"{path} is a mapping of format {version}; upgrade worldgen to read it")
    return read_record(Mapping, path)


def save_mapping(path: Path, mapping: Mapping) -> None:
    saved = {"format": FORMAT, **mapping.model_dump(exclude_defaults=True, exclude={"format"})}
    write_whole(path, json.dumps(saved, indent=1, ensure_ascii=False) + "\n")
