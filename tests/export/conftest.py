import json
from itertools import count

import pytest

from scripted_server import ScriptedServer
from scripted_team import LIGHTS_FROM_AFAR, RIGHT, SPEC, UNREADABLE, TeamServer, edit, pddl
from student import student
from worldgen.api.export import export_runs
from worldgen.api.games import make_games
from worldgen.api.generate import generate_world
from worldgen.api.play import play

BLUNDER = "take sofa 9 from desk 9"


@pytest.fixture(scope="session")
def household(tmp_path_factory):
    folder = tmp_path_factory.mktemp("household")
    make_games(folder, 18)
    return folder


@pytest.fixture(scope="session")
def planned(household, tmp_path_factory):
    return play(household, "train", out=tmp_path_factory.mktemp("planned")).run


@pytest.fixture(scope="session")
def blundered(household, planned, tmp_path_factory):
    """A model wins six games, each with a refused second command and an idle fourth one."""
    with ScriptedServer(student(planned, [(1, BLUNDER), (3, "inventory")])) as server:
        out = tmp_path_factory.mktemp("blundered")
        return play(household, "train", policy="llm", model=server.settings(), limit=6, out=out).run


@pytest.fixture(scope="session")
def repaired(tmp_path_factory):
    """A world whose third draft passed. Its developer wrote that one as an edit."""
    folder = tmp_path_factory.mktemp("repaired")
    (folder / "spec.md").write_text(SPEC)
    mend = edit(":precondition (not (lit ?p))", ":precondition (and (at ?p) (not (lit ?p)))")
    with TeamServer(developer=[pddl(UNREADABLE), pddl(LIGHTS_FROM_AFAR), mend]) as server:
        world = generate_world(
            folder / "spec.md", folder / "world", model=server.settings(), sandbox="local"
        ).world
    assert world.source("pddl").strip() == RIGHT.strip()
    return world.folder


@pytest.fixture
def rows_of(tmp_path):
    numbers = count()

    def export(runs, **options):
        out = tmp_path / f"{next(numbers)}.jsonl"
        export_runs(runs, out, **options)
        return [json.loads(line) for line in out.read_text().splitlines()]

    return export
