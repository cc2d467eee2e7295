"""Splits into the worker, which runs untrusted code, and its supervisor, which never does."""

import json
import os
import sys

from . import confinement, worker
from .supervisor import Supervisor


def main() -> None:
    settings = json.loads(sys.argv[1])
    confinement.shield()
    requests, replies, printed = os.pipe(), os.pipe(), os.pipe()
    if pid := os.fork():
        for end in (requests[0], replies[1], printed[1]):
            os.close(end)
        Supervisor(pid, requests[1], replies[0], printed[0], settings).serve()
        return
    # The worker gives up the streams to the host, so nothing that it prints or reads touches them.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(printed[1], 1)
    os.dup2(printed[1], 2)
    for end in (requests[1], replies[0], *printed):
        os.close(end)
    confinement.confine(settings)
    worker.serve(requests[0], replies[1])


if __name__ == "__main__":
    main()
