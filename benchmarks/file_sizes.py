"""Gives each kind of file that users write at one size, at ten times that, and past its limit.

    python benchmarks/file_sizes.py [KIND...]

Each trial is a process of its own. The time is its CPU time, and the memory is the growth of its peak, both
after a first trial with a tiny file. It reads /proc, so it needs Linux.
"""

import argparse
import json
import logging
import shutil
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import worldgen
from worldgen.checks.pddl import binding_notes
from worldgen.files import read_text

ROOT = Path(__file__).resolve().parents[1]
CANAL, FLEET, TUTORIAL = ROOT / "domains/canal", ROOT / "domains/fleet", ROOT / "docs/tutorial"
TOO_LARGE = 65 * 2**20


def spec(count):
    return "## Actions\n\n" + "".join(f"- `(go-{n} ?to - place)`: goes there.\n" for n in range(count))


def plan(count):
    log = "[t=0.01s, 100 KB] Solution found!\n"
    return log + "(drive r1 dock bay)\n(charge r1 bay)\n(drive r1 bay dock)\n" * count + log


def orders(count):
    return "id,kg,src,dst\n" + "".join(f"t{n},{n % 29 + 1},s{n % 8},dock\n" for n in range(count))


def traces(count):
    lines = (CANAL / "traces.jsonl").read_text().splitlines()
    return "\n".join(lines[n % len(lines)].replace("otter", f"otter{n}") for n in range(count))


def transitions(count):
    step = {"action": 0, "reward": -1, "done": False}
    cells = (n % 24 + 12 for n in range(count))
    return "\n".join(json.dumps(step | {"state": cell, "next_state": cell - 12}) for cell in cells)


def tests(count):
    units = json.loads((CANAL / "tests.json").read_text())["units"]
    return json.dumps({"units": [units[n % len(units)] | {"name": f"test {n}"} for n in range(count)]})


def knowledge(count):
    kinds = [f"thing{n}" for n in range(count)]
    return json.dumps(
        {
            "facts": {f"heatable {kind}": True for kind in kinds},
            "priors": {kind: {"desk": 1} for kind in kinds},
        }
    )


def prompt(count):
    return "> go to café 1\nYou arrive at café 1.\n" * count


def beside(world, path):
    shutil.copy(world / "domain.pddl", path.parent)
    return path.parent


def tabled(path):
    tables = [path, *(TUTORIAL / f"{name}.csv" for name in ("aisles", "chargers", "robots"))]
    return worldgen.problem_from_tables(FLEET, tables, mapping=ROOT / "tests/data/format-1/mapping.json")


KINDS = {  # by the file's name: its text, how many entries it has at first, and what reads it
    "spec.md": (spec, 400, lambda path: binding_notes(read_text(path))),
    "plan.txt": (plan, 1000, lambda path: worldgen.validate(FLEET, FLEET / "problems/recharge.pddl", path)),
    "orders.csv": (orders, 2000, tabled),
    "traces.jsonl": (traces, 1000, lambda path: worldgen.check(beside(CANAL, path))),
    "transitions.jsonl": (
        transitions,
        5000,
        lambda path: worldgen.check(ROOT / "domains/cliff_walking", traces=path, sandbox="local"),
    ),
    "tests.json": (tests, 200, lambda path: worldgen.check(beside(CANAL, path))),
    "knowledge.json": (
        knowledge,
        10_000,
        lambda path: worldgen.load_agent(world=beside(ROOT / "domains/household", path)),
    ),
    "prompt.txt": (
        prompt,
        10_000,
        lambda path: worldgen.load_agent(policy="llm", model=UNUSED_MODEL, prompt=path),
    ),
}
UNUSED_MODEL = worldgen.ModelSettings("none", base_url="http://127.0.0.1:1/v1")


def peak_megabytes():
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure(name, tiny, path):
    """Returns seconds, megabytes, and whether the file was refused."""
    read = KINDS[name][2]
    logging.disable()
    read(tiny)
    Path("/proc/self/clear_refs").write_text("5")  # the peak starts again
    began, peak = time.process_time(), peak_megabytes()
    try:
        read(path)
    except worldgen.InputError as error:
        if "limit" not in str(error):
            raise
        return time.process_time() - began, peak_megabytes() - peak, True
    return time.process_time() - began, peak_megabytes() - peak, False


def written(folder, name, text):
    folder.mkdir()
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", default=list(KINDS))
    for name in parser.parse_args().kinds:
        make, count, _ = KINDS[name]
        texts = {"usual": make(count), "ten times": make(10 * count), "too large": " " * TOO_LARGE}
        with TemporaryDirectory() as folder:
            tiny = written(Path(folder, "tiny"), name, make(3))
            for size, text in texts.items():
                path = written(Path(folder, size), name, text)
                with ProcessPoolExecutor(1, get_context("spawn")) as process:
                    seconds, megabytes, refused = process.submit(measure, name, tiny, path).result()
                outcome = "refused" if refused else "read"
                print(
                    f"{name}, {len(text) / 1e6:.2f} MB: {outcome} in {seconds:.2f} s and {megabytes:.0f} MB"
                )


if __name__ == "__main__":
    main()
