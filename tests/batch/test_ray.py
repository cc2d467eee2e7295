import os
import signal
import socket
from itertools import count

import pytest

from ray_cluster import ray_cluster
from scripted_server import ScriptedServer
from scripted_team import RIGHT, SPEC, TeamServer, pddl
from student import student
from worldgen.api.generate_many import generate_worlds
from worldgen.api.play import play
from worldgen.errors import InputError, LimitError
from worldgen.runs import open_run
from worldgen.runs.events import Episode


@pytest.fixture(scope="module")
def cluster():
    with ray_cluster() as started:
        yield started


@pytest.fixture(scope="module")
def joined(cluster):
    """One connection for the tests that ask for it, because each new one starts new workers."""
    import ray

    ray.init(cluster.address)


def busy_workers(cluster):
    """The processes that run our tasks, for each node."""
    import psutil  # Ray brings its own

    raylets = (
        psutil.Process(node.all_processes["raylet"][0].process.pid) for node in cluster.list_all_nodes()
    )
    return [[child for child in raylet.children() if "_work" in child.cmdline()[0]] for raylet in raylets]


def commands(run):
    return [
        (episode.game, [step.command for step in episode.steps]) for episode in open_run(run).events(Episode)
    ]


@pytest.mark.parametrize("address", ["head", "ray://127.0.0.1:1", "127.0.0.1:{port}"])
def test_a_bad_address_is_refused(cluster, games, tmp_path, address):
    with socket.socket() as deaf, pytest.raises(InputError, match="Ray"):
        deaf.bind(("127.0.0.1", 0))
        play(games, "train", ray=address.format(port=deaf.getsockname()[1]), out=tmp_path / "run")
    assert not (tmp_path / "run").exists()


def test_the_log_is_that_of_one_process(cluster, games, plain_run, tmp_path):
    play(games, "train", ray=cluster.address, out=tmp_path)
    assert (tmp_path / "events.jsonl").read_bytes() == (plain_run / "events.jsonl").read_bytes()


@pytest.mark.usefixtures("joined")
def test_both_nodes_work_within_one_budget_and_a_killed_worker_loses_nothing(
    cluster, games, plain_run, tmp_path
):
    model, numbers, nodes_seen, killed = student(plain_run), count(), set(), []

    def kill_one(request):
        workers = busy_workers(cluster)
        nodes_seen.update(at for at, busy in enumerate(workers) if busy)
        if next(numbers) >= 10 and workers[1] and not killed:
            killed.append(workers[1][0].pid)
            os.kill(killed[0], signal.SIGKILL)
        return model(request)

    options = {"policy": "llm", "ray": cluster.address, "limit": 6, "out": tmp_path}
    with ScriptedServer(model) as server, pytest.raises(LimitError):
        play(games, "train", model=server.settings(max_calls=15), **options)
    assert len(server.requests) == 15
    with ScriptedServer(kill_one) as server:
        score = play(games, "train", model=server.settings(), **options)
    assert (nodes_seen, len(killed), score.skipped) == ({0, 1}, 1, {})
    assert sorted(commands(tmp_path)) == sorted(commands(plain_run)[:6])


@pytest.mark.usefixtures("joined")
def test_worlds_are_generated_there_too(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "porch.md").write_text(SPEC)
    with TeamServer(developer=[pddl(RIGHT)]) as server:
        result = generate_worlds("porch.md", model=server.settings(), sandbox="local", ray=cluster.address)
    assert result.passed == ["porch"]
    assert "(:action light" in (tmp_path / "porch-worlds/worlds/porch/domain.pddl").read_text()
