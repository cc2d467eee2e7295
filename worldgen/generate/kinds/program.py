"""What the kinds whose draft is Python share: their tests are pytest functions, kept one to a file."""

import ast
import textwrap
import warnings

from worldgen.checks.idle_tests import can_fail
from worldgen.files import read_text, write_whole
from worldgen.generate.kind import Tests
from worldgen.generate.kinds.program_layout import with_comments
from worldgen.llm import fenced_block
from worldgen.world import World

_LONGEST_NAME = 100


class ProgramKind:
    language = "python"

    def mend(self, draft: str) -> str:
        return textwrap.dedent(draft).strip() + "\n"

    def read_tests(self, reply: str) -> tuple[Tests, list[str]]:
        """Each test gets a copy of the imports and helpers, so that it can be run or withdrawn alone."""
        text = fenced_block(reply, "python") or fenced_block(reply, "")
        if text is None:
            return {}, ["it holds no fenced python block"]
        try:
            with warnings.catch_warnings(action="ignore"):
                module = ast.parse(text)  # read, never run
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return {}, [f"its code does not parse: {error}"]
        lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        spans = {node: _span(node) for node in module.body if _is_test(node)}
        taken = {number for span in spans.values() for number in span}
        shared = "\n".join(line for number, line in enumerate(lines) if number not in taken).strip()
        tests, rejected = {}, []
        for node, span in spans.items():
            name = getattr(node, "name", "")[:_LONGEST_NAME]
            if can_fail(node, module):
                tests[name] = "\n".join([shared, "", "", *(lines[number] for number in span), ""]).lstrip()
            else:
                rejected.append(f"{name} asserts nothing")
        return tests, rejected if spans else ["it holds no function named test_..."]

    def with_comments(self, before: str, draft: str) -> str:
        return with_comments(before, draft)

    def load_tests(self, world: World) -> Tests:
        return {path.stem: read_text(path) for path in world.python_tests()}

    def save_tests(self, world: World, tests: Tests) -> None:
        for name, source in tests.items():
            write_whole(world.tests_folder / f"{name}.py", source)


def _is_test(node: ast.stmt) -> bool:
    if isinstance(node, ast.ClassDef):
        return node.name.startswith("Test")
    return isinstance(node, ast.FunctionDef) and node.name.startswith("test")


def _span(node: ast.stmt) -> range:
    first = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
    return range(first - 1, node.end_lineno or first)
