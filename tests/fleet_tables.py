"""The fleet's world and tables, copied to where a test can change them."""

import shutil
from pathlib import Path

import pytest

import worldgen
from worldgen.world import shipped_world
from worldgen_planner import parse_problem, read_domain

DATA = Path(__file__).parent / "data"
MAPPING = DATA / "format-1" / "mapping.json"


class Fleet:
    def __init__(self, folder):
        self.world = Path(shutil.copytree(shipped_world("fleet").folder, folder / "fleet"))
        self.inbox = folder / "inbox"
        self.inbox.mkdir()
        for table in (DATA / "faults" / "fleet").glob("*.csv"):
            (self.inbox / table.name).write_text(table.read_text())
        shutil.copy(MAPPING, self.world)

    @property
    def tables(self):
        return sorted(self.inbox.iterdir())

    def edit(self, name, *replacements):
        text = (self.inbox / name).read_text()
        for old, new in replacements:
            assert old in text
            text = text.replace(old, new)
        (self.inbox / name).write_text(text)

    def build(self, **options):
        return worldgen.problem_from_tables(self.world, self.tables, **options)

    def problem(self, **options):
        return parse_problem(self.build(**options).text, read_domain(self.world / "domain.pddl").value).value

    def errors(self, **options):
        """The file's name, the row, the column and the code of each."""
        with pytest.raises(worldgen.InputError) as raised:
            self.build(**options)
        found = [one for one in raised.value.findings if one.severity == "error"]
        return [(Path(one.file).name, one.line, one.column, one.code) for one in found]
