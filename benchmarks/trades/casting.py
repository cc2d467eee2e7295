"""Says who answers for each member of the team."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any
from unittest.mock import patch

from worldgen.llm import Client, ModelSettings
from worldgen.llm.prompts import fenced
from worldgen.runs.events import Message, ModelCall


@contextmanager
def cast(tester_url: str | None, first_draft: Path | None, *, is_right: bool) -> Iterator[None]:
    """A draft that `is_right` is never shown to the model: each test that it fails is withdrawn.

    Through a relay, one model sees all that it has answered. With `tester_url`, another does the testing.
    """

    class Cast(Client):
        def __init__(self, settings: ModelSettings) -> None:
            super().__init__(settings)
            self._tester = Client(replace(settings, base_url=tester_url or settings.base_url))

        def ask(self, role: str, messages: Sequence[Message], **options: Any) -> ModelCall:
            if (reply := _supplied(role, messages, first_draft, is_right)) is not None:
                return ModelCall(role=role, model="supplied", messages=list(messages), reply=reply)
            return (super() if role == "developer" else self._tester).ask(role, messages, **options)

    with patch("worldgen.generate.generation.Client", Cast):
        yield


def _supplied(role: str, messages: Sequence[Message], draft: Path | None, is_right: bool) -> str | None:
    if draft and role == "developer" and len(messages) == 2:
        return fenced(draft.read_text(), "pddl")
    if not is_right or role == "tester":
        return None
    names = dict.fromkeys(re.findall(r'[Tt]est "(.*?)": ', messages[-1].content))
    if role == "developer":
        return "\n".join(f'DISPUTE "{name}": the domain is right' for name in names)
    return json.dumps({"rulings": [{"test": name, "stands": False} for name in names]})
