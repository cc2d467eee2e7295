"""What a world knows about kinds of thing, as opposed to the things in one room."""

import re

from pydantic import BaseModel, ConfigDict, NonNegativeFloat, NonNegativeInt

_FOUND_IN = "found-in"
_SECTION = re.compile(r"^#+[ \t]*knowledge[ \t]*$(.*?)(?=^#|\Z)", re.I | re.M | re.S)
_ENTRY = re.compile(r"^[ \t]*[-*+][ \t]+`([^`\n]+)`[ \t]*:(.*(?:\n[ \t]+[^-*+\s].*)*)", re.M)


class PythonRule(BaseModel):
    """A reason for an action to be refused that PDDL over the vocabulary cannot state."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    action: str
    words: str
    code: str  # defines refuses(facts, action, history), and runs only in the sandbox


class Knowledge(BaseModel):
    model_config = ConfigDict(extra="forbid")

    credit: str = ""  # where the figures come from
    # "heatable apple", "can-hold fridge egg". A fact that is not listed is unknown.
    facts: dict[str, bool] = {}
    # For a kind of thing, the relative chance that one receptacle of each kind holds one.
    priors: dict[str, dict[str, NonNegativeInt | NonNegativeFloat]] = {}
    # "heat (at ?r)": how many refusals that condition alone explained.
    support: dict[str, NonNegativeInt] = {}
    rules: list[PythonRule] = []


def knowledge_in_spec(spec: str) -> Knowledge:
    """Reads the list under a spec's "Knowledge" heading. Each listed kind is the last argument.

    - `heatable`: apple, egg
    - `not can-hold toaster`: egg
    - `found-in fridge`: apple, egg
    """
    knowledge = Knowledge()
    for section in _SECTION.findall(spec):
        for head, listed in _ENTRY.findall(section.lower()):
            words = head.split()
            for kind in re.findall(r"[\w-]+", listed):
                if words[:1] == [_FOUND_IN] and len(words) == 2:
                    knowledge.priors.setdefault(kind, {})[words[1]] = 1
                else:
                    denied = words[:1] == ["not"]
                    knowledge.facts[" ".join([*words[denied:], kind])] = not denied
    return knowledge
