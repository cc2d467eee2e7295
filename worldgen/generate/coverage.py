"""Which sentences and amounts of the spec the tests cover. The tester says so, by the sentences' numbers."""

import re
from collections.abc import Collection, Iterable, Iterator

_MARK = (
    r"[ \t>]*(?:[-*+](?=\s)|[|#\u2022\u2013]|\d+[.)])"  # that begins an item of a list, or a row of a table
)
_BLOCK = re.compile(rf"^(?:{_MARK})?[ \t]*(\S.*(?:\n(?!{_MARK}|[ \t]*$).*)*)", re.M)
# These seldom end a sentence. A lone capital often does, as in "from A to B."
_ABBREVIATIONS = ("e.g", "E.g", "i.e", "cf", "vs", "approx", "incl", "Dr", "Prof", "Mr", "Mrs", "Ms", "St")
_STOP = "".join(rf"(?<!\b{re.escape(word)})" for word in _ABBREVIATIONS) + "[.!?]"
_SENTENCE = re.compile(rf"\S.*?(?:{_STOP}(?=\s+[A-Z`(\"\u201c]|\s*\Z)|[\u3002\uff01\uff1f]|\Z)", re.S)
# A heading has something under it. Some specs begin every line with #, as a comment does.
_HEADING = re.compile(r"^(#+)(?!#).*$(?!\s*(?:\1(?!#)|\Z))", re.M)
_WORD = re.compile(r"[^\W\d_]{2}|[^\W\d_].*\d")  # which a row of a drawn map lacks
_AMOUNT = re.compile(r"(?<![\w.])\d+(?:,\d{3})*(?:\.\d+)?")
_COVERS = re.compile(r"^\W{0,6}COVERS\b(.*):([\d,\s\[\]]*?)\W{0,3}$", re.M)
_BACKGROUND = re.compile(r"^\W{0,6}BACKGROUND\b(.*)", re.M)


def sentences(spec: str) -> list[str]:
    return [" ".join(spec[start:end].split()) for start, end in _spans(spec)]


def numbered(spec: str) -> str:
    """Returns the spec with a number, such as [3], before each sentence."""
    starts = [start for start, _ in _spans(spec)]
    parts = [spec[start:end] for start, end in zip([0, *starts], [*starts, len(spec)], strict=True)]
    return parts[0] + "".join(f"[{number}] {part}" for number, part in enumerate(parts[1:], 1))


def read_covers(reply: str) -> dict[str, list[int]]:
    """Reads lines such as `COVERS "fill": 3 4`. A test may have several."""
    covers: dict[str, list[int]] = {}
    for name, listed in _COVERS.findall(reply):
        covers.setdefault(name.strip(" *`'\""), []).extend(_numbers(listed))
    return covers


def read_background(reply: str) -> list[int]:
    """Reads the line `BACKGROUND: 1 2`, which lists the sentences that state no rule."""
    return [number for listed in _BACKGROUND.findall(reply) for number in _numbers(listed)]


def uncovered_sentences(spec: str, settled: Collection[int]) -> list[str]:
    return [text for number, text in enumerate(sentences(spec), 1) if number not in settled]


def uncovered_amounts(spec: str, sources: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yields each amount of the spec that is in none of the sources, with its sentence."""
    used = {_value(amount) for source in sources for amount in _AMOUNT.findall(source)}
    for text in sentences(spec):
        for amount in dict.fromkeys(_AMOUNT.findall(text)):
            if not {_value(amount), _value(amount) / 100} & used:  # a percentage may be written as a share
                yield amount, text


def _spans(spec: str) -> Iterator[tuple[int, int]]:
    """A sentence never runs on past a paragraph, a list's item or a table's row. Headings are none."""
    prose = _HEADING.sub(lambda heading: " " * len(heading[0]), spec)
    for block in _BLOCK.finditer(prose):
        for sentence in _SENTENCE.finditer(prose, *block.span(1)):
            if _WORD.search(sentence[0]):
                yield sentence.span()


def _numbers(text: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d{1,6}", text)]


def _value(amount: str) -> float:
    return float(amount.replace(",", ""))
