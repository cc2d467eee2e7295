"""Tasks for the tests of batches. Workers import them by name."""

import os
import signal
import time

from worldgen.errors import InputError


def obey(order):
    """An order is a word and its argument."""
    word, argument = order
    if word == "sleep":
        time.sleep(argument)
    elif word == "refuse":
        raise InputError(argument)
    elif word == "bug":
        raise KeyError(argument)
    elif word == "outage":
        error = InputError(argument)
        error.stops_batch = True
        raise error
    elif word == "die" or (word == "die once" and not argument.exists()):
        argument.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    return word
