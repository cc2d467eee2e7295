"""Finds the answer in a reply's text. No server is trusted to have enforced a format."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

_Shape = TypeVar("_Shape", bound=BaseModel)
_OPENING = re.compile(r"(`{3,}+|~{3,}+)[ \t]*+([\w+-]*+)(?:[^\n`(]{0,200}\n|[ \t]*(?=\())")
_JSON_STARTS_TRIED = 200


class UnusableReply(ValueError):
    """A reply does not hold what was asked for. The text says what is wrong with it."""


def without_thinking(text: str) -> str:
    """Chat templates often write the opening tag themselves, which leaves a lone `</think>`."""
    answer = text.rpartition("</think>")[2].strip()
    return "" if answer.startswith("<think>") else answer


def fenced_blocks(reply: str) -> Iterator[tuple[str, str]]:
    """The language and text of each code block. One that is never closed runs to the end."""
    position = 0
    while opening := _OPENING.search(reply, position):
        closing = re.compile(rf"{opening[1]}[ \t\r]*$|^[ \t]*{opening[1]}(?= )", re.M).search(
            reply, opening.end()
        )
        end, position = closing.span() if closing else (len(reply), len(reply))
        yield opening[2].lower(), reply[opening.end() : end]


def fenced_block(reply: str, language: str) -> str | None:
    """The longest block in the language. A reply that has several quotes parts of its answer."""
    blocks = [text for label, text in fenced_blocks(reply) if label == language and text.strip()]
    return max(reversed(blocks), key=len, default=None)


def json_in(reply: str) -> Any:
    """The longest JSON object or list in the reply, whatever fences or prose stand around it."""
    decoder, longest, found, taken = json.JSONDecoder(strict=False), 0, None, 0
    text = fenced_block(reply, "json") or reply
    for start in islice(re.finditer(r"[{\[]", text), _JSON_STARTS_TRIED):
        if start.start() < taken:
            continue
        try:
            value, taken = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError):
            continue
        if taken - start.start() > longest:
            longest, found = taken - start.start(), value
    if found is None:
        raise UnusableReply("it holds no JSON")
    return found


def parse_reply(reply: str, schema: type[_Shape]) -> _Shape:
    try:
        return schema.model_validate(json_in(reply))
    except ValidationError as error:
        first = error.errors()[0]
        raise UnusableReply(f"{'.'.join(map(str, first['loc'])) or 'its JSON'}: {first['msg']}") from None
