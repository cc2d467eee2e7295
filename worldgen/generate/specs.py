"""Many specs: read from a folder or a JSON Lines file, or written by a model from a few seeds."""

import json
import random
import re
from collections.abc import Iterator, Mapping
from itertools import chain, count
from pathlib import Path

from worldgen.errors import InputError, LimitError
from worldgen.files import read_text
from worldgen.generate.job import PROMPTS, dialogue
from worldgen.llm import Client
from worldgen.runs import Run
from worldgen.runs.events import ModelCall

_SUFFIXES = (".md", ".txt")
_NAME_LENGTH = 60
_SEEDS_SHOWN = 2
_TITLES_SHOWN = 60
_SHORTEST_SPEC = 30  # words
_MOST_ALIKE = 0.5  # the share of three-word phrases that a new spec may have in common with another
_FAILURES_IN_A_ROW = 5
_MECHANICS = (
    "a resource that is used up",
    "a tool that has to be shared",
    "steps that work only in one order",
    "things inside other things",
    "a network of one-way links",
    "a step that cannot be undone",
    "several agents with different skills",
    "places with room for one thing only",
    "permissions that are given and taken back",
    "parts that are joined into wholes",
)


def read_specs(path: Path) -> tuple[dict[str, str], dict[str, str]]:
    """The specs, and why others cannot be read, under names that are safe for a folder. There is a spec."""
    found: dict[str, str | InputError] = {}
    for wanted, spec in _in_lines(path) if path.suffix.lower() == ".jsonl" else _in_files(path):
        found[_unused_name(wanted, found)] = spec
    texts = {name: spec for name, spec in found.items() if isinstance(spec, str)}
    unreadable = {name: str(error) for name, error in found.items() if name not in texts}
    if not texts:
        expected = ": no .md or .txt file, and no NAME/spec.md" if path.is_dir() else ""
        raise InputError(next(iter(unreadable.values()), f"{path} holds no spec{expected}"))
    return texts, unreadable


def new_specs(seeds: Mapping[str, str], seed: int, client: Client, run: Run) -> Iterator[tuple[str, str]]:
    """Named specs without end, each unlike all before it. Those that the run has paid for come first."""
    rng, specs, failures = random.Random(seed), dict(seeds), 0
    phrases = [_phrases(text) for text in seeds.values()]
    logged = iter(list(run.events(ModelCall)))
    while failures < _FAILURES_IN_A_ROW:
        prompt = PROMPTS.render(
            "new_spec",
            seeds=rng.sample(list(seeds.values()), min(_SEEDS_SHOWN, len(seeds))),
            mechanics=rng.sample(_MECHANICS, 2),
            titles=[_title(text) for text in list(specs.values())[-_TITLES_SHOWN:]],
        )
        paid_for = next(logged, None)
        call = paid_for or client.ask("author", dialogue(PROMPTS.render("author"), prompt))
        if not paid_for:
            run.append(call)
        text = _unwrapped(call.reply)
        own = _phrases(text)
        if call.cut_off or len(text.split()) < _SHORTEST_SPEC or any(_alike(own, other) for other in phrases):
            failures += not paid_for
        else:
            failures = 0
            phrases.append(own)
            specs[name := _unused_name(_title(text), specs)] = text
            yield name, text
    raise LimitError(f"the model's last {failures} specs were cut off, too short or too like the others")


def _in_files(path: Path) -> Iterator[tuple[str, str | InputError]]:
    files = [*path.iterdir(), *path.glob("*/spec.md")] if path.is_dir() else [path]
    for file in sorted(files):
        if file == path or (file.suffix.lower() in _SUFFIXES and not file.name.startswith(".")):
            name = file.absolute().parent.name if file.stem == "spec" else file.stem
            try:
                yield name, read_text(file)
            except InputError as error:
                yield name, error


def _in_lines(path: Path) -> Iterator[tuple[str, str | InputError]]:
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            record = None
        record = {"spec": record} if isinstance(record, str) else record
        if isinstance(record, dict) and isinstance(record.get("spec"), str):
            yield str(record.get("name") or f"line-{number}"), record["spec"]
        else:
            yield f"line-{number}", InputError(f'{path}:{number}: expected {{"name": "...", "spec": "..."}}')


def _unused_name(wanted: str, taken: Mapping[str, object]) -> str:
    name = "-".join(re.findall(r"\w+", wanted.lower()))[:_NAME_LENGTH] or "spec"
    return next(free for free in chain([name], (f"{name}-{n}" for n in count(2))) if free not in taken)


def _unwrapped(reply: str) -> str:
    """A spec may hold code blocks of its own, so only a fence round the whole reply is taken off."""
    wrapped = re.fullmatch(r"(`{3,})\w*\n(.*)\n\1", reply.strip(), re.S)
    return (wrapped[2] if wrapped else reply).strip() + "\n"


def _title(spec: str) -> str:
    return spec.strip().partition("\n")[0].strip("# ")[:_NAME_LENGTH]


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = text.lower().split()
    return set(zip(words, words[1:], words[2:], strict=False))


def _alike(one: set[tuple[str, ...]], other: set[tuple[str, ...]]) -> bool:
    return len(one & other) > _MOST_ALIKE * min(len(one), len(other))
