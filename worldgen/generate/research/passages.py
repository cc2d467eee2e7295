"""Cuts documents into passages, and finds those that answer a query."""

import re
import sqlite3
import textwrap
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, TypeAlias

PASSAGE_CHARACTERS = 900
PASSAGES_A_QUERY = 2


class Document(NamedTuple):
    origin: str  # a path or an address, as the user is shown it
    text: str


DocumentSource: TypeAlias = Callable[[str], Sequence[Document]]  # the documents that may bear on a query


def look_up(queries: Sequence[str], sources: Sequence[DocumentSource]) -> list[Document]:
    """The best passages of each source for each query, so that the web cannot crowd out the user's files."""
    found = (passage for query in queries for source in sources for passage in _best(query, source(query)))
    return list(dict.fromkeys(found))


def _best(query: str, documents: Sequence[Document]) -> list[Document]:
    """By BM25 over stemmed words, from SQLite's full-text index."""
    if not (words := re.findall(r"[^\W_]+", query)):
        return []
    with closing(sqlite3.connect(":memory:")) as index:
        index.execute("CREATE VIRTUAL TABLE passages USING fts5(origin UNINDEXED, text, tokenize=porter)")
        rows = ((item.origin, text) for item in documents for text in _passages(item.text))
        index.executemany("INSERT INTO passages VALUES (?, ?)", rows)
        best = index.execute(
            "SELECT origin, text FROM passages WHERE passages MATCH ? ORDER BY rank LIMIT ?",
            (" OR ".join(f'"{word}"' for word in words), PASSAGES_A_QUERY),
        )
        return [Document(*row) for row in best]


def _passages(text: str) -> Iterator[str]:
    """Whole paragraphs, as many as fit."""
    passage = ""
    for paragraph in re.split(r"\n[ \t]*\n", text.encode(errors="replace").decode()):
        for piece in textwrap.wrap(" ".join(paragraph.split()), PASSAGE_CHARACTERS):
            if len(passage) + len(piece) > PASSAGE_CHARACTERS:
                yield passage.strip()
                passage = ""
            passage += piece + "\n"
    if passage:
        yield passage.strip()
