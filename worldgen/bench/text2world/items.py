"""The benchmark's own file: a JSON list of descriptions, each with its gold domain."""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from worldgen.errors import InputError
from worldgen.files import read_text


class Item(BaseModel):
    id: int
    description: str = Field(validation_alias="corrected_description", min_length=1)
    gold: str = Field(validation_alias="pddl_domain")


def read_items(path: Path, ids: Sequence[int] = (), limit: int | None = None, seed: int = 0) -> list[Item]:
    """Those with the ids, or all. `limit` draws by seed, and a larger limit keeps a smaller one's items."""
    try:
        items = TypeAdapter(list[Item]).validate_json(read_text(path))
    except ValidationError as error:
        first = error.errors()[0]
        where = "".join(f"{'item ' * isinstance(part, int)}{part}: " for part in first["loc"])
        raise InputError(f"{path} is not Text2World's our_benchmark.json: {where}{first['msg']}") from None
    counts = Counter(item.id for item in items)
    if not items:
        raise InputError(f"{path} holds no items")
    for wanted in ids or counts:
        if counts[wanted] != 1:
            raise InputError(f"{path} holds {counts[wanted]} items with the id {wanted}")
    chosen = sorted((item for item in items if not ids or item.id in ids), key=lambda item: item.id)
    random.Random(seed).shuffle(chosen)
    return sorted(chosen[:limit], key=lambda item: item.id)
