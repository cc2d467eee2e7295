"""Reads Crafter's text into scenes, and offers skills. It holds no recipe and no rule."""

import re
from collections.abc import Iterator

from worldgen.envs.adapter import Aim, Attempt, CommandOutcome, Scene
from worldgen.envs.crafter.attempts import Transition, action_of, shooter_in, values_in
from worldgen.envs.crafter.memory import Memory
from worldgen.envs.crafter.skills import CrafterSkills
from worldgen.envs.crafter.view import CAPACITY, VITALS, Cell, View, read_view
from worldgen.envs.crafter.words import (
    ACHIEVEMENTS,
    BODY,
    COMMANDS,
    MOVE_TOWARD,
    PHRASES,
    RESOURCES,
    RESTED,
    VOCABULARY,
    facing,
    have,
    near,
)
from worldgen.envs.rulebook import Rulebook
from worldgen_planner import Atom, State, Step

_COMMAND = re.compile(rf"\b(?:{'|'.join(command.replace('_', '[_ ]') for command in COMMANDS)})\b")
_WORDS = ("do", "sleep")  # also plain English, so they count only at the end of a line or of a phrase


class CrafterAdapter:
    vocabulary = VOCABULARY
    idle_command = "noop"
    instructions = (
        "Stay alive in an open world, and unlock as many achievements as you can, each worth a reward of 1: "
        f"collect each of {', '.join(RESOURCES)}; drink; place each thing; make each tool; kill a cow, a "
        "zombie and a skeleton; eat a ripe plant; and wake up rested. You see the ground of 9 by 7 cells, "
        "and stand on the fifth of the fourth row. A creature at (2, -1) is two cells to the right and one "
        "up. A move turns you, and then takes you a cell on if the way is free. `do` collects, drinks, hits "
        "or eats what you face, and may have to be repeated. The rules may not be the usual ones. "
        f"Commands: {', '.join(COMMANDS)}."
    )

    def observe(self, observation: str, command: str | None) -> Scene:
        view = read_view(observation)
        if command is None:
            self._memory = Memory(view)
            self._done: State = frozenset()  # the facts that stay true, such as achievements
            self._shooter, self._bedtime = "", view
            return self._scene(self._facts(), (), "done")
        memory, facts = self._memory, self._facts()
        before, position, creatures = memory.view, memory.position, memory.creatures
        memory.update(view, command)
        self._shooter = shooter_in(creatures, memory.in_sight) or self._shooter
        transition = Transition(before, command, view, memory.position - position, facts, self._shooter)
        attempts = (*transition.attempts(), *self._waits(before, creatures))
        for attempt in attempts:
            self._done |= {fact for fact in attempt.facts_after if fact.name not in BODY.positional}
        return self._scene(facts, attempts, "done" if _has_effect(transition, attempts) else "refused")

    def skills(self, rulebook: Rulebook) -> CrafterSkills:
        return CrafterSkills(self._memory, rulebook)

    def in_words(self, text: str) -> str:
        for pattern, phrase in PHRASES.items():
            text = re.sub(pattern, phrase, text)
        return text

    def command_for(self, step: Step) -> str:
        """Writes the last command of the step. The skills give those that lead up to it."""
        verb = step.name.partition("_")[0]
        if verb == "enter":
            return MOVE_TOWARD.get(self._memory.view.facing or 0, "noop")
        if verb in ("collect", "kill", "eat"):
            return "do"
        return step.name if step.name in COMMANDS else "noop"

    def step_for(self, command: str) -> Step | None:
        view = self._memory.view
        if command == "noop" and view.facing and view.creatures.get(view.facing) == "plant":
            return Atom("await_plant")
        return Atom(action) if (action := action_of(command, view)) else None

    def commands_in(self, text: str) -> list[str]:
        text = text.lower()
        return [
            found[0].replace(" ", "_")
            for found in _COMMAND.finditer(text)
            if found[0] not in _WORDS or not re.match(r" +\w", text[found.end() :])
        ]

    def look_at(self, place: str) -> str:
        return self.idle_command

    def _facts(self) -> State:
        memory = self._memory
        if memory.ahead is None:
            return self._done
        facts = {near(station) for station in memory.stations_by(memory.position)}
        if (kind := memory.kind_at(memory.ahead)) in VOCABULARY.declarations.constants:
            facts.add(facing(kind))
        return self._done | facts

    def _waits(self, before: View, creatures: dict[Cell, str]) -> Iterator[Attempt]:
        """Yields the actions that time has completed: a sleep, or a plant's growth."""
        view, done = self._memory.view, self._done
        if before.facing and not view.facing:
            self._bedtime = before
        elif view.facing and not before.facing and before.amounts["energy"] == CAPACITY:
            energy = values_in(before, ["energy"])
            yield Attempt("sleep", True, done, values_in(self._bedtime), done | {RESTED}, energy)
        for cell, kind in self._memory.in_sight.items():
            if kind == "ripe_plant" and creatures.get(cell) == "plant":
                unripe, ripe = done | {facing("plant")}, done | {facing(kind)}
                yield Attempt("await_plant", True, unripe, values_in(view), ripe, {})

    def _scene(self, old: State, attempts: tuple[Attempt, ...], outcome: CommandOutcome) -> Scene:
        memory, facts = self._memory, self._facts()
        did: set[Atom] = set()
        for attempt in attempts:
            if attempt.action not in ("sleep", "await_plant"):
                did |= attempt.facts ^ attempt.facts_after
        return Scene(
            objects={},
            facts=facts,
            aims=tuple(Aim(goal) for goal in ACHIEVEMENTS if goal not in facts),
            outcome=outcome,
            values=values_in(memory.view),
            # Vital signs also change by themselves, so no one step shows what a command does to them.
            revealed=((old ^ facts) - did).union(map(have, VITALS)),
            attempts=attempts,
            tiles={_pair(cell): material for cell, material in memory.drawn.items()},
            position=_pair(memory.position),
        )


def _has_effect(transition: Transition, attempts: tuple[Attempt, ...]) -> bool:
    """A blow or a try at collecting counts even if nothing came of it, since that may be bad luck."""
    before, command, after = transition.before, transition.command, transition.after
    if command == "noop" or transition.shift or before.facing != after.facing:
        return True
    if command == "do" or before.facing is None:
        return action_of(command, before) is not None
    return any(attempt.worked and attempt.action == command for attempt in attempts)


def _pair(cell: Cell) -> tuple[int, int]:
    return int(cell.real), int(cell.imag)
