import subprocess
import sys
from types import ModuleType

import pytest

import worldgen
from worldgen.cli import COMMANDS, VARIANTS, main


def test_every_public_name_is_there_and_no_module_hides_it():
    found = {name: getattr(worldgen, name) for name in worldgen.__all__}
    assert found.keys() == {name for names in worldgen._HOMES.values() for name in names}
    assert not [name for name in found if isinstance(getattr(worldgen, name), ModuleType)]


@pytest.mark.parametrize("command", sorted({*COMMANDS, *VARIANTS}))
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    assert capsys.readouterr().out.count(f"worldgen {command.split()[0]}") >= 2


def test_an_unknown_command_lists_the_known_ones():
    done = subprocess.run([sys.executable, "-m", "worldgen", "solve"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "plan" in done.stderr
