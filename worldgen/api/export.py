"""Turning runs into training data."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, get_args

from worldgen.agent.dialogue import EVERY_TYPE, read_prompt
from worldgen.api.older_runs import upgraded
from worldgen.api.stored_runs import find_runs
from worldgen.batch import Progress
from worldgen.errors import InputError
from worldgen.export.card import DataCard, card_path, describe, is_left_over, sealed
from worldgen.export.dataset import validation_path, write_dataset
from worldgen.export.drafts import rating
from worldgen.export.episodes import Labels
from worldgen.export.example import Exported
from worldgen.export.formats import FormatName, dataset_info
from worldgen.export.views import Selection, ViewName, examples
from worldgen.files import Location, claimed, read_text, write_whole
from worldgen.runs import Run
from worldgen.runs.events import Episode
from worldgen.runs.log import LOG_NAME

_logger = logging.getLogger(__name__)


def export_runs(
    runs: Location | Iterable[Location],
    out: Location,
    *,
    view: ViewName | None = None,
    format: FormatName = "messages",
    reasoning: bool = False,
    progress_labels: bool = False,
    validation: float = 0,
    max_length: int | None = None,
    include_evaluation: bool = False,
    include_unverified: bool = False,
    prompt: Location | None = None,
    balance: bool = False,
    overwrite: bool = False,
    progress: Callable[[Progress], None] = lambda progress: None,
) -> DataCard:
    """Writes the JSON Lines file `out`, and a data card beside it. With no rows, it writes nothing.

    Each of `runs` is a run, a world that holds one, or a folder of those. With no `view`, generations give
    `repair` and episodes give `policy`. `reasoning` and `progress_labels` put the lookahead's plan and its
    steps to go before each command. The share `validation` of the tasks goes into NAME.validation.jsonl.
    `max_length` is in characters. An unverified world is a label only with `include_unverified`.
    `prompt` is the file that the tuned model will play with, in place of each run's own. `balance` keeps as
    many episodes of each type of task as the rarest has. Raises InputError for bad input, or if `out` exists.
    """
    _require_one_of("view", view or "policy", ViewName)
    _require_one_of("format", format, FormatName)
    if not 0 <= validation < 1:
        raise InputError(f"the share for validation must be at least 0 and less than 1, not {validation}")
    if (reasoning or progress_labels) and view not in (None, "policy", "corrections"):
        raise InputError(
            f"reasoning and progress labels are for the policy and corrections views, not {view}"
        )
    if prompt and view in ("repair", "dynamics"):
        raise InputError(f"a prompt is for the policy, corrections and preference views, not {view}")
    opened = [upgraded(run) for run in find_runs(runs)]
    out = Path(out)
    _outputs(out, overwrite)
    if format == "sharegpt" and out.suffix not in (".json", ".jsonl"):
        raise InputError(f"LLaMA-Factory reads a file by its extension; name it {out.with_suffix('.jsonl')}")
    index_path = out.with_name("dataset_info.json")
    if format == "sharegpt" or overwrite:
        index = _read_index(index_path)  # a faulty one is refused before anything is written
        for path in (out, validation_path(out)) if validation else (out,):
            if not overwrite and path.stem in index and not _is_about(index[path.stem], {path}):
                raise InputError(
                    f"{index_path} has another data set called {path.stem}; "
                    "choose another name, or pass --overwrite"
                )

    texts = _prompt_for(opened, prompt) if prompt else None
    labels = Labels(reasoning, progress_labels)
    selection = Selection(view, labels, include_evaluation, include_unverified, texts, balance)
    tracker = Progress(None, 0)

    def outcomes() -> Iterator[Exported]:
        for outcome in examples(opened, selection):
            yield outcome
            progress(tracker.advance("examples"))

    settings = {
        "view": " and ".join(sorted({selection.view_of(run) for run in opened}, reverse=True)),
        "format": format,
        "reasoning": reasoning,
        "progress_labels": progress_labels,
        "validation": validation,
        "max_length": max_length,
        "include_evaluation": include_evaluation,
        "include_unverified": include_unverified,
        "prompt": prompt and str(prompt),
        "balance": balance,
    }
    with claimed(out), claimed(card_path(out)):
        outputs = _outputs(out, overwrite)
        written = write_dataset(outcomes(), out, format, validation, max_length)
        card = DataCard(
            **written._asdict(),
            rows=sum(written.files.values()),
            sources={run.folder: describe(run) for run in opened},
            settings=settings,
            ratings=Counter(rating(run) for run in opened if run.started.kind == "generate"),
            path=card_path(out) if written.files else None,
        )
        if card.path:
            write_whole(card.path, sealed(card.markdown()))
            for stale in outputs - {*card.files, card.path}:  # an earlier split would overlap this one
                stale.unlink(missing_ok=True)
            entries = {path.stem: dataset_info(path.name, view == "preference") for path in card.files}
            if format == "sharegpt" or overwrite:
                _update_index(index_path, outputs, entries if format == "sharegpt" else {})
    return card


def _require_one_of(what: str, name: str, literal: object) -> None:
    if name not in (names := get_args(literal)):
        raise InputError(f"there is no {what} called {name!r}; choose one of {', '.join(names)}")


def _prompt_for(runs: list[Run], path: Location) -> dict[str, str]:
    """A run may hold only some types of task, so a strange one is no error."""
    texts = read_prompt(path)
    if named := texts.keys() - {EVERY_TYPE}:
        unused = named - {episode.task_type for run in runs for episode in run.events(Episode)}
        if unused:
            _logger.warning("%s: no episode has the type %s", path, " or ".join(map(repr, sorted(unused))))
    return texts


def _outputs(out: Path, overwrite: bool) -> set[Path]:
    if out.is_dir():
        raise InputError(f"{out} is a folder; name a file, such as {out / 'sft.jsonl'}")
    if out.name == LOG_NAME or (out.exists() and not out.is_file()):
        raise InputError(f"{out} cannot be the output; name a file such as sft.jsonl")
    outputs = {out, validation_path(out), card_path(out)}
    # Removing the data is the usual way to make room, and it leaves the card.
    taken = [path for path in (out, validation_path(out), card_path(out)) if path.exists()]
    if not overwrite and taken and (taken != [card_path(out)] or not is_left_over(taken[0])):
        raise InputError(f"{taken[0]} already exists; choose another name, or pass --overwrite")
    return outputs


def _update_index(path: Path, outputs: set[Path], entries: dict[str, Any]) -> None:
    """The entries of other data sets are kept, though another export may be adding its own."""
    with claimed(path, wait=True):
        index = _read_index(path)
        updated = {name: entry for name, entry in index.items() if not _is_about(entry, outputs)} | entries
        if updated != index:
            write_whole(path, json.dumps(updated, indent=2, ensure_ascii=False) + "\n")


def _is_about(entry: object, files: set[Path]) -> bool:
    return isinstance(entry, dict) and any(entry.get("file_name") == file.name for file in files)


def _read_index(path: Path) -> dict[str, Any]:
    try:
        index = json.loads(read_text(path)) if path.exists() else {}
    except ValueError as error:
        raise InputError(f"{path} is not JSON, so no entry can be added to it: {error}") from None
    if not isinstance(index, dict):
        raise InputError(f"{path} is not a JSON object, so no entry can be added to it")
    return index
