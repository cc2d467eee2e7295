"""Examples as the rows that trainers read.

No trainer takes a flag for "no loss on this turn", so it is the shape of a row that keeps loss off a mistake:
TRL masks a `prompt` whatever the chat template, and all others mask what the user says.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal, TypeAlias

from worldgen.export.example import Example, Exchange

FormatName: TypeAlias = Literal["messages", "prompt-completion", "sharegpt"]
Row: TypeAlias = dict[str, Any]
_Messages: TypeAlias = list[dict[str, str]]

_SPEAKERS = {"system": "system", "user": "human", "assistant": "gpt"}


def rows(example: Example, format: FormatName) -> Iterator[tuple[Row, list[str]]]:
    """Each row, with the texts that a trainer reads of it."""
    write = _FORMATS[format] if example.rejected is None else _PAIR_FORMATS[format]
    for row, messages in write(example):
        yield row, [message["content"] for message in messages]


def dataset_info(file_name: str, pairs: bool) -> Row:
    """A ShareGPT file's entry in LLaMA-Factory's dataset_info.json."""
    columns = {"messages": "conversations"} | ({"chosen": "chosen", "rejected": "rejected"} if pairs else {})
    return {"file_name": file_name, "formatting": "sharegpt", "ranking": pairs, "columns": columns}


def _conversation(example: Example) -> Iterator[tuple[Row, _Messages]]:
    """Given only `messages`, TRL trains on every token unless the template has tags, so it gets a cut too."""
    turns = example.turns
    cut = max((at + 1 for at, turn in enumerate(turns) if turn.label is None), default=0)
    messages = _labels_only(example.system, turns)
    completion = _labels_only(example.system, turns[cut:])[2:]
    yield {"messages": messages, "prompt": _prompt(example, cut), "completion": completion}, messages


def _prompt_completion(example: Example) -> Iterator[tuple[Row, _Messages]]:
    for at, turn in enumerate(example.turns):
        if turn.label is not None:
            prompt, completion = _prompt(example, at), [_message("assistant", turn.label)]
            yield {"prompt": prompt, "completion": completion}, prompt + completion


def _sharegpt(example: Example) -> Iterator[tuple[Row, _Messages]]:
    messages = _labels_only(example.system, example.turns)
    yield {"conversations": _as_sharegpt(messages)}, messages


def _pair(example: Example) -> Iterator[tuple[Row, _Messages]]:
    prompt = _prompt(example, len(example.turns) - 1)
    chosen, rejected = example.turns[-1].label or "", example.rejected or ""
    row = {
        "prompt": prompt,
        "chosen": [_message("assistant", chosen)],
        "rejected": [_message("assistant", rejected)],
    }
    yield row, [*prompt, _message("assistant", max(chosen, rejected, key=len))]


def _sharegpt_pair(example: Example) -> Iterator[tuple[Row, _Messages]]:
    for row, messages in _pair(example):
        chosen, rejected = _as_sharegpt(row["chosen"] + row["rejected"])
        yield {"conversations": _as_sharegpt(row["prompt"]), "chosen": chosen, "rejected": rejected}, messages


def _prompt(example: Example, at: int) -> _Messages:
    """What a model is shown before it replies in that turn."""
    messages = [_message("system", example.system)]
    for turn in example.turns[:at]:
        messages += [_message("user", turn.user), _message("assistant", turn.reply)]
    return [*messages, _message("user", example.turns[at].user)]


def _labels_only(system: str, turns: Sequence[Exchange]) -> _Messages:
    """The assistant says only labels. The user quotes any other reply, so that roles still alternate."""
    messages, quoted = [_message("system", system)], ""
    for turn in turns:
        if turn.label is None:
            quoted += f"{turn.user}\n\nYou replied:\n{turn.reply}\n\n"
        else:
            messages += [_message("user", quoted + turn.user), _message("assistant", turn.label)]
            quoted = ""
    return messages


def _message(role: str, content: str) -> dict[str, str]:
    return {"role": role, "content": content}


def _as_sharegpt(messages: _Messages) -> _Messages:
    return [{"from": _SPEAKERS[message["role"]], "value": message["content"]} for message in messages]


_Writer: TypeAlias = Callable[[Example], Iterator[tuple[Row, _Messages]]]
_FORMATS: dict[FormatName, _Writer] = {
    "messages": _conversation,
    "prompt-completion": _prompt_completion,
    "sharegpt": _sharegpt,
}
_PAIR_FORMATS: dict[FormatName, _Writer] = {
    "messages": _pair,
    "prompt-completion": _pair,
    "sharegpt": _sharegpt_pair,
}
