"""The words of one game: what its steps are called, and what is said after them."""

from functools import partial
from typing import Any

from worldgen.envs.alfworld.native.entities import Entity, numbered_names
from worldgen.envs.alfworld.native.facts import Facts, file_facts
from worldgen.envs.alfworld.native.grammar import Grammar, Phrasing
from worldgen.envs.alfworld.native.logic import Logic
from worldgen.envs.alfworld.native.narration import Narration, NarrationScope
from worldgen.envs.alfworld.native.templates import GrammarError, Symbol
from worldgen_planner import Problem, Step


class Script:
    def __init__(self, logic: Logic, problem: Problem, grammar: Grammar, numbered: list[str]) -> None:
        self.types = {
            name: types[-1] for name, types in {**logic.domain.constants, **problem.objects}.items()
        }
        self.initial_facts = file_facts(problem.init, self.types)
        names = numbered_names(numbered)
        self._entities = {
            name: Entity(name, type_, names.get(name, name)) for name, type_ in self.types.items()
        }
        self._logic = logic
        self._grammar = grammar
        self._narration = partial(Narration, grammar.rules, logic.search_for, self._entities)
        self._deciding = {
            action: logic.deciding_arguments(action, wording.command)
            for action, wording in grammar.actions.items()
            if action in logic.parameters
        }
        self._commands: dict[tuple[str, Any], str] = {}

    def intro(self) -> str:
        return self._narration(self.initial_facts).text((Symbol("intro"),), ({}, {}))

    def fixed_command(self, step: Step) -> str | None:
        """The step's command, if it is the same in every state."""
        if (deciding := self._deciding.get(step.name)) is None:
            return None
        key = step.name, deciding(step.args)
        if (command := self._commands.get(key)) is None:
            command = self._commands[key] = self.command(step, self.initial_facts)
        return command

    def command(self, step: Step, facts: Facts) -> str:
        return self._narration(facts).text(self._wording(step).command, self._scope(step))

    def feedback(self, step: Step, facts: Facts) -> str:
        return self._narration(facts).text(self._wording(step).feedback, self._scope(step))

    def _wording(self, step: Step) -> Phrasing:
        if step.name not in self._grammar.actions:
            raise GrammarError(f"it has no words for the action {step.name}")
        return self._grammar.actions[step.name]

    def _scope(self, step: Step) -> NarrationScope:
        bound, variables = {}, {}
        for parameter, name in zip(self._logic.parameters[step.name], step.args, strict=True):
            entity = variables[parameter[0]] = self._entities[name]
            # The official engine matches no fact to an argument of a narrower type than its parameter's.
            bound[parameter] = name if entity.type == parameter[1] else ""
        return bound, variables
