"""What the team has to know about a kind of world. The graph is the same for all."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

from worldgen.findings import Finding
from worldgen.world import World

Tests: TypeAlias = Mapping[str, Any]  # by name; each is plain JSON data, such as a dict or source text


class Report(NamedTuple):
    """What running a draft showed."""

    findings: Sequence[Finding]  # an error means that it does not pass; the developer is shown them
    loads: bool = True  # False if it is too broken for the tests to run
    failed: Sequence[str] = ()  # the names of the tests that it fails
    ran: Sequence[str] = ()  # for the verdict, such as "syntax" or "12 unit tests"
    uncovered: Sequence[str] = ()  # what the next tests should aim at
    score: float = 0.0  # decides between drafts that fail equally many tests; higher is better


class Kind(Protocol):
    """Its prompts are `develop.jinja` and `test.jinja` in prompts/NAME/."""

    name: str
    language: str  # of the fence around a draft
    draft_file: str

    def mend(self, draft: str) -> str:
        """Mends the faults that have one right fix."""

    def interface(self, draft: str) -> str:
        """What the tester may see of a draft that loads: names, and no behaviour."""

    def read_tests(self, reply: str, draft: str) -> tuple[Tests, list[str]]:
        """The usable tests in the tester's reply, and why each of the others is not."""

    def check(self, draft: str, tests: Tests) -> Report:
        """Runs the checks that need no model, and the tests. No draft makes it raise."""

    def save_tests(self, world: World, tests: Tests) -> None:
        """Writes them where `worldgen check` finds them."""
