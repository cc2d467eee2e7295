"""Puts back the comments that a revised program has lost."""

import difflib
import io
import tokenize

from worldgen.checks.simulator.declarations import is_declaration


def with_comments(before: str, draft: str) -> str:
    """Each lost comment gets a line of its own, above what took its line's place."""
    try:
        comments, kept = _comments(before), set(_comments(draft).values())
    except (tokenize.TokenError, SyntaxError):
        return draft
    # To drop a `# fit:` is to fix the value, and on a line of its own the comment would be an error.
    kept |= set(filter(is_declaration, comments.values()))
    old, new = before.split("\n"), draft.split("\n")
    bare = [line.removesuffix(comments.get(at, "")).rstrip() for at, line in enumerate(old)]
    lines = []
    for tag, start, end, new_start, new_end in difflib.SequenceMatcher(
        None, bare, new, autojunk=False
    ).get_opcodes():
        lost = [at for at in range(start, end) if at in comments and comments[at] not in kept]
        if tag == "equal":
            lines += [old[at] if at in lost else bare[at] for at in range(start, end)]
        else:
            lines += [_indent(old[at]) + comments[at] for at in lost] + new[new_start:new_end]
    return "\n".join(lines)


def _comments(source: str) -> dict[int, str]:
    """Returns the comment on each line that has one, counting from 0."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    return {token.start[0] - 1: token.string for token in tokens if token.type == tokenize.COMMENT}


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
