"""ALFWorld 0.4 renamed `put` to `move`. A prompt in the other wording loses every game in silence."""

import logging
import re

_TEMPLATES = {"move": "move {o} to {r}", "put": "put {o} in/on {r}"}
_PLACING = re.compile(r"(put|move) (\w+ \d+) (?:in/on|in|on|to) (\w+ \d+)")

_log = logging.getLogger(__name__)


def placing_template(grammar: str) -> str:
    """Returns how a game words putting a thing down, or "" if it is neither of ALFWorld's ways."""
    found = [template for template in _TEMPLATES.values() if f'"{template}"' in grammar]
    return found[0] if len(found) == 1 else ""


class WordingWarning:
    """Is given once, however many games share it."""

    def __init__(self) -> None:
        self._given = False

    def check(self, refused: str, template: str) -> None:
        if self._given or not template or not (found := _PLACING.fullmatch(refused)):
            return
        wanted = template.format(o=found[2], r=found[3])
        if wanted != refused:
            self._given = True
            _log.warning(
                "nothing happens on %r, because this game's wording is %r: "
                "ALFWorld's games say `move X to Y` from version 0.4, and `put X in/on Y` before it",
                refused,
                wanted,
            )
