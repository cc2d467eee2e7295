"""The commands of `worldgen explore`: a line in, text out."""

import re
import textwrap
from collections.abc import Callable, Sequence

from worldgen.errors import InputError
from worldgen.explorer.walk import Explorer
from worldgen_planner import Step
from worldgen_planner.arithmetic import read_entry
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import EQUALS, TRUE, Atom
from worldgen_planner.writer import write_number

HELP = """\
state [all | WORD...]         what actions can change; everything; or what mentions the words
actions [WORD...]             the steps that are possible, numbered
STEP, or do STEP              take a step: its words, or its number
why STEP                      why a step is refused, or what it would change
undo [N], reset               take back the last steps, or all
history, goal                 the steps so far; what the goal still needs
plan [optimal]                a plan from here
forbid [STEP] [because ...]   save "this should not be allowed" as a test; with no STEP, the last one
help, quit"""
QUIT = ("quit", "exit")
TAKE_A_STEP = ("do", "why", "forbid")
_MAX_LINES = 200
_MAX_GOAL_CHARACTERS = 2000


class Commands:
    def __init__(self, explorer: Explorer, time_limit: float) -> None:
        self._explorer, self._time_limit = explorer, time_limit
        self._last_step_failed = False
        self.by_name: dict[str, Callable[[str], str]] = {
            "state": self._state,
            "actions": self._actions,
            "do": self._do,
            "why": self._why,
            "undo": self._undo,
            "reset": lambda _: self._undo(str(len(explorer.steps))),
            "history": lambda _: "\n".join([*map(str, explorer.steps), self._cost()]),
            "goal": lambda _: self.goal(),
            "plan": self._plan,
            "forbid": self._forbid,
            "help": lambda _: HELP,
        }

    def answer(self, line: str) -> str:
        """A refused step is an answer. Raises WorldgenError for a command that cannot be carried out."""
        name, *rest = line.split(maxsplit=1)
        name, argument = name.lower(), "".join(rest)
        action = self._explorer.domain.actions.get(name)
        # An action may share a command's name. Then the number of arguments tells them apart.
        if name in self.by_name and not (action and 0 < len(action.parameters) == len(argument.split())):
            return self.by_name[name](argument)
        if action or name.startswith("(") or name.isdecimal():
            return self._do(line)
        self._last_step_failed = True
        hint = (
            did_you_mean(name, [*self.by_name, *self._explorer.domain.actions]) or "help lists the commands"
        )
        raise InputError(f"{name} is neither a command nor an action; {hint}")

    def goal(self) -> str:
        if self._explorer.problem.goal == TRUE:
            return "there is no goal"
        unmet = textwrap.shorten(self._explorer.unmet_goal(), _MAX_GOAL_CHARACTERS, placeholder=" ...")
        return f"the goal still needs {unmet}" if unmet else f"the goal is reached; {self._cost()}"

    def _state(self, words: str) -> str:
        domain, state = self._explorer.domain, sorted(self._explorer.state)
        if words.lower() == "all":
            return "\n".join(map(str, state)) or "nothing is true"
        if words:
            return _listing(
                [str(atom) for atom in state if _mentions(atom, words)], f"no fact mentions {words}"
            )
        changing = domain.fluents() | domain.changing_functions()
        shown = [
            str(atom)
            for atom in state
            if (read_entry(atom)[0] if atom.name == EQUALS else atom).name in changing
        ]
        fixed = f"\nand {len(state) - len(shown)} that never change; `state all` shows them"
        return _listing(shown, "nothing that can change is true") + fixed * (len(shown) < len(state))

    def _actions(self, words: str) -> str:
        numbered = enumerate(self._explorer.actions(), 1)
        lines = [f"{number:>3}  {step}" for number, step in numbered if _mentions(step, words)]
        return _listing(lines, f"no {'such ' * bool(words)}step is possible; `why STEP` says what one needs")

    def _do(self, text: str) -> str:
        self._last_step_failed = True
        step = self._step(text)
        if self._explorer.why_refused(step):
            return self._why(text)
        changes = self._explorer.take(step) or ["nothing changes"]
        self._last_step_failed = False
        lines = [str(self._explorer.steps[-1]), *(f"  {change}" for change in changes)]
        is_won = self._explorer.problem.goal != TRUE and not self._explorer.unmet_goal()
        return "\n".join([*lines, self.goal() if is_won else f"  {self._cost()}"])

    def _why(self, text: str) -> str:
        step = self._step(re.sub(r"^not\s", "", text))
        if reason := self._explorer.why_refused(step):
            return f"refused: {reason}"
        changes = self._explorer.take(step) or ["nothing"]
        return "\n  ".join([f"{self._explorer.undo()} is allowed, and would change:", *changes])

    def _undo(self, text: str) -> str:
        if text and not (_is_count(text) and int(text) <= len(self._explorer.steps)):
            raise InputError(f"undo takes a number of steps, and {len(self._explorer.steps)} have been taken")
        undone = [f"undid {self._explorer.undo()}" for _ in range(int(text or 1))]
        return "\n".join(undone) or "this is the start"

    def _plan(self, text: str) -> str:
        if text.lower().lstrip("-") not in ("", "optimal"):
            raise InputError("write plan, or plan optimal")
        if self._explorer.problem.goal == TRUE or not self._explorer.unmet_goal():
            return self.goal()
        solution = self._explorer.plan(optimal=bool(text), time_limit=self._time_limit)
        if solution.plan is None:
            return f"no plan exists from here: {solution.reason}"
        return "\n".join([*map(str, solution.plan), f"; cost = {write_number(solution.cost)}"])

    def _forbid(self, text: str) -> str:
        words, *because = re.split(r"(?i)(?:^|\s)because(?:\s|$)", text, maxsplit=1)
        if not words and self._last_step_failed:
            raise InputError("the last step was not taken, so name the step to forbid")
        name = self._explorer.forbid(self._step(words) if words else None, "".join(because))
        return f'saved the test "{name}"; it fails until the domain refuses this step'

    def _step(self, text: str) -> str | Step:
        if not _is_count(text := text.strip()):
            return text
        if not 0 < int(text) <= len(steps := self._explorer.actions()):
            raise InputError(f"there is no step {text}; `actions` lists {len(steps)}")
        return steps[int(text) - 1]

    def _cost(self) -> str:
        cost, label = self._explorer.cost, "metric" if self._explorer.problem.metric else "cost so far"
        return f"{label}: {'undefined' if cost is None else write_number(cost)}"


def _is_count(text: str) -> bool:
    return bool(re.fullmatch(r"\d{1,9}", text))


def _mentions(atom: Atom, words: str) -> bool:
    wanted, own = (set(re.findall(r"[^\s()]+", text)) for text in (words.lower(), str(atom)))
    return wanted <= own


def _listing(lines: Sequence[str], if_none: str) -> str:
    more = [f"and {len(lines) - _MAX_LINES:,} more; add a word to narrow it"] * (len(lines) > _MAX_LINES)
    return "\n".join([*lines[:_MAX_LINES], *more]) or if_none
