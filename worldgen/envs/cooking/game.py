"""Runs a game that `tw-make` wrote, on the Z-machine interpreter that TextWorld itself uses."""

import re
import warnings
from pathlib import Path

from worldgen.envs.environment import Feedback
from worldgen.errors import InputError, how_to_install
from worldgen.files import read_bytes

# The interpreter also obeys "save", "script" and "undo", and takes several commands on one line.
_VERBS = "go|north|south|east|west|look|inventory|examine|read|open|close|take|drop|put|insert"
_KITCHEN_VERBS = "slice|dice|chop|cook|prepare|eat|drink"
_ONE_COMMAND = re.compile(rf"(?:{_VERBS}|{_KITCHEN_VERBS})(?: (?!then\b|all\b|and\b)[a-z-]{{1,20}}){{0,9}}")
_NOT_A_COMMAND = "That's not a verb I recognise."
_BANNER = re.compile(r"\A[\s_|\\/$>]*")
_POINTS = re.compile(r"Your score has just gone up by (\w+) point")
_NUMBERS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


class CookingGame:
    """The reward is the points that the text announces."""

    def __init__(self, path: Path) -> None:
        _require_whole(path)
        try:
            from jericho import FrotzEnv
        except ImportError:
            missing = InputError(f"cooking games need TextWorld: {how_to_install('alfworld')}")
            missing.stops_batch = True
            raise missing from None
        with warnings.catch_warnings(action="ignore"):  # it warns of any game that it has no notes on
            self._machine = FrotzEnv(str(path), seed=1)

    def reset(self) -> Feedback:
        return Feedback(_BANNER.sub("", self._machine.reset()[0]).strip())

    def step(self, command: str) -> Feedback:
        command = " ".join(command.lower().split())
        if not _ONE_COMMAND.fullmatch(command):
            return Feedback(_NOT_A_COMMAND)
        text = self._machine.step(command)[0].partition("Would you like to RESTART")[0].strip()
        points = sum(_NUMBERS.index(word) for word in _POINTS.findall(text))
        won = "*** The End ***" in text
        return Feedback(text, points, won or "*** You lost! ***" in text, won)

    def close(self) -> None:
        self._machine.close()


def _require_whole(path: Path) -> None:
    """The interpreter ends the whole process on a damaged file, so its header's checksum is tested first."""
    story = read_bytes(path)
    length, checksum = 8 * int.from_bytes(story[0x1A:0x1C]), int.from_bytes(story[0x1C:0x1E])
    if story[:1] != b"\x08" or not 0x40 < length <= len(story) or sum(story[0x40:length]) % 2**16 != checksum:
        raise InputError(f"{path} is damaged, or is no game of tw-make's")
