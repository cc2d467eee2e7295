"""What the title of a part of a spec says about the lines under it."""

import re

_NOUNS = {
    "type": "type",
    "predicate": "predicate",
    "relation": "predicate",
    "function": "function",
    "fluent": "function",
    "action": "action",
    "operator": "action",
    "knowledge": "knowledge",
}
_NOUN = "|".join(_NOUNS)
_LONGEST = 200
_QUALIFIER = (
    r"(?:the|all|our|there are|these are|here are|following|available|allowed|possible|required|domain|pddl"
    r"|numeric|object|(?:list|table|set|summary|overview) of|two|three|four|five|six|seven|eight|nine|ten) "
)
_LIST = re.compile(
    rf"(?:{_QUALIFIER})*(?:\w+ )?(?:{_QUALIFIER})*(?P<noun>{_NOUN})"
    r"(?:s|(?<=knowledge)|s? (?:list|signatures|schemas|definitions|set|space|hierarchy|base))"
    r"(?: (?:are|available|allowed|used|defined|as follows))*"
    r"(?: (?:and|with|of|for|in|about) (?:the |their |this )?\w+| (?:that )?(?:the |an? )?\w+ (?:can|may) \w+)?"
)
_DISOWNED = re.compile(
    r"\b(?:no|not|non|never|forbidden|illegal|invalid|prohibited|disallowed|banned|unsupported|excluded"
    r"|examples?|e g|instance|optional|future|planned|later|suggested|proposed|rejected|removed|old|former"
    r"|deprecated|obsolete|out of scope)\b"
)
_DETAIL = re.compile(
    r"\b(?:(?:pre|post)?conditions?|pre|effects?|needs?|requires?|requirements?|adds?|deletes?|results?|notes?"
    r"|goals?|initial|initially|init|plan|constraints?|invariants?|rules?|when|if|then|before|after|afterwards)\b"
)
_LEADS_TO_DETAIL = re.compile(r"\b(?:example|instance|e g|needs|requires|when|if|that|holds?|true|false)$")


def kind_of_list(title: str) -> str:
    """Returns type, predicate, function, action or knowledge if the title announces such a list."""
    if len(title) > _LONGEST or "?" in title or is_disowned(title) or len(kinds_named(title)) > 1:
        return ""
    words = _words(re.sub(r"^\W*(?:[A-Z]|[IVX]+)[.)]|\([^()]*\)", "", title))
    match = _LIST.fullmatch(words)
    return _NOUNS[match["noun"]] if match else ""


def kinds_named(title: str) -> set[str]:
    return {_NOUNS[noun] for noun in re.findall(rf"\b({_NOUN})s?\b", _words(title))}


def is_disowned(title: str) -> bool:
    """Whether the title says that what follows is no part of the world, as "Forbidden actions" does."""
    return bool(_DISOWNED.search(_words(title)))


def is_aside(title: str) -> bool:
    """Whether what follows is about the entries of a list, as preconditions are, and not more of them."""
    words = _words(title)
    if len(words.split()) <= 4:
        return bool(_DETAIL.search(words) or _DISOWNED.search(words))
    return bool(_LEADS_TO_DETAIL.search(words))


def _words(title: str) -> str:
    """Drops case, numbers, punctuation and the 's of a possessive."""
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"'s\b", "", title.lower().replace("&", " and "))))
