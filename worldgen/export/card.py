"""The data card: what an export holds, where it came from and what was left out."""

import hashlib
import re
from importlib.metadata import version
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from worldgen.agent.score import score
from worldgen.export.drafts import rating
from worldgen.files import read_bytes
from worldgen.runs import Run

_SETTINGS_SHOWN = ("kind", "environment", "split", "policy", "world")


class DataCard(BaseModel):
    """What an export holds, and what it left out."""

    rows: int
    files: dict[Path, int]  # with their numbers of rows
    left_out: dict[str, int]  # how many of what, with the reason
    sources: dict[Path, str]  # each run, with what was run
    models: list[str]  # that wrote some of the text
    settings: dict[str, Any]  # the view, the format and the filters
    path: Path | None  # of this card; None if there were no rows, and so no files
    ratings: dict[str, int] = {}  # how many of the generations are verified, unverified, unrated and so on
    longest_row: int = 0  # in characters
    tokens_needed: int = 0  # a limit on length at which no trainer cuts a row

    @property
    def advice(self) -> list[str]:
        """Says how to train on all of each label, and on nothing else."""
        format, is_pairs = self.settings["format"], self.settings["view"] == "preference"
        setting = f"in TRL, set max_length={self.tokens_needed}"
        if format == "sharegpt":
            setting = f"in LLaMA-Factory, set cutoff_len: {self.tokens_needed}"
        advice = [f"the longest row has {self.longest_row:,} characters; so that none is cut, {setting}"]
        if format == "messages" and not is_pairs and self.settings["view"] not in ("repair", "dynamics"):
            advice.append("so that no loss falls on the game's answers, in TRL, set assistant_only_loss=True")
        return advice

    def markdown(self) -> str:
        sections = {
            "Files": [f"{_code(path.name)}: {count:,} rows" for path, count in self.files.items()],
            "Training": self.advice,
            "View, format and filters": [f"{name}: {value}" for name, value in self.settings.items()],
            "Models that wrote the text": [*map(_code, self.models)]
            or ["none: all of it comes from the games, the planner and templates"],
            "Left out": [f"{what}: {count:,}" for what, count in self.left_out.items()] or ["nothing"],
            "Sources": [f"{_code(path)}: {about}" for path, about in self.sources.items()],
        }
        if self.ratings:
            sections["Generations, by verdict"] = [
                f"{name}: {count:,}" for name, count in self.ratings.items()
            ]
        lines = ["# Data card", "", f"{self.rows:,} rows, exported by worldgen {version('worldgen')}."]
        for title, items in sections.items():
            lines += ["", f"## {title}", "", *(f"- {item}" for item in items)]
        return "\n".join(lines) + "\n"


def card_path(out: Path) -> Path:
    return out.with_name(f"{out.stem}.card.md")


def describe(run: Run) -> str:
    started = run.started
    shown = [
        f"{name} {_code(started.settings[name])}" for name in _SETTINGS_SHOWN if name in started.settings
    ]
    shown += [rating(run)] if started.kind == "generate" else []
    about = ", ".join([started.kind, *shown, *["for evaluation"] * started.evaluation])
    if started.kind != "play" or started.settings.get("policy") == "planner":
        return about
    result = score(run)
    outcome = (
        f"won {result.won:,} of {result.episodes:,}"
        if result.can_win
        else f"mean return {result.mean_return:g}"
    )
    return "; ".join([about, outcome, result.credit, *result.warnings])


def _code(name: object) -> str:
    """A name from a user or a server stays text in Markdown."""
    return "`" + " ".join(str(name).replace("`", "'").split()) + "`"


def sealed(text: str) -> str:
    """Ends the card with a hash of itself, by which a later export knows that it is nobody's own work."""
    return f"{text}\n<!-- {hashlib.sha256(text.encode(errors='replace')).hexdigest()[:16]} -->\n"


def is_left_over(card: Path) -> bool:
    """Returns whether it is a card of ours that nobody has edited, and whose files are gone."""
    text = read_bytes(card).decode(errors="replace")
    files = re.findall(r"^- `([^`/]+)`: [\d,]+ rows$", text, re.MULTILINE)
    is_sealed = text == sealed(text.rpartition("\n<!--")[0])
    return is_sealed and not any((card.parent / name).exists() for name in files)
