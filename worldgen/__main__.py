"""The `worldgen` program."""

import gc
import os
import sys


def run() -> None:
    # Modules and parsed files are many objects that all stay alive. Scanning them for cycles, on the
    # way and again at exit, would take a sixth of the time of a small `worldgen plan`.
    gc.set_threshold(100_000)
    from worldgen.cli import main

    code = main()
    if not {"atexit", "threading"} & sys.modules.keys():  # nothing waits for the exit, so spare its clean-up
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(code)
    gc.freeze()
    sys.exit(code)


if __name__ == "__main__":
    run()
