"""What every member of the team works with: the spec, the model, the checks and the log."""

import json
import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import BaseModel

from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.findings import printable
from worldgen.generate.change import Change
from worldgen.generate.kind import Kind, Tests
from worldgen.generate.research.passages import DocumentSource
from worldgen.llm import Client, Prompts
from worldgen.runs import Run
from worldgen.runs.events import Message, ModelCall, Record
from worldgen.world import World

PROMPTS = Prompts("worldgen.generate")

_logger = logging.getLogger(__name__)


@dataclass
class Job:
    spec: str
    kind: Kind
    world: World
    run: Run
    client: Client
    sources: Sequence[DocumentSource]
    rounds: int  # the most drafts that the developer may write
    progress: Callable[[str], None]
    change: Change | None = None  # in a revision
    _reports: dict[str, CheckResult] = field(default_factory=dict, init=False)
    _evidence: dict[str, Evidence] = field(default_factory=dict, init=False)
    _paid_for: list[ModelCall] = field(default_factory=list, init=False)

    def __post_init__(self) -> None:
        # A kill can fall between a reply and the checkpoint after it. Such calls are the log's last.
        for event in self.run.events(Record):
            if isinstance(event, ModelCall):
                self.client.count(event)
                self._paid_for.append(event)
            else:
                self._paid_for.clear()

    def ask(self, role: str, *turns: str, schema: type[BaseModel] | None = None) -> ModelCall:
        """The turns are a system prompt, and then the user's and the model's by turns."""
        messages = dialogue(*turns)
        for call in self._paid_for:
            if (call.role, call.messages) == (role, messages):
                self._paid_for.remove(call)
                return call
        call = self.client.ask(role, messages, schema=schema)
        self.run.append(call)
        return call

    def check(self, draft: str, tests: Tests) -> CheckResult:
        key = json.dumps([draft, tests])
        if key not in self._reports:
            self._reports[key] = self.kind.check(draft, tests)
        return self._reports[key]

    def evidence(self, draft: str, tests: Tests) -> Evidence:
        """Returns what the tests show of a draft, which is nothing if it fails them."""
        key = json.dumps([draft, tests])
        if key not in self._evidence:
            passed = self.check(draft, tests).passed
            self._evidence[key] = self.kind.evidence(draft, tests) if passed else Evidence()
        return self._evidence[key]

    def say(self, news: str) -> None:
        self.progress(printable(news))

    def warn(self, problem: str) -> None:
        _logger.warning("%s", printable(problem))


def dialogue(system: str, *turns: str) -> list[Message]:
    later = (Message(role="assistant" if at % 2 else "user", content=text) for at, text in enumerate(turns))
    return [Message(role="system", content=system), *later]
