"""Wraps a user's environment, so that a fault in it is reported as theirs, with its file and line."""

import math
import sys
import sysconfig
import traceback
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, TypeVar

from worldgen.envs.adapter import Adapter, Scene, Vocabulary, idle_command, snapshot
from worldgen.envs.environment import BaseEnvironment, Feedback, Game, Task
from worldgen.envs.scene_faults import scene_faults, vocabulary_faults
from worldgen.errors import InputError, WorldgenError
from worldgen.files import Location
from worldgen.findings import Finding
from worldgen_planner import Atom, Step
from worldgen_planner import __file__ as planner_file

_Result = TypeVar("_Result")
_OPTIONAL = ("world", "default_split", "quiet_episodes")
_ADAPTER_MEMBERS = ("vocabulary", "instructions", "observe", "command_for", "step_for", "commands_in")
_LIBRARIES = (str(Path(__file__).parents[1]), str(Path(planner_file).parent), sysconfig.get_path("stdlib"))


class PluginError(InputError):
    """A user's environment raised an exception, or broke the protocol."""

    def __init__(self, message: str, code: str = "wrong-interface") -> None:
        super().__init__(message)
        self.finding = Finding("error", code, message)


@contextmanager
def users_code(name: str, doing: str) -> Iterator[None]:
    """Turns an exception into a PluginError that points to the innermost line of the user's own."""
    try:
        yield
    except WorldgenError:
        raise
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if not frame.filename.startswith((*_LIBRARIES, "<"))]
        where = f" at {own[-1].filename}:{own[-1].lineno}" if own else ""
        cause = f"{type(error).__name__}: {error}"
        raise PluginError(f"{name} failed in {doing}{where}: {cause}", "code-exception") from error


class _Wrapper:
    def __init__(self, inner: Any, name: str, role: str, members: Sequence[str]) -> None:
        self._inner, self.name = inner, name
        with users_code(name, f"an attribute of {role}"):
            missing = [member for member in members if not hasattr(inner, member)]
        if missing:
            raise PluginError(f"{name}: {role}, a {type(inner).__name__}, lacks {', '.join(missing)}")

    def _call(self, method: str, expected: type[_Result], *arguments: object) -> _Result:
        with users_code(self.name, f"{method}()"):
            result = getattr(self._inner, method)(*arguments)
        return self._require(result, expected, f"the result of {method}()")

    def _require(self, value: object, expected: type[_Result], what: str) -> _Result:
        if not isinstance(value, expected):
            raise PluginError(f"{self.name}: {what} must be a {expected.__name__}, and is {value!r:.80}")
        return value


class PluginEnvironment(_Wrapper, BaseEnvironment):
    def __init__(self, inner: Any, name: str) -> None:
        super().__init__(inner, name, "the environment", ("max_steps", "tasks", "open", "adapter"))
        self.max_steps = inner.max_steps
        if not isinstance(self.max_steps, int) or self.max_steps < 1:
            raise PluginError(f"{name}: max_steps must be a whole number above 0, not {self.max_steps!r}")
        for member in _OPTIONAL:
            setattr(self, member, getattr(inner, member, getattr(self, member)))

    def tasks(self, split: str) -> list[Task]:
        with users_code(self.name, f"tasks({split!r})"):
            tasks = [self._require(task, Task, "each task") for task in self._inner.tasks(split)]
        if not tasks:
            raise PluginError(f"{self.name} has no task in the split {split!r}; name another with --split")
        for name, count in Counter(self._require(task.name, str, "a name") for task in tasks).items():
            if count > 1:
                raise PluginError(f"{self.name}: {count} tasks are called {name!r}, and a run needs one")
        return tasks

    def open(self, task: Task) -> Game:
        return _PluginGame(self._call("open", object, task), self.name, "the game", ("reset", "step"))

    def adapter(self) -> Adapter:
        return _PluginAdapter(self._call("adapter", object), self.name)

    def files(self) -> list[Location]:
        file = getattr(sys.modules.get(type(self._inner).__module__), "__file__", None)
        return [file] if file else []


class _PluginGame(_Wrapper):
    def reset(self) -> Feedback:
        return self._checked(self._call("reset", Feedback))

    def step(self, command: str) -> Feedback:
        return self._checked(self._call("step", Feedback, command))

    def close(self) -> None:
        if hasattr(self._inner, "close"):
            self._call("close", object)

    def _checked(self, feedback: Feedback) -> Feedback:
        """Also turns NumPy's numbers into Python's, which the log can hold."""
        if not (isinstance(feedback.reward, Real) and math.isfinite(feedback.reward)):
            raise PluginError(f"{self.name}: a reward must be a finite number, not {feedback.reward!r}")
        observation = self._require(feedback.observation, str, "an observation")
        return Feedback(observation, float(feedback.reward), bool(feedback.done), bool(feedback.won))


class _PluginAdapter(_Wrapper):
    def __init__(self, inner: Any, name: str) -> None:
        super().__init__(inner, name, "the adapter", _ADAPTER_MEMBERS)
        self.vocabulary = self._require(inner.vocabulary, Vocabulary, "the vocabulary")
        self.instructions = self._require(inner.instructions, str, "the instructions")
        self.idle_command = idle_command(inner)
        if hasattr(inner, "task_in"):
            self.task_in = partial(self._call, "task_in", str)
        for code, message in vocabulary_faults(self.vocabulary):
            raise PluginError(f"{name}: {message}", code)

    def observe(self, observation: str, command: str | None) -> Scene:
        scene = self._call("observe", Scene, observation, command)
        with users_code(self.name, "the scene that observe() returned"):
            scene = snapshot(scene)
            for code, message in scene_faults(scene, self.vocabulary):
                raise PluginError(f"{self.name}: {message}", code)
        return scene

    def command_for(self, step: Step) -> str:
        return self._call("command_for", str, step)

    def step_for(self, command: str) -> Step | None:
        if (step := self._call("step_for", object, command)) is None:
            return None
        step = self._require(step, Atom, "the result of step_for()")
        action = self.vocabulary.declarations.actions.get(step.name)
        if action and len(action.parameters) != len(step.args):
            wanted = f"{step.name} has {len(action.parameters)} parameters"
            raise PluginError(f"{self.name}: step_for({command!r}) gave {step}, and {wanted}")
        return Atom(step.name, tuple(step.args))

    def commands_in(self, text: str) -> list[str]:
        return self._call("commands_in", list, text)

    def look_at(self, place: str) -> str:
        return self._call("look_at", str, place) if hasattr(self._inner, "look_at") else self.idle_command
