"""Repairs are small edits: they cost fewer tokens than a new draft, and leave what was right alone."""

import re

from worldgen.llm import UnusableReply

_EDIT = re.compile(
    r"^[ \t]*<{5,} ?SEARCH\s*?\n(.*?)^[ \t]*={5,}\s*?\n(.*?)^[ \t]*>{5,} ?REPLACE", re.S | re.M
)


def edits_in(reply: str) -> list[tuple[str, str]]:
    """Each edit's old and new text."""
    return _EDIT.findall(reply)


def apply_edits(draft: str, edits: list[tuple[str, str]]) -> str:
    """Applies all of them, or raises UnusableReply."""
    for number, (old, new) in enumerate(edits, 1):
        if not old.strip():
            raise UnusableReply(f"edit {number} has no text to search for")
        if draft.count(old) == 1:
            draft = draft.replace(old, new)
            continue
        # Models miscount spaces. The draft's own indentation stays in front of the new text.
        places = list(re.finditer(r"\s+".join(map(re.escape, old.split())), draft))
        if len(places) != 1:
            raise UnusableReply(
                f"the text that edit {number} searches for occurs {len(places)} times, not once"
            )
        draft = draft[: places[0].start()] + new.strip() + draft[places[0].end() :]
    return draft
