"""A game in play."""

import hashlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

from worldgen.envs.alfworld.game import Turn
from worldgen.envs.alfworld.game_file import read_game_file
from worldgen.envs.alfworld.native.changes import Changes
from worldgen.envs.alfworld.native.entities import Shuffle
from worldgen.envs.alfworld.native.facts import Facts, updated
from worldgen.envs.alfworld.native.grammar import parse_grammar
from worldgen.envs.alfworld.native.logic import Logic
from worldgen.envs.alfworld.native.script import Script
from worldgen.envs.alfworld.native.state import GameState
from worldgen.envs.alfworld.native.templates import GrammarError
from worldgen.envs.alfworld.native.wording import WordingWarning, placing_template
from worldgen.errors import InputError, LimitError
from worldgen_planner import GroundTask, LimitExceeded, Limits, PddlError, parse_problem

REFUSAL = "Nothing happens."  # the one sentence that is the engine's and not the game file's

_logic_of = lru_cache(maxsize=16)(Logic)


class NativeGame:
    """Use a game in one thread at a time. Other games, and its copies, may run in other threads."""

    def __init__(
        self, path: Path, shuffle: Shuffle | None = None, warning: WordingWarning | None = None
    ) -> None:
        """`shuffle` reorders a list in place, and so changes which object gets which number."""
        self.path = path
        contents = read_game_file(path)
        self._warning = warning or WordingWarning()
        self._placing = placing_template(contents.grammar)
        self._commands: dict[int, str | None] = {}  # of the operators met so far, unless they vary
        try:
            logic = _logic_of(contents.pddl_domain)
            problem = parse_problem(contents.pddl_problem, logic.domain, "pddl_problem").value
            problem = problem._replace(minimize_cost=False)  # so that the best plan has the fewest commands
            self._task = GroundTask(logic.domain, problem)
            grammar = parse_grammar(contents.grammar)
            self._changes = Changes(self._task, grammar.negated)
            self._negated = grammar.negated
            # An object that no initial fact mentions takes no number away from the others.
            self._numbered = sorted({name for atom in problem.init for name in atom.args})
            if shuffle:
                shuffle(self._numbered)
            identity = "\0".join([*contents, *self._numbered]).encode(errors="replace")
            self._digest = hashlib.sha256(identity).digest()
            self._script = Script(logic, problem, grammar, self._numbered)
            self._start = self._arrive(self._script.intro(), self._task.initial, {})
        except PddlError as error:
            first = next(item for item in error.diagnostics if item.level == "error")
            raise InputError(f"{path}: {first}") from None
        except GrammarError as error:
            raise InputError(f"{path}: grammar: {error}") from None
        except LimitExceeded as error:
            raise LimitError(f"{path}: {error}") from None
        self._state = self._start

    def reset(self) -> Turn:
        """Starts again. The observation holds the task."""
        return self.restore(self._start)

    def step(self, command: str) -> Turn:
        """A command that is not admissible changes nothing, and is answered with "Nothing happens."."""
        state, command = self._state, command.strip()
        count = state.commands.count(command)
        if count == 0:
            self._warning.check(command, self._placing)
            self._state = replace(state, turn=state.turn._replace(observation=REFUSAL))
        elif count == 1:
            self._state = self._after(state, state.operators[state.commands.index(command)])
        else:
            named = (op for op, name in zip(state.operators, state.commands, strict=True) if name == command)
            self._state = self._after(state, min(named, key=self._task.step))
        return self._state.turn

    def save(self) -> GameState:
        """The present state, for `restore`."""
        return self._state

    def restore(self, state: GameState) -> Turn:
        """Returns to a state that was saved from the same game, in any process."""
        if state.game != self._digest:
            raise InputError(f"{self.path}: the state was saved from another game")
        self._state = state
        return state.turn

    def copy(self) -> Self:
        """A game that goes on from the same state, independently of this one."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        return twin

    __copy__ = copy

    def __deepcopy__(self, _: object) -> Self:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopened, (self.path.absolute(), self._numbered, self._state, self._warning)

    def expert_plan(self, seconds: float | None = None) -> list[str] | None:
        """The fewest commands that win from here, or None if nothing does. It sees what no player sees.

        Raises LimitError if the search takes longer than `seconds`.
        """
        state = self._state
        try:
            operators = self._task.solve(state.packed, optimal=True, limits=Limits(seconds=seconds))
        except LimitExceeded as error:
            raise LimitError(f"{self.path}: {error}") from None
        if operators is None:
            return None
        plan = []
        for operator, following in zip(operators, operators[1:] + operators[-1:], strict=True):
            plan.append(self._plainest_command(state, operator, following))
            state = self._after(state, operator)
        return plan

    def _plainest_command(self, state: GameState, operator: int, following: int) -> str:
        """Of two ways to a shared location, or the like, the one that names what is used next."""
        task = self._task
        outcome, used_next = task.apply(operator, state.packed), set(task.step(following).args)
        relevance = {
            command: len(used_next.intersection(task.step(other).args))
            for other, command in zip(state.operators, state.commands, strict=True)
            if command is not None and task.apply(other, state.packed) == outcome
        }
        return max(sorted(relevance), key=relevance.__getitem__)

    def _after(self, state: GameState, operator: int) -> GameState:
        step = self._task.step(operator)
        initial, types = self._script.initial_facts, self._script.types
        changed = updated(initial, state.changed, self._changes.of(step), types, self._negated)
        try:
            feedback = self._script.feedback(step, {**initial, **changed})
            return self._arrive(feedback, self._task.apply(operator, state.packed), changed)
        except GrammarError as error:
            raise InputError(f"{self.path}: grammar: {error}") from None

    def _arrive(self, observation: str, packed: bytes, changed: Facts) -> GameState:
        operators, known = self._task.applicable(packed), self._commands
        commands = [known[op] if op in known else self._command(op, packed, changed) for op in operators]
        admissible = tuple(sorted({command for command in commands if command is not None}))
        turn = Turn(observation, admissible, self._task.is_goal(packed))
        return GameState(turn, self._digest, packed, changed, operators, commands)

    def _command(self, operator: int, packed: bytes, changed: Facts) -> str | None:
        step = self._task.step(operator)
        if self._task.apply(operator, packed) == packed and not self._changes.of(step):
            command = None
        elif (command := self._script.fixed_command(step)) is None:
            return self._script.command(step, {**self._script.initial_facts, **changed})
        self._commands[operator] = command
        return command


def _reopened(path: Path, numbered: list[str], state: GameState, warning: WordingWarning) -> NativeGame:
    def renumber(names: list[str]) -> None:
        names[:] = numbered

    game = NativeGame(path, renumber, warning)
    game.restore(state)
    return game
