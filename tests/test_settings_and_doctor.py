import json
import os
import subprocess
import sys

import pytest

import worldgen
from scripted_server import ScriptedServer
from worldgen.cli import main, parse
from worldgen.cli.model_flags import model_settings
from worldgen.settings import setting


@pytest.fixture
def saved(tmp_path, monkeypatch):
    path = tmp_path / "mes réglages" / "settings.toml"
    path.parent.mkdir()
    monkeypatch.setenv("WORLDGEN_SETTINGS", str(path))
    return path


def test_a_flag_beats_the_environment_which_beats_the_file(saved, monkeypatch):
    def chosen(*flags):
        return model_settings(parse(["generate", "spec.md", *flags])).model

    saved.write_text("model = 'saved'")
    assert chosen() == "saved"
    monkeypatch.setenv("WORLDGEN_MODEL", "exported")
    assert chosen() == "exported"
    assert chosen("--model", "typed") == "typed"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_any_way(saved, encoding):
    saved.write_bytes('# Mine\r\n\r\nMODEL = "modèle"\r\nALFWORLD_DATA = "jeux d\'été"\r\n'.encode(encoding))
    worldgen.make_games(saved.parent / "jeux d'été", 2)
    assert setting("model") == "modèle"
    assert len(worldgen.find_games(split="train")) == 2


def test_the_file_still_names_the_games_after_the_official_engine_has_run(saved, official_engine):
    worldgen.make_games(saved.parent, 2)
    saved.write_text("data = '.'")
    program = (
        "import worldgen\n"
        "worldgen.open_game(worldgen.find_games(split='train')[0].path, 'official')\n"
        "print(len(worldgen.find_games(split='train')))"
    )
    environment = {**os.environ, "HOME": str(saved.parent)}
    del environment["ALFWORLD_DATA"]
    assert subprocess.check_output([sys.executable, "-c", program], env=environment).split()[-1] == b"2"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("modle = 'x'", "did you mean model"),
        ("api_key = sk-secret", r"line 1.*model = 'NAME'"),
        ("[worldgen]\nmodel = 'x'", r"\[worldgen\] is not needed"),
        ("model = 4", "must be text"),
        ("model = 'x'\nMODEL = 'y'", "set twice"),
        (None, "cannot read"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(saved, text, cause):
    if text:
        saved.write_text(text)
    with pytest.raises(worldgen.InputError, match=cause) as raised:
        setting("model")
    assert str(saved) in str(raised.value)
    assert "secret" not in str(raised.value)


def test_doctor_says_how_to_get_what_is_missing(tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("ALFWORLD_DATA", str(tmp_path))
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    monkeypatch.setattr("worldgen.api.doctor.find_spec", lambda name: name != "ray")
    assert main(["doctor", "--json"]) == 0
    found = json.loads(capsys.readouterr().out)
    advice = {
        "model": "OPENAI_BASE_URL",
        "sandbox docker": "start Docker",
        "data": "--download",
        "extra ray": "[ray]",
    }
    for part, words in advice.items():
        assert not found[part]["works"]
        assert words in found[part]["detail"]
    assert found["planner"]["works"]
    assert found["extra gym"]["works"]


@pytest.mark.parametrize(("model", "verdict"), [("scripted", "ok  model"), ("absent", "no  model")])
def test_doctor_asks_the_server_for_its_models_and_shows_no_key(saved, capsys, model, verdict):
    worldgen.make_games(saved.parent, 3)
    with ScriptedServer("unused") as server:
        saved.write_text(f"model = '{model}'\nbase_url = '{server.url}'\napi_key = 'sk-secret'\ndata = '.'")
        assert main(["doctor"]) == 0
    shown = capsys.readouterr().out
    assert verdict in shown
    assert "3 train" in shown
    assert "secret" not in shown
    assert server.paths == ["/v1/models"]
