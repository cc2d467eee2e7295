"""Where the researcher looks things up."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from worldgen.files import Location
from worldgen.generate.research.documents import read_documents
from worldgen.generate.research.examples import example_documents
from worldgen.generate.research.passages import DocumentSource
from worldgen.generate.research.web import Web


def open_sources(
    spec: str, docs: Sequence[Location], searxng: str | None, *, examples: bool
) -> list[DocumentSource]:
    """Reads the user's documents at once, so that a bad one is refused before any model is paid."""
    addresses = [item for item in docs if isinstance(item, str) and item.startswith(("http://", "https://"))]
    web = Web([*addresses, searxng] if searxng else addresses)
    sources: list[DocumentSource] = []
    if docs:
        documents = read_documents([Path(item) for item in docs if item not in addresses])
        documents += map(web.page, addresses)
        sources.append(lambda query: documents)
    if examples:
        shipped = example_documents(spec)
        sources.append(lambda query: shipped)
    if searxng:
        sources.append(partial(web.search, searxng))
    return sources
