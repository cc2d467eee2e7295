"""Notices a server that drops part of a prompt and answers all the same, as Ollama does.

Only its count of the prompt's tokens shows it. Some servers count wrongly, so this is a sign and no proof.
"""

import re

from worldgen.runs.events import Message

WARNING = (
    "the model server counts fewer tokens than the prompt has, so it seems to drop the oldest messages; "
    "give it a longer context (for Ollama, set OLLAMA_CONTEXT_LENGTH)"
)

_FEWEST_WORDS = 500  # no context is too short for less


class TruncationWatch:
    def __init__(self) -> None:
        self._last_messages: list[Message] = []
        self._last_count = 0

    def was_cut(self, messages: list[Message], counted: int) -> bool:
        """A word is at least one token, and a chat that goes on has more tokens than before."""
        earlier, earlier_count = self._last_messages, self._last_count
        self._last_messages, self._last_count = messages, counted
        words = sum(len(re.findall(r"\w+", message.content)) for message in messages)
        if not counted or words < _FEWEST_WORDS:
            return False
        goes_on = len(messages) > len(earlier) and messages[: len(earlier)] == earlier
        return counted < words or (goes_on and counted <= earlier_count)
