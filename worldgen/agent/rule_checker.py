"""Asks a world's Python rules, in the sandbox, whether a step would be refused."""

import weakref
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from worldgen.world.knowledge import PythonRule
from worldgen_planner import Atom, State, Step

if TYPE_CHECKING:
    from worldgen_sandbox import Sandbox


class RuleChecker:
    """Starts its sandbox on the first question."""

    def __init__(self, rules: Sequence[PythonRule], backend: str | None) -> None:
        self._rules, self._backend = rules, backend

    def objection(self, facts: State, step: Step, history: Sequence[Step]) -> str:
        """Returns the words of the first rule that refuses the step, or nothing."""
        from worldgen.sandboxing import program_errors

        for rule in self._rules:
            with program_errors(f"knowledge.json, the rule for {rule.action}"):
                if rule.action == step.name and self.verdicts(rule, [(facts, step, history)]) == [True]:
                    return rule.words
        return ""

    def verdicts(self, rule: PythonRule, cases: Sequence[tuple[State, Step, Sequence[Step]]]) -> list[bool]:
        """Says of each state, step and history whether the rule refuses it. Raises CodeFailed."""
        from worldgen.sandboxing import ask_guest

        numbers: dict[Atom, int] = {}

        def number(atom: Atom) -> int:
            return numbers.setdefault(atom, len(numbers))

        sent = [([*map(number, facts)], number(step), [*map(number, past)]) for facts, step, past in cases]
        atoms = [[atom.name, *atom.args] for atom in numbers]
        return list(
            ask_guest(self._sandbox, list[bool], "rules:verdicts", rule.code, atoms, sent, seconds=10)
        )

    @cached_property
    def _sandbox(self) -> "Sandbox":
        from worldgen.sandboxing import load_program, start_sandbox  # the Docker SDK is slow to load

        sandbox = start_sandbox(self._backend)
        weakref.finalize(self, sandbox.close)
        load_program(sandbox, {})
        return sandbox
