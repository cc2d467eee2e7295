"""Runs the items side by side, keeps each result as it comes, and sums them up."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from multiprocessing.pool import ThreadPool
from pathlib import Path
from statistics import fmean

from worldgen.bench.text2world.attempts import Attempt, ItemResult, attempt_item, digest_of
from worldgen.bench.text2world.items import Item
from worldgen.bench.text2world.metrics import Scores
from worldgen.errors import InputError, WorldgenError
from worldgen.files import new_folder, read_text, write_whole
from worldgen.llm import ModelSettings

_MARKER = "text2world.json"
_FAILURES_IN_A_ROW = 3  # then it is the server, not the item


@dataclass(frozen=True)
class Text2WorldResults:
    items: list[ItemResult]
    unfinished: dict[int, str]  # why, by id; these are in no mean

    def means(self) -> dict[str, dict[str, float]]:
        """By attempt and metric, over all finished items. One that is not executable has an F1 of 0."""
        return {column: self._means(column) for column in ("one_shot", "first_draft", "team")}

    def _means(self, column: str) -> dict[str, float]:
        attempts: list[Attempt] = [getattr(item, column) for item in self.items]
        values = {name: [getattr(item, name) for item in attempts] for name in (*Scores.model_fields, "f1")}
        values["equivalent"] = [100 * (item.equivalent is True) for item in attempts]
        values["undecided"] = [100 * (item.equivalent is None) for item in attempts]
        values["tokens"] = [item.tokens for item in attempts]
        return {name: round(fmean(each), 1) for name, each in values.items()}


def run_items(
    items: Sequence[Item],
    out: Path,
    model: ModelSettings,
    *,
    workers: int,
    sandbox: str | None,
    progress: Callable[[str], None],
) -> Text2WorldResults:
    if not (out / _MARKER).is_file():
        write_whole(new_folder(out) / _MARKER, '{"format": 1}\n')
    results = [_saved(out, item, model) for item in items if _result_path(out, item).is_file()]
    left = [item for item in items if not _result_path(out, item).is_file()]
    unfinished: dict[int, str] = {}
    failures = 0
    # The work is mostly waiting for the model. This pool's threads do not hold up an exit on Ctrl-C.
    with ThreadPool(workers) as pool:
        for item, outcome in pool.imap_unordered(partial(_attempt, out, model, sandbox), left):
            if isinstance(outcome, ItemResult):
                results.append(outcome)
                failures = 0
                news = f"F1 {outcome.one_shot.f1:.1f} in one shot, {outcome.team.f1:.1f} by the team"
            else:
                unfinished[item.id] = news = str(outcome)
                failures += isinstance(outcome, InputError)
                if failures == _FAILURES_IN_A_ROW or len(unfinished) == len(items):
                    raise outcome
            progress(f"[{len(results) + len(unfinished)}/{len(items)}] item {item.id}: {news}")
    return Text2WorldResults(sorted(results, key=lambda result: result.id), dict(sorted(unfinished.items())))


def _attempt(
    out: Path, model: ModelSettings, sandbox: str | None, item: Item
) -> tuple[Item, ItemResult | WorldgenError]:
    try:
        result = attempt_item(item, out / str(item.id), model, sandbox)
    except WorldgenError as error:
        return item, error
    write_whole(_result_path(out, item), result.model_dump_json(indent=1) + "\n")
    return item, result


def _saved(out: Path, item: Item, model: ModelSettings) -> ItemResult:
    path = _result_path(out, item)
    try:
        result = ItemResult.model_validate_json(read_text(path))
    except ValueError:
        raise InputError(f"{path} is damaged; remove it, and the item is scored again") from None
    if result.digest not in ("", digest_of(item)):
        raise InputError(f"item {item.id} has changed since it was scored; remove {path.parent}")
    if model.model and result.model != model.model:
        raise InputError(f"{out} holds results of {result.model}; choose another folder for {model.model}")
    return result


def _result_path(out: Path, item: Item) -> Path:
    return out / str(item.id) / "result.json"
