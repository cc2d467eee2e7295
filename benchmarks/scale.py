"""Plays and exports many episodes: the time, the memory against a tenth as many, and two workers against one.

    worldgen games --count 10000 --out games
    python benchmarks/scale.py games

These are wall-clock times of whole commands, so the machine has to be quiet. Memory is the peak of the summed
resident sets of a command's processes, read from /proc, so this needs Linux.
"""

import argparse
import json
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple


class Measure(NamedTuple):
    seconds: float
    megabytes: float
    result: dict[str, Any]


def measured(*arguments: object) -> Measure:
    command = [sys.executable, "-m", "worldgen", *map(str, arguments), "--json"]
    began, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        while True:
            with suppress(subprocess.TimeoutExpired):
                output = process.communicate(timeout=0.1)[0]
                break
            peak = max(peak, peak_megabytes(process.pid))
    if process.returncode:
        sys.exit(f"{' '.join(command)} exited with {process.returncode}")
    return Measure(time.perf_counter() - began, peak, json.loads(output))


def peak_megabytes(pid: int) -> float:
    """The kernel's high-water marks of a process and its children, so that no spike falls between samples."""
    with suppress(OSError, IndexError):
        own = int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        return own + sum(peak_megabytes(int(child)) for file in lists for child in file.read_text().split())
    return 0


def subset(trials: list[Path], data: Path) -> Path:
    """A data folder of its own, because --limit would still list all the games."""
    for trial in trials:
        copy = data / "json_2.1.1" / "train" / trial.parent.name / trial.name
        copy.mkdir(parents=True)
        for file in trial.iterdir():
            (copy / file.name).symlink_to(file.resolve())
    return data


def played(data: Path, workers: int, out: Path) -> Measure:
    run = measured("play", "alfworld", "--data", data, "--split", "train", "--workers", workers, "--out", out)
    won, episodes = run.result["won"], run.result["episodes"]
    print(
        f"play {episodes:,} on {workers}: {run.seconds:.1f} s, {run.megabytes:.0f} MB, {won:,} won",
        flush=True,
    )
    return run


def exported(run: Path) -> Measure:
    export = measured("export", run, "--out", run.with_suffix(".jsonl"))
    print(
        f"export {export.result['rows']:,} rows: {export.seconds:.1f} s, {export.megabytes:.0f} MB",
        flush=True,
    )
    return export


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path, help="a folder that `worldgen games` made")
    parser.add_argument("--episodes", type=int, default=10_000)
    parser.add_argument("--paired", type=int, default=2_000, help="episodes for two workers against one")
    args = parser.parse_args()
    trials = sorted(args.data.glob("json_2.1.1/train/*/*"), key=lambda trial: trial.name)[: args.episodes]
    if len(trials) < args.episodes:
        sys.exit(f"{args.data} holds only {len(trials):,} training games")

    print(f"{os.cpu_count()} cores, load {os.getloadavg()[0]:.1f}")
    with TemporaryDirectory() as scratch:
        at = Path(scratch)
        few = (
            played(subset(trials[: len(trials) // 10], at / "few-games"), 2, at / "few"),
            exported(at / "few"),
        )
        many = played(subset(trials, at / "many-games"), 2, at / "many"), exported(at / "many")
        paired = subset(trials[: args.paired], at / "paired-games")
        one, two = (played(paired, workers, at / f"by-{workers}") for workers in (1, 2))
        same = (at / "by-1/events.jsonl").read_bytes() == (at / "by-2/events.jsonl").read_bytes()

    print(f"played and exported in {sum(step.seconds for step in many):.0f} s")
    for name, small, large in zip(("play", "export"), few, many, strict=True):
        print(f"memory of {name} against a tenth as many: {large.megabytes / small.megabytes - 1:+.0%}")
    print(f"two workers against one: {one.seconds / two.seconds:.2f}x; the same log: {same}")


if __name__ == "__main__":
    main()
