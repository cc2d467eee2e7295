import subprocess
import sys
from types import ModuleType

import pytest

import worldgen
from worldgen.cli import COMMANDS, VARIANTS, main
from worldgen.cli.bench import BENCHMARKS


def test_every_public_name_is_there_and_no_module_hides_it():
    found = {name: getattr(worldgen, name) for name in worldgen.__all__}
    assert found.keys() == {name for names in worldgen._HOMES.values() for name in names}
    assert not [name for name in found if isinstance(getattr(worldgen, name), ModuleType)]
    assert not [name for name, value in found.items() if (value.__doc__ or f"{name}(").startswith(f"{name}(")]


@pytest.mark.parametrize("command", sorted({*COMMANDS, *VARIANTS, *(f"bench {name}" for name in BENCHMARKS)}))
def test_every_command_has_help_with_an_example(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([*command.split(), "--help"])
    shown = capsys.readouterr().out
    assert shown.count(f"worldgen {command.split()[0]}") >= 2
    assert "--json" in shown or command == "bench"


def test_an_unknown_command_lists_the_known_ones():
    done = subprocess.run([sys.executable, "-m", "worldgen", "solve"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "plan" in done.stderr
