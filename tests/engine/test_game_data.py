import io
import json
import shutil
import sys
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from worldgen.api.games import download_games, find_games, make_games
from worldgen.cli import main
from worldgen.envs.alfworld import download
from worldgen.errors import InputError, LimitError


def zipped(members):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return buffer.getvalue()


@pytest.fixture(autouse=True)
def releases(made_data, monkeypatch):
    """A loopback server in the place of ALFWorld's releases, with the generated games in its archives."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.requests.append(self.path)
            if (body := server.archives.get(self.path[1:])) is None:
                return self.send_error(404)
            self.send_response(200)
            self.send_header("Content-Length", str(len(body) + server.withheld))
            self.end_headers()
            return self.wfile.write(body)

        def log_message(self, *_):
            pass

    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.withheld, server.url = [], 0, f"http://127.0.0.1:{server.server_port}"
    server.archives = {
        archive: zipped(
            {str(path.relative_to(made_data)): path.read_bytes() for path in made_data.rglob(name)}
        )
        for archive, name in zip(download.ARCHIVES, ("traj_data.json", "none", "game.tw-pddl"), strict=True)
    }
    monkeypatch.setattr(download, "RELEASES", server.url)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def answer_on_a_terminal(monkeypatch, answer):
    monkeypatch.setattr(sys, "stdin", io.StringIO(answer))
    for stream in (sys.stdin, sys.stderr):
        monkeypatch.setattr(stream, "isatty", lambda: True)


def edit_json(path, **fields):
    path.write_text(json.dumps(json.loads(path.read_text()) | fields))


def test_games_that_alfworld_skips_are_skipped_and_damaged_ones_are_kept(tmp_path, caplog):
    games = make_games(tmp_path, 8)
    edit_json(games[0].path, solvable=False)
    edit_json(games[1].path.with_name("traj_data.json"), task_type="pick_and_place_with_movable_recep")
    games[2].path.with_name("traj_data.json").unlink()
    games[3].path.unlink()
    shutil.move(games[4].path.parent, games[4].path.parent.with_name("AppleSliced"))
    games[5].path.write_text("{")
    games[6].path.with_name("traj_data.json").write_text("{")
    assert find_games(tmp_path, "train") == sorted(games[5:], key=lambda game: game.name)
    assert "traj_data.json" in caplog.text


def test_the_standard_split_by_its_alias_and_variable(shared_data, monkeypatch):
    monkeypatch.setenv("ALFWORLD_DATA", str(shared_data / "alfworld"))
    assert len(find_games(split="eval_out_of_distribution")) == 134


def test_without_a_terminal_the_command_is_named_and_nothing_is_fetched(tmp_path, releases):
    with pytest.raises(InputError, match=r"no folder .* `worldgen games --download --out "):
        find_games(tmp_path / "data", offer_download=True)
    assert not releases.requests


def test_a_missing_split_lists_those_present_and_offers_nothing(made_data, monkeypatch, releases):
    answer_on_a_terminal(monkeypatch, "y\n")
    with pytest.raises(InputError, match="no split valid_seen, only train"):
        find_games(made_data, "valid_seen", offer_download=True)
    assert not releases.requests


@pytest.mark.parametrize("answer", ["\n", "no\n", ""])
def test_a_declined_offer_fetches_nothing(tmp_path, monkeypatch, releases, answer):
    answer_on_a_terminal(monkeypatch, answer)
    with pytest.raises(InputError, match="holds no ALFWorld games"):
        find_games(tmp_path, "train", offer_download=True)
    assert not releases.requests


def test_an_accepted_offer_fetches_the_games(tmp_path, monkeypatch):
    answer_on_a_terminal(monkeypatch, "y\n")
    assert len(find_games(tmp_path / "data", "train", offer_download=True)) == 12
    assert [path.name for path in (tmp_path / "data").iterdir()] == ["json_2.1.1"]


def test_the_command_fills_gaps_and_keeps_what_is_there(tmp_path, releases):
    edited = make_games(tmp_path, 1)[0].path
    edit_json(edited, note="mine")
    assert main(["games", "--download", "--out", str(tmp_path), "--mirror", releases.url]) == 0
    assert len(find_games(tmp_path, "train")) == 12
    assert json.loads(edited.read_text())["note"] == "mine"


@pytest.mark.parametrize(
    ("archive", "cause"),
    [(None, "404"), (b"<html>", "not a sound zip"), (zipped({"../../escaped": "x"}), "leaves the folder")],
    ids=["missing", "not a zip", "escaping"],
)
def test_a_bad_archive_leaves_nothing_behind(tmp_path, releases, archive, cause):
    releases.archives[download.ARCHIVES[-1]] = archive
    with pytest.raises(InputError, match=cause):
        download_games(tmp_path / "data")
    assert [path.name for path in tmp_path.rglob("*")] == ["data"]


def test_a_download_that_breaks_off_is_noticed(tmp_path, releases):
    releases.withheld = 100
    with pytest.raises(InputError, match="broke off"):
        download_games(tmp_path)


def test_an_archive_that_unpacks_past_the_limit_is_refused(tmp_path, releases, monkeypatch):
    monkeypatch.setattr(download, "MAX_BYTES", 100_000)
    releases.archives[download.ARCHIVES[0]] = zipped({"zeros": bytes(200_000)})
    with pytest.raises(LimitError, match="unpacks to more"):
        download_games(tmp_path)
