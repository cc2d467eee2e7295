"""Runs `worldgen check` on each task of an IPC suite, and lists every error.

python benchmarks/check_ipc.py DATA/ipc
"""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

from worldgen.api.check import check


def main(folder: Path) -> None:
    warnings: Counter[str] = Counter()
    seconds, errors = {}, 0
    for task in json.loads((folder / "suite.json").read_text()):
        began = time.process_time()
        report = check(folder / task["domain"], [folder / task["problem"]])
        seconds[task["problem"]] = time.process_time() - began
        warnings.update({finding.code for finding in report.findings if finding.severity == "warning"})
        for fault in report.faults:
            errors += 1
            print(fault, flush=True)
    slowest = max(seconds, key=seconds.__getitem__)
    print(f"{len(seconds)} tasks, {errors} errors; tasks with each warning: {dict(warnings)}")
    median = statistics.median(seconds.values())
    print(f"CPU seconds: median {median:.1f}, most {seconds[slowest]:.1f} ({slowest})")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
