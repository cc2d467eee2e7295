"""What the team has to know about a kind of world. The graph is the same for all."""

from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias

from worldgen.checks.report import CheckResult
from worldgen.checks.verdict import Evidence
from worldgen.runs.events import ParameterFit
from worldgen.world.folder import World, WorldKind

Tests: TypeAlias = Mapping[str, Any]  # by name; each is plain JSON data, such as a dict or source text


class Kind(Protocol):
    """Its system prompts are `develop.jinja` and `test.jinja` in prompts/NAME/. They get it as `kind`."""

    @property
    def name(self) -> WorldKind: ...

    @property
    def language(self) -> str:
        """Of the fence around a draft."""

    def mend(self, draft: str) -> str:
        """Mends the faults that have one right fix."""

    def fitted(self, draft: str) -> tuple[str, ParameterFit | None]:
        """The draft with its parameters fitted to the data, if it has any. No draft makes it raise."""

    def interface(self, draft: str) -> str:
        """What the tester may see of a draft that loads: names, and no behaviour."""

    def read_tests(self, reply: str) -> tuple[Tests, list[str]]:
        """The tests in the tester's reply, and what is wrong with the rest of it."""

    def check(self, draft: str, tests: Tests) -> CheckResult:
        """Runs the checks that need no model, and gives a result for each test. No draft makes it raise."""

    def evidence(self, draft: str, tests: Tests) -> Evidence:
        """Runs the tests on mutants of a draft that passes them."""

    def with_comments(self, before: str, draft: str) -> str:
        """Returns a revised draft with all the comments of the text before it."""

    def merit(self, draft: str) -> float:
        """Decides between drafts that fail equally many tests. Higher is better."""

    def load_tests(self, world: World) -> Tests:
        """Reads those that `worldgen check` finds."""

    def save_tests(self, world: World, tests: Tests) -> None:
        """Writes them where `worldgen check` finds them."""
