import pytest

from scripted_server import ScriptedServer
from scripted_team import RIGHT, pddl
from worldgen.api.generate import problem_from_words
from worldgen.api.play import play_pddl
from worldgen.cli import main
from worldgen.errors import InputError, WorldgenError

SOLVABLE = """(define (problem far) (:domain porch) (:objects a b - place)
  (:init (at a) (path a b)) (:goal (lit b)))
"""
NO_PATH = SOLVABLE.replace("(path a b)", "")


@pytest.fixture
def written(tmp_path):
    (tmp_path / "domain.pddl").write_text(RIGHT)

    def write(*replies, task="Light the far lantern."):
        with ScriptedServer(*replies) as server:
            return problem_from_words(tmp_path, task, model=server.settings()), server.requests

    return write


@pytest.mark.parametrize(
    "first", [SOLVABLE.replace("(lit b)", "(lit c)"), NO_PATH, SOLVABLE.replace("(lit b)", "(at a)")]
)
def test_an_ill_formed_unsolvable_or_trivial_problem_is_repaired(written, first):
    problem, requests = written(pddl(first), pddl(SOLVABLE))
    assert problem == SOLVABLE
    assert "task.pddl" in requests[1]["messages"][-1]["content"]


def test_an_impossible_task_is_returned_once_the_model_stands_by_it(written):
    problem, requests = written(pddl(NO_PATH))
    assert (problem, len(requests)) == (NO_PATH, 2)


def test_nonsense_is_a_negative_answer(written):
    with pytest.raises(WorldgenError, match="no usable problem") as raised:
        written("la la")
    assert raised.value.exit_code == 1


def test_an_empty_task_is_bad_input(written):
    with pytest.raises(InputError, match="empty"):
        written("unused", task=" ")


def test_the_problem_is_saved_for_other_commands_and_never_over_a_file(tmp_path, monkeypatch):
    (tmp_path / "domain.pddl").write_text(RIGHT)
    command = ["plan", str(tmp_path), "--task", "Light the far lantern.", "--out", str(tmp_path / "far.pddl")]
    with ScriptedServer(pddl(SOLVABLE)) as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        assert (main(command), main(command), len(server.requests)) == (0, 2, 1)
    assert play_pddl(tmp_path, [tmp_path / "far.pddl"], tmp_path, out=tmp_path / "run").won == 1
