import sys
from itertools import count

import pytest

from guide import GUIDE, save_files

_numbers = count()


@pytest.fixture
def house(tmp_path, monkeypatch):
    """Returns MODULE:NAME of the guide's environment after some edits. `right` is its true world."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    save_files(GUIDE, tmp_path)
    text = (tmp_path / "house-world/domain.pddl").read_text()
    (tmp_path / "right").mkdir()
    (tmp_path / "right/domain.pddl").write_text(
        text.replace("(at ?r) (in ?g ?r))", "(at ?r) (in ?g ?r) (lit))")
    )

    def edited(*edits):
        source, module = (tmp_path / "house.py").read_text(), f"house_{next(_numbers)}"
        for old, new in edits:
            assert old in source
            source = source.replace(old, new)
        (tmp_path / f"{module}.py").write_text(source)
        sys.path_importer_cache.pop(str(tmp_path), None)
        return f"{module}:House"

    return edited
