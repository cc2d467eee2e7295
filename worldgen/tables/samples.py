"""What the model sees of the sheets. Its size does not depend on the number of rows."""

import json
from collections.abc import Iterator
from itertools import islice

from worldgen.tables.cells import folded, is_number, quoted
from worldgen.tables.headers import find_header
from worldgen.tables.sheets import Sheet

ROWS_SHOWN = 5
MAX_CATEGORY_VALUES = 12
_TITLES_SHOWN = 6
_COLUMNS_SHOWN = 60


def by_table_name(sheets: list[Sheet]) -> dict[str, Sheet]:
    named: dict[str, Sheet] = {}
    for sheet in sheets:
        name, number = sheet.name, 1
        while name in named:
            number += 1
            name = f"{sheet.name}-{number}"
        named[name] = sheet
    return named


def sample(name: str, sheet: Sheet) -> str:
    """Any rows above the likely header are shown too, since that may be a wrong guess."""
    header = find_header(sheet)
    above = [row for number, row in sheet.rows.items() if number < header.row]
    body = [row for number, row in sheet.rows.items() if number > header.row]
    titles = [text or name for text, name in zip(sheet.rows[header.row], header.names, strict=True)]
    lines = [
        f"table {json.dumps(name, ensure_ascii=False)}, {len(body)} rows",
        *(f"title: {_listed(row)}" for row in above[-_TITLES_SHOWN:]),
        f"header: {json.dumps([title.strip() for title in titles[:_COLUMNS_SHOWN]], ensure_ascii=False)}",
        *(f"row: {_listed(row)}" for row in body[:ROWS_SHOWN]),
        *_categories(titles, body),
    ]
    return "\n".join(lines)


def _categories(titles: list[str], body: list[list[str]]) -> Iterator[str]:
    """The values of each column that has few, unless all rows are shown."""
    for index, title in enumerate(titles[:_COLUMNS_SHOWN]):
        texts = [row[index] if index < len(row) else "" for row in body]
        values = {folded(text): text for text in texts}
        is_amount = len(values) > 3 and all(map(is_number, islice(values, MAX_CATEGORY_VALUES)))
        if title and len(body) > ROWS_SHOWN and len(values) <= MAX_CATEGORY_VALUES and not is_amount:
            yield f"all values of {quoted(title)}: {_listed([values[key] for key in sorted(values)])}"


def _listed(texts: list[str]) -> str:
    return f"[{', '.join(map(quoted, texts[:_COLUMNS_SHOWN]))}]"
