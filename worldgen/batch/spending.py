"""One budget and one rate of requests for all the workers of a batch."""

from dataclasses import replace
from typing import TYPE_CHECKING

from worldgen.batch.pools import Pool
from worldgen.errors import InputError

if TYPE_CHECKING:
    from worldgen.llm import ModelSettings


def with_shared_budget(model: "ModelSettings", pool: Pool) -> "ModelSettings":
    from worldgen.llm.budget import Budget  # its package is slow to load, and many batches ask no model

    if model.replay and pool.capacity > 1:
        raise InputError("--replay hands out replies in order, so it takes one worker")
    return replace(model, budget=pool.share(Budget, *model.limits)) if any(model.limits) else model
