"""The text of the user's documents: Markdown, plain text, HTML and PDF."""

import io
import logging
import time
import warnings
from collections.abc import Iterator
from pathlib import Path

from worldgen.errors import InputError
from worldgen.files import read_text
from worldgen.generate.research.passages import Document

MAX_FILE_BYTES = 50_000_000
MAX_CHARACTERS = 10_000_000  # of all documents together
_PDF_SECONDS = 20
_SUFFIXES = (".md", ".markdown", ".txt", ".rst", ".html", ".htm", ".pdf")
_BLOCKS = ("p", "div", "li", "tr", "pre", "br", "dt", "dd", "section", "h1", "h2", "h3", "h4", "h5", "h6")

_logger = logging.getLogger(__name__)


def read_documents(paths: list[Path]) -> list[Document]:
    documents, size = [], 0
    for document in (document for path in paths for document in _documents_at(path)):
        documents.append(document)
        if (size := size + len(document.text)) > MAX_CHARACTERS:
            raise InputError(f"the documents hold more than {MAX_CHARACTERS:,} characters; name fewer")
    return documents


def html_text(markup: str | bytes, encoding: str | None = None) -> str:
    from bs4 import BeautifulSoup  # slow to import, and most runs read no HTML

    with warnings.catch_warnings(action="ignore"):  # about markup that looks like XML or an address
        page = BeautifulSoup(markup, "html.parser", from_encoding=encoding)
    for tag in page(["script", "style", "nav", "template"]):
        tag.extract()
    for tag in page([*_BLOCKS, "td", "th"]):
        tag.append("\n\n" if tag.name in _BLOCKS else " ")
    return page.get_text()


def pdf_text(content: bytes) -> str:
    """Raises ValueError if it cannot be read."""
    from pypdf import PdfReader

    pages: list[str] = []
    deadline = time.monotonic() + _PDF_SECONDS
    try:
        for page in PdfReader(io.BytesIO(content)).pages:
            if time.monotonic() > deadline:
                _logger.warning("read only the first %d pages of a long PDF", len(pages))
                break
            pages.append(page.extract_text())
    except Exception as error:  # on a damaged file pypdf raises errors of every built-in kind
        raise ValueError(f"not a PDF that can be read: {error}") from None
    return "\n\n".join(pages)


def files_at(path: Path) -> list[Path]:
    """Returns the file itself, or the documents in a folder."""
    if not path.is_dir():
        return [path]
    visible = (file for file in path.rglob("*") if not any(p[0] == "." for p in file.relative_to(path).parts))
    return sorted(file for file in visible if file.suffix.lower() in _SUFFIXES and file.is_file())


def _documents_at(path: Path) -> Iterator[Document]:
    """A file that was named has to be readable. One bad file in a folder is only skipped."""
    if not path.is_dir():
        yield _read(path)
        return
    if not (files := files_at(path)):
        raise InputError(f"{path} holds no documents ({' '.join(_SUFFIXES)})")
    for file in files:
        try:
            yield _read(file)
        except InputError as error:
            _logger.warning("skipped a document: %s", error)


def _read(path: Path) -> Document:
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"it is larger than {MAX_FILE_BYTES // 10**6} MB")
        text = pdf_text(path.read_bytes()) if suffix == ".pdf" else read_text(path)
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {getattr(error, 'strerror', None) or error}") from None
    if suffix in (".html", ".htm"):
        text = html_text(text)
    if not text.strip():
        raise InputError(f"{path}: it holds no text" + ("; a scan needs OCR first" * (suffix == ".pdf")))
    return Document(str(path), text)
