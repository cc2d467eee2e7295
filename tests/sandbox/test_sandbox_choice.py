import os

import pytest

from worldgen.errors import InputError
from worldgen.sandboxing import start_sandbox


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none.sock")
    monkeypatch.delenv("WORLDGEN_SANDBOX", raising=False)


def test_without_docker_the_local_backend_is_chosen(no_engine):
    with start_sandbox() as sandbox:
        assert sandbox.backend == "local"


@pytest.mark.skipif(not os.environ.get("WORLDGEN_TEST_DOCKER"), reason="source .ci/docker first")
def test_docker_comes_first():
    with start_sandbox("auto") as sandbox:
        assert sandbox.backend == "docker"


def test_a_backend_that_was_asked_for_is_not_replaced(no_engine):
    with pytest.raises(InputError, match=r"no engine answers at .*none\.sock"):
        start_sandbox("docker")


def test_with_neither_it_says_how_to_get_one(no_engine, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"(?s)install and start Docker.*apt install bubblewrap"):
        start_sandbox()


def test_a_kernel_that_refuses_namespaces_is_named(no_engine, monkeypatch, tmp_path):
    (tmp_path / "bwrap").write_text(
        "#!/bin/sh\necho 'bwrap: No permissions to create new namespace' >&2; exit 1"
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(InputError, match=r"No permissions to create new namespace.*user namespaces allowed"):
        start_sandbox()


def test_an_unknown_backend_is_refused(monkeypatch):
    monkeypatch.setenv("WORLDGEN_SANDBOX", "none")
    with pytest.raises(InputError, match="no sandbox named 'none'"):
        start_sandbox()
