"""Reads the objects and actions that a spec lists, in the form of ByteSized32's specs."""

import re
from collections.abc import Collection

_PARTICLES = {"on", "off", "up", "down", "in", "out"}


def named_objects(spec: str) -> list[str]:
    return _items(spec, "Task-critical Objects")


def named_verbs(spec: str) -> list[str]:
    """`take/put object` names take and put, and `turn on/off device` names turn on and turn off."""
    verbs = []
    for item in _items(spec, "Actions") + _items(spec, "Distractor Actions"):
        first, second, *_ = *item.lower().split(), ""
        particles = second.split("/") if "/" in second and set(second.split("/")) <= _PARTICLES else [""]
        verbs += [f"{verb} {particle}".strip() for verb in first.split("/") for particle in particles]
    return list(dict.fromkeys(filter(None, verbs)))


def missing_objects(spec: str, names: Collection[str]) -> list[str]:
    """`names` are those of classes and objects, and commands. MeasuringCup matches `take measuring cup`."""
    phrases = {_words(name) for name in names}
    return [item for item in named_objects(spec) if not any(_words(item) in phrase for phrase in phrases)]


def missing_verbs(spec: str, actions: Collection[str]) -> list[str]:
    commands = {_words(action) for action in actions}
    return [verb for verb in named_verbs(spec) if not any(at.startswith(_words(verb)) for at in commands)]


def _items(spec: str, heading: str) -> list[str]:
    line = re.search(rf"^[\W_]*{heading}[*_ ]*:[*_]*(.*)", spec, re.I | re.M)
    items = [item.strip(" \t.") for item in re.split("[,;]", re.sub(r"\(.*?\)", "", line[1]))] if line else []
    return [item for item in items if item and item.lower() != "none"]


def _words(text: str) -> str:
    """Lower-case words, each between spaces."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).lower())
    return f" {' '.join(words)} "
