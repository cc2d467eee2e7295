"""Run the Text2World benchmark."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from worldgen.bench.text2world.items import read_items
from worldgen.errors import InputError, how_to_install
from worldgen.files import Location
from worldgen.llm import ModelSettings

if TYPE_CHECKING:
    from worldgen.bench.text2world.driver import Text2WorldResults


def bench_text2world(
    file: Location,
    out: Location,
    *,
    model: ModelSettings | str | None = None,
    ids: Sequence[int] = (),
    limit: int | None = None,
    seed: int = 0,
    workers: int = 4,
    sandbox: str | None = None,
    progress: Callable[[str], None] = lambda news: None,
) -> "Text2WorldResults":
    """Does the items of the benchmark's `file` in one shot and with the team, resuming from `out`.

    `ids` names items, and `limit` draws that many by `seed`. The model's budgets hold for each item.
    The researcher is given no source, so no answer can be looked up.
    """
    items = read_items(Path(file), ids, limit, seed)
    if not (find_spec("tarski") and find_spec("rapidfuzz")):
        raise InputError(f"the benchmark's metrics need tarski and rapidfuzz: {how_to_install('bench')}")
    from worldgen.bench.text2world.driver import run_items

    settings = ModelSettings.given(model)
    if settings.replay:
        raise InputError("--replay takes one run; to score a benchmark again, remove its result.json files")
    return run_items(items, Path(out), settings, workers=workers, sandbox=sandbox, progress=progress)
