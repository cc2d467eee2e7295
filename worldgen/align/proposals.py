"""Rules that a language model proposes, in words and as Python, for refusals that PDDL cannot explain."""

import ast
import logging
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from worldgen.agent.rule_checker import RuleChecker
from worldgen.align.cases import Case, Cases, Table, indices
from worldgen.align.changes import Change, cite
from worldgen.align.learner import Learner
from worldgen.align.maxsat import cheapest_model
from worldgen.findings import printable
from worldgen.runs import Run
from worldgen.runs.events import Message
from worldgen.world.knowledge import PythonRule
from worldgen_planner import write_formula
from worldgen_sandbox import CodeFailed

if TYPE_CHECKING:
    from worldgen.llm import Client

MOST_RULES = 5  # for one action

_ROUNDS = 2
_MOST_RULES_TRIED = 2 * MOST_RULES  # of one reply
_CASES_SHOWN = 8
_FACTS_SHOWN = 30
_STEPS_SHOWN = 12
_LONGEST_RULE = 4000  # in characters

_logger = logging.getLogger(__name__)


class RuleBook:
    """The Python rules that have been tried on all experience, with the refusals that each foresees."""

    def __init__(self, learner: Learner, first: Sequence[PythonRule], rule_checker: RuleChecker) -> None:
        self._learner, self._first, self._rule_checker = learner, first, rule_checker
        self._foreseen: dict[PythonRule, Cases] = {}
        self._rejected: dict[PythonRule, str] = {}
        for rule in first:
            self._try(rule)

    def ask(self, client: "Client", run: Run) -> None:
        """Asks the model for rules for each action that has unexplained refusals, and tries them."""
        for name, table in self._learner.tables.items():
            for _ in range(_ROUNDS):
                left = self._learner.unexplained(name) & table.refused & ~self.covered(name)
                if not left:
                    break
                call = client.ask("rules", [Message(role="user", content=self._prompt(table, left))])
                run.append(call)
                rules = list(_rules_in(call.reply, name))
                if not rules:
                    _logger.warning("the model's reply held no rule for %s", name)
                for rule in rules[:_MOST_RULES_TRIED]:
                    self._try(rule)

    def chosen(self) -> list[PythonRule]:
        """The world's own rules that no step spoke against, and the new ones that foresee the most."""
        kept = [rule for rule in self._first if rule not in self._rejected]
        for name in self._learner.tables:
            own = [rule for rule in kept if rule.action == name]
            left = self._learner.unexplained(name)
            for rule in own:
                left &= ~self._foreseen[rule]
            new = {rule: cases & left for rule, cases in self._foreseen.items() if rule.action == name}
            kept += maximum_coverage(new, MOST_RULES - len(own))
        return kept

    def covered(self, name: str) -> Cases:
        """The refusals of this action that a chosen rule foresees."""
        cases = 0
        for rule in self.chosen():
            if rule.action == name:
                cases |= self._foreseen[rule]
        return cases

    def changes(self) -> Iterator[Change]:
        """The rules that were dropped or added, each with its evidence."""
        for rule in (rule for rule in self._first if rule in self._rejected):
            yield Change(
                sign="-", action=rule.action, section="rule", text=rule.words, evidence=self._rejected[rule]
            )
        for rule in (rule for rule in self.chosen() if rule not in self._first):
            table = self._learner.tables[rule.action]
            explained = self._foreseen[rule] & self._learner.unexplained(rule.action)
            cases = [table.cases[index] for index in indices(explained)]
            yield Change(
                sign="+",
                action=rule.action,
                section="rule",
                text=rule.words,
                evidence=cite("was refused as only this foresees", cases),
                sources=[case.source for case in cases],
            )

    def _try(self, rule: PythonRule) -> None:
        """Runs the rule on all the cases of its action, and notes what it foresees or why it is rejected."""
        if (table := self._learner.tables.get(rule.action)) is None:
            self._rejected[rule] = "the world has no such action"
            return
        is_own = rule in self._first
        if is_own and _reads_history(rule) and not any(case.history for case in table.cases):
            self._keep_untried(rule, "it reads the earlier steps, and these transitions have none")
            return
        try:
            verdicts = self._rule_checker.verdicts(
                rule, [(case.state, case.step, case.history) for case in table.cases]
            )
        except CodeFailed as error:
            if is_own and error.failure.kind == "timeout":
                self._keep_untried(rule, "it took too long")
            else:
                self._rejected[rule] = f"it failed: {error}"
            return
        refused = sum(verdict << index for index, verdict in enumerate(verdicts)) & table.everything
        if wrong := refused & table.worked:
            self._rejected[rule] = cite("it refuses what worked", [table.cases[at] for at in indices(wrong)])
        else:
            self._foreseen[rule] = refused

    def _keep_untried(self, rule: PythonRule, reason: str) -> None:
        _logger.warning('the rule "%s" is kept, and was not tested: %s', printable(rule.words), reason)
        self._foreseen[rule] = 0

    def _prompt(self, table: Table, left: Cases) -> str:
        """Asks for rules for the refusals in `left`, which it shows beside similar steps that worked."""
        from worldgen.llm import Prompts

        name = table.action.name
        refused = [table.cases[index] for index in indices(left)][:_CASES_SHOWN]
        kinds = {case.kinds.get(arg, arg) for case in refused for arg in case.step.args}
        worked = sorted(  # the most like the refused ones, and then the fullest
            (table.cases[index] for index in indices(table.worked)),
            key=lambda case: (
                sum(case.kinds.get(arg, arg) not in kinds for arg in case.step.args),
                -len(_related_facts(case)),
            ),
        )
        groups = {"were refused": refused, "worked": worked[:_CASES_SHOWN]}
        return Prompts("worldgen.align").render(
            "rules",
            action=name,
            precondition=write_formula(self._learner.domain.actions[name].precondition),
            groups={label: [*map(_for_prompt, cases)] for label, cases in groups.items()},
            rejected={rule.words: reason for rule, reason in self._rejected.items() if rule.action == name},
            count=MOST_RULES,
        )


def maximum_coverage(covers: Mapping[PythonRule, Cases], limit: int) -> list[PythonRule]:
    """At most `limit` rules that together foresee the most cases, and of those choices the fewest rules."""
    covers = {rule: cases for rule, cases in covers.items() if cases}
    if not covers or limit <= 0:
        return []
    rules = {f"r{number}": rule for number, rule in enumerate(covers)}
    soft = [(f"(not {name})", 1) for name in rules]
    for index in sorted({index for cases in covers.values() for index in indices(cases)}):
        foreseeing = [name for name, rule in rules.items() if covers[rule] >> index & 1]
        soft.append((f"(or {' '.join(foreseeing)})", len(rules) + 1))
    taken = cheapest_model(rules, [f"((_ at-most {limit}) {' '.join(rules)})"], soft)
    return [rule for name, rule in rules.items() if name in taken]


def _rules_in(reply: str, action: str) -> Iterator[PythonRule]:
    """The rules in a reply's fenced blocks. The code is only parsed here, for its docstring."""
    from worldgen.llm.replies import fenced_blocks

    for _, code in fenced_blocks(reply):
        try:
            definitions = ast.parse(code).body if len(code) <= _LONGEST_RULE else []
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
        for node in definitions:
            if isinstance(node, ast.FunctionDef) and node.name == "refuses":
                words = " ".join(
                    (ast.get_docstring(node) or "a rule that the model did not put in words").split()
                )
                yield PythonRule(action=action, words=words, code=code)


def _reads_history(rule: PythonRule) -> bool:
    return len(re.findall(r"\bhistory\b", rule.code)) > 1  # once is the parameter


def _related_facts(case: Case) -> list[str]:
    """The facts of the case that are about the step's arguments, or about no object."""
    return [str(atom) for atom in sorted(case.state) if not atom.args or set(atom.args) & set(case.step.args)]


def _for_prompt(case: Case) -> dict[str, Any]:
    return {
        "step": case.step,
        "facts": _related_facts(case)[:_FACTS_SHOWN],
        "history": case.history[-_STEPS_SHOWN:],
    }
