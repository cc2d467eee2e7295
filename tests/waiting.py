"""Waits for what another process does."""

import time


def eventually(condition):
    return any(condition() or time.sleep(0.1) for _ in range(600))
