"""What every backend guarantees. Each hog stops by itself, so a limit that fails cannot hurt the machine."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from pathlib import Path
from textwrap import indent

import docker
import pytest

from waiting import eventually
from worldgen.sandboxing import failure_finding, outcome_findings
from worldgen_sandbox import CodeFailed, Limits, open_sandbox

LIMITS = Limits(memory_megabytes=400, disk_megabytes=4, output_bytes=100_000, reply_bytes=2_000_000)
NO_ENGINE = pytest.mark.skipif(not os.environ.get("WORLDGEN_TEST_DOCKER"), reason="source .ci/docker first")


@pytest.fixture(scope="module", params=["local", pytest.param("docker", marks=NO_ENGINE)])
def box(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOST_SECRET", "swordfish")
        with open_sandbox(request.param, LIMITS) as sandbox:
            assert sandbox.backend == request.param
            yield sandbox


def run(box, body, *arguments, seconds=None):
    box.put({"trial.py": "import os, sys, time\ndef main(*args):\n" + indent(body, "    ")})
    return box.call("trial:main", *arguments, seconds=seconds)


def failure_of(box, body, *arguments, seconds=None):
    with pytest.raises(CodeFailed) as caught:
        run(box, body, *arguments, seconds=seconds)
    return caught.value.failure


def test_the_worker_stays_warm_and_sees_new_files(box):
    box.put({"pack/count.py": "calls = []\ndef add(item):\n    calls.append(item)\n    return calls"})
    box.call("pack.count:add", 1)
    assert box.call("pack.count:add", {"é": [None, 2.5]}) == [1, {"é": [None, 2.5]}]
    box.put({"pack/count.py": "def add(item): return 'new'"})
    assert box.call("pack.count:add", 1) == "new"


def test_scipy_can_optimise(box):
    code = "from scipy.optimize import least_squares\nreturn least_squares(lambda x: x - 3, [0.0]).x"
    assert run(box, code) == [pytest.approx(3)]


def test_large_data_and_numpy_come_back_plain(box):
    assert run(box, "return args[0]", "x" * 1_000_000) == "x" * 1_000_000
    assert run(box, "import numpy\nreturn numpy.eye(2), numpy.True_") == [[[1, 0], [0, 1]], True]


def test_the_hosts_files_are_out_of_reach(box, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("swordfish")
    for path in (secret, Path(__file__)):
        assert "FileNotFoundError" in failure_of(box, "return open(args[0]).read()", str(path)).message
    failure_of(box, "open(args[0], 'w').write('changed')", str(secret))
    failure_of(box, "os.makedirs(args[0])", str(tmp_path / "new"))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["swordfish"]
    assert "ModuleNotFoundError" in failure_of(box, "import openai").message


def test_only_the_working_folder_is_writable(box):
    writable = """
import numpy
folders = {"/", "/dev", "/opt/sandbox", os.path.dirname(os.__file__), numpy.__path__[0], os.getcwd()}
folders |= set(filter(os.path.isdir, (line.split()[1] for line in open("/proc/mounts"))))
folders.discard("/dev/pts")  # it can hold no file
return [folder for folder in folders if os.access(folder, os.W_OK)]"""
    assert run(box, writable) == ["/work"]


def test_the_hosts_variables_and_processes_are_hidden(box):
    assert "swordfish" not in run(box, "return str(os.environ)")
    assert run(box, "return sum(name.isdigit() for name in os.listdir('/proc'))") == 2


def test_the_user_has_no_privileges(box):
    status = dict(
        line.split(":\t") for line in run(box, "return open('/proc/self/status').read()").splitlines()
    )
    assert run(box, "return os.getuid()") != 0
    assert (int(status["CapEff"], 16), status["NoNewPrivs"], status["Seccomp"]) == (0, "1", "2")


def test_a_listener_on_the_host_cannot_be_reached(box):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        failure = failure_of(box, "import socket\nsocket.create_connection(args, 2)", *listener.getsockname())
        assert failure.kind == "exception"
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
        socket.create_connection(listener.getsockname()).close()  # it was listening


@pytest.mark.parametrize(
    ("kind", "body"),
    [
        ("timeout", "while time.process_time() < 20: pass"),
        ("timeout", "time.sleep(20)"),
        ("memory", "hoard = [bytes(50_000_000) for _ in range(16)]"),
        ("processes", "for _ in range(40):\n    if not os.fork(): time.sleep(1); os._exit(0)"),
        ("processes", "import threading\nthreading.Thread(target=int).start()"),
        ("disk", "for n in range(16): open(f'f{n}', 'wb').write(bytes(1_000_000))"),
        ("output", "for _ in range(100_000): print('x' * 50)"),
        ("output", "return 'x' * 3_000_000"),
        ("exit", "sys.exit(3)"),
        ("exit", "os._exit(0)"),
        ("crash", "import ctypes\nctypes.string_at(0)"),
        ("data", "return object()"),
        ("data", "import pickle\nreturn pickle.dumps(1)"),
        ("exception", "input()"),
    ],
)
def test_a_runaway_becomes_a_finding_and_the_run_goes_on(box, kind, body):
    box.put({"kept.py": "def answer(): return 42"})
    failure = failure_of(box, body, seconds=0.3 if kind == "timeout" else None)
    finding = failure_finding(failure, "trial.py")
    assert (finding.code, finding.file) == (f"code-{kind}", "trial.py")
    assert box.call("kept:answer") == 42


def test_the_time_for_which_the_machine_holds_a_sandbox_up_is_free():
    with open_sandbox("local") as box:
        launcher = box._connection._process.pid

        def hold_up():
            for _ in range(3):
                time.sleep(0.1)
                with suppress(ProcessLookupError):
                    signal_children(launcher, signal.SIGSTOP)
                    time.sleep(1)
                    signal_children(launcher, signal.SIGCONT)

        (thread := threading.Thread(target=hold_up)).start()
        try:
            assert run(box, "for _ in range(40): time.sleep(0.01)\nreturn 1", seconds=1.5) == 1
        finally:
            thread.join()


def signal_children(pid, number):
    for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
        os.kill(int(child), number)
        signal_children(child, number)


def test_an_exception_names_its_line(box):
    failure = failure_of(box, "x = 1\nreturn x / 0")
    assert (failure.file, failure.line) == ("trial.py", 4)
    assert failure.message == "ZeroDivisionError: division by zero"
    assert failure_of(box, "return )")[2:4] == ("trial.py", 3)


def test_printing_does_not_corrupt_the_protocol(box):
    noisy = """print('{"value": 1}')\nos.write(1, b'\\xff\\n')\nos.write(2, b'no end')\nreturn 2"""
    assert [run(box, noisy) for _ in range(3)] == [2, 2, 2]


def test_each_test_has_its_own_outcome(box):
    tests = """import os, pytest
def test_passes(tmp_path): (tmp_path / "a").write_text("a")
def test_fails(): assert 1 + 1 == 3
def test_crashes(): os.abort()
def test_skips(): pytest.skip()
@pytest.mark.parametrize("n", [1])
def test_after_the_crash(n): pass
"""
    box.put({"test_mixed.py": tests, "test_broken.py": "import nothing_of_that_name"})
    outcomes = box.pytest(["test_mixed.py", "test_broken.py", "test_missing.py"])
    assert [item.status for item in outcomes] == [
        "passed",
        "failed",
        "failed",
        "skipped",
        "passed",
        *["failed"] * 2,
    ]
    assert [(item.code, item.file, item.line) for item in outcome_findings(outcomes)][:3] == [
        ("test-failed", "test_mixed.py", 3),
        ("code-crash", "test_mixed.py", 0),
        ("test-failed", "test_broken.py", 1),
    ]
    box.put({"test_mixed.py": "def test_rewritten(): pass"})
    assert box.pytest(["test_mixed.py"]) == [("test_mixed.py::test_rewritten", "passed", None)]


def test_files_stay_in_the_working_folder(box):
    for name in ("../a.py", "/a.py", ""):
        with pytest.raises(ValueError, match="not a path inside"):
            box.put({name: ""})


def test_nothing_outlives_a_host_that_is_killed(box):
    name = uuid.uuid4().hex[:15]
    rename = f"ctypes.CDLL(None).prctl(15, b{name!r})"  # PR_SET_NAME, so that the host can see the worker
    busy = f"import ctypes, time\ndef spin():\n    {rename}\n    time.sleep(100)"
    host = f"""from worldgen_sandbox import open_sandbox
box = open_sandbox({box.backend!r})
box.put({{"busy.py": {busy!r}}})
box.call("busy:spin", seconds=100)"""
    before = containers(box)
    with subprocess.Popen([sys.executable, "-c", host]) as process:
        try:
            assert eventually(lambda: name in process_names())
            started = containers(box) - before
        finally:
            process.kill()
    assert bool(started) == (box.backend == "docker")
    assert eventually(lambda: name not in process_names() and not started & containers(box))


def containers(box):
    if box.backend != "docker":
        return set()
    return {item["Id"] for item in docker.from_env().api.containers(all=True)}


def process_names():
    names = []
    for path in Path("/proc").glob("[0-9]*/comm"):
        with suppress(OSError):
            names.append(path.read_text().strip())
    return names
