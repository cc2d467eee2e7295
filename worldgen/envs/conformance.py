"""The conformance check: plays an environment through its adapter, and names what either gets wrong."""

import random
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeAlias

from worldgen.envs.adapter import Adapter, Scene, idle_command, observed_effects, observed_updates
from worldgen.envs.environment import BaseEnvironment, Task, playing
from worldgen.envs.scene_faults import Fault, scene_faults
from worldgen.findings import Finding
from worldgen_planner import Atom, Problem, State, Step
from worldgen_planner.arithmetic import entry
from worldgen_planner.model import EQUALS, TRUE, objects_by_type

# Given a scene, returns the steps that a world allows in it, and a function that gives a step's changes.
Predictor: TypeAlias = Callable[[Scene], tuple[Sequence[Step], Callable[[Step], State]]]

CHECKS = ("interface", "vocabulary", "commands", "effects", "repeatability")

_WARNINGS = ("unforeseen-effect", "game-not-repeatable")  # a wrong world or a random game can cause these
_RANDOM_STEPS = 30
_STEPS_READ_BACK = 20  # in each scene


class _Move(NamedTuple):
    command: str | None  # None for the reset
    observation: str
    scene: Scene


class Conformance:
    """`predict` stands for a world. Without one, steps are drawn blindly, and less can be checked."""

    def __init__(self, environment: BaseEnvironment, predict: Predictor | None) -> None:
        self._environment, self._predict = environment, predict
        self._adapter = environment.adapter()
        self._rng = random.Random(0)

    def check_at_random(self, task: Task) -> Iterator[Finding]:
        return self.check(task, [None] * min(_RANDOM_STEPS, self._environment.max_steps))

    def check(self, task: Task, commands: Sequence[str | None]) -> Iterator[Finding]:
        """Plays the commands, drawing one for each None. Raises what the environment raises."""
        moves: list[_Move] = []
        for code, message in self._walk(task, commands, moves):
            yield _finding(code, message, task, moves)
        for count, (code, message) in self._repeat(task, moves):
            yield _finding(code, message, task, moves[:count])

    def _walk(self, task: Task, commands: Sequence[str | None], moves: list[_Move]) -> Iterator[Fault]:
        """Appends to `moves` as it plays."""
        adapter = self._adapter
        with playing(self._environment, task) as game:
            feedback = game.reset()
            moves.append(_Move(None, feedback.observation, adapter.observe(feedback.observation, None)))
            yield from scene_faults(moves[-1].scene, adapter.vocabulary)
            for given in commands:
                if feedback.done or feedback.won:
                    break
                before = moves[-1].scene
                allowed, changes_of = self._predict(before) if self._predict else ((), None)
                for step in self._rng.sample(allowed, min(len(allowed), _STEPS_READ_BACK)):
                    yield from _command_faults(adapter, step)
                drawn = None if given else self._draw(before, allowed)
                command = given or (adapter.command_for(drawn) if drawn else idle_command(adapter))
                said = adapter.step_for(command)
                # A command may leave out arguments, so a blind step need only give the same words again.
                comes_back = said and self._knows(said, before) and adapter.command_for(said) == command

                feedback = game.step(command)
                after = adapter.observe(feedback.observation, command)
                moves.append(_Move(command, feedback.observation, after))
                yield from scene_faults(after, adapter.vocabulary)
                is_out_of_place = adapter.vocabulary.body and drawn not in allowed  # skills would walk first
                if drawn and after.outcome == "done" and not (comes_back or is_out_of_place):
                    yield _came_back(drawn, command, said)
                foreseen = changes_of(said) if changes_of and said and said in allowed else None
                yield from _effect_faults(adapter, before, moves[-1], foreseen)

    def _repeat(self, task: Task, moves: list[_Move]) -> Iterator[tuple[int, Fault]]:
        """Plays the moves again, and yields each fault with the number of moves that lead to it."""
        for adapter in (self._adapter, self._environment.adapter()):  # one that has been used, and a new one
            for count, (command, observation, scene) in enumerate(moves, 1):
                if differing := _difference(scene, adapter.observe(observation, command)):
                    advice = "observe() may go only by this episode's text"
                    yield count, ("scene-not-repeatable", f"the same text gave other {differing}; {advice}")
                    break
        with playing(self._environment, task) as game:
            for count, (command, observation, _) in enumerate(moves, 1):
                if (game.reset() if command is None else game.step(command)).observation != observation:
                    advice = "seed the game by its task, or runs cannot be repeated"
                    yield count, ("game-not-repeatable", f"the same commands gave other text; {advice}")
                    break

    def _draw(self, scene: Scene, allowed: Sequence[Step]) -> Step | None:
        """Mostly returns a step that should work, at times any step, and at times None, to idle."""
        names, luck = self._adapter.vocabulary.declarations, self._rng.random()
        if luck < 0.1 or not names.actions:
            return None
        if luck > 0.3 and allowed:
            return self._rng.choice(allowed)
        members = objects_by_type(names, Problem("scene", names.name, scene.objects, frozenset(), TRUE))
        action = self._rng.choice(list(names.actions.values()))
        ranges = [members[self._rng.choice(types)] for _, types in action.parameters]
        return Atom(action.name, tuple(map(self._rng.choice, ranges))) if all(ranges) else None

    def _knows(self, step: Step, scene: Scene) -> bool:
        names = self._adapter.vocabulary.declarations
        return step.name in names.actions and all(
            arg in scene.objects or arg in names.constants for arg in step.args
        )


def _effect_faults(adapter: Adapter, before: Scene, move: _Move, foreseen: State | None) -> Iterator[Fault]:
    effects = observed_effects(before, move.scene, adapter.vocabulary)
    updates = observed_updates(before, move.scene)
    effects |= {
        entry(term, new)
        for term, new in updates.items()
        if term.name in adapter.vocabulary.declarations.functions
    }
    advice = "if that was only shown, list it in the scene's `revealed`"
    if effects and move.scene.outcome == "refused":
        yield "refusal-with-effect", f"a refused command changed {_named(min(effects))}; {advice}"
    elif effects and move.command == idle_command(adapter):
        yield "idle-with-effect", f"the idle command changed {_named(min(effects))}; {advice}"
    elif foreseen is not None and (extra := effects - foreseen):
        change = (
            f"{min(extra).args[0]} becomes {min(extra).args[1]}"
            if min(extra).name == EQUALS
            else f"{min(extra)} changes"
        )
        yield (
            "unforeseen-effect",
            f"the world does not foresee that {change}; if the world is wrong, `align` repairs it; {advice}",
        )


def _named(change: Atom) -> str:
    """Writes a fact, or the number that an entry gives a value to."""
    return change.args[0] if change.name == EQUALS else str(change)


def _command_faults(adapter: Adapter, step: Step) -> Iterator[Fault]:
    command = adapter.command_for(step)
    if (said := adapter.step_for(command)) != step:
        yield _came_back(step, command, said)
    if command not in adapter.commands_in(command):
        yield "command-not-found", f"commands_in() does not find {command!r}, so a model could never give it"


def _came_back(step: Step, command: str, said: Step | None) -> Fault:
    return "command-round-trip", f"{step} is written as {command!r}, which step_for() reads as {said}"


def _difference(one: Scene, other: Scene) -> str:
    """Returns the name of the first field in which the scenes differ, or nothing."""
    return next((name for name, value in vars(one).items() if value != getattr(other, name)), "")


def _finding(code: str, message: str, task: Task, moves: Sequence[_Move]) -> Finding:
    commands = "; ".join(move.command for move in moves if move.command) or "none yet"
    example = {"task": task.name, "commands": commands, "last observation": moves[-1].observation[-300:]}
    return Finding("warning" if code in _WARNINGS else "error", code, message, counterexample=example)
