"""A game's domain, with what can be worked out once for all the games that share it."""

import re
from collections.abc import Callable
from functools import lru_cache
from operator import itemgetter
from typing import Any

from worldgen.envs.alfworld.native.facts import signatures
from worldgen.envs.alfworld.native.narration import JoinOrder
from worldgen.envs.alfworld.native.templates import Slot, Symbol, Template, parse_query
from worldgen_planner import Domain, parse_domain

_EMPTY_TYPE = "type-with-a-comma"


class Logic:
    def __init__(self, text: str) -> None:
        self.domain: Domain = parse_domain(_with_empty_types(text), "pddl_domain").value
        self.parameters = {
            name: [(parameter.name[1:], parameter.types[0]) for parameter in action.parameters]
            for name, action in self.domain.actions.items()
        }
        self.search_for = lru_cache(maxsize=1024)(self._search_for)
        self.deciding_arguments = lru_cache(maxsize=1024)(self._deciding_arguments)

    def _search_for(self, query: str) -> JoinOrder:
        return [(pattern.placeholders, signatures(pattern, self.domain)) for pattern in parse_query(query)]

    def _deciding_arguments(self, action: str, command: Template) -> Callable[[tuple[str, ...]], Any] | None:
        """Picks the arguments that settle a command's text, unless the state has a say in it too."""
        parameters, fluents, read = self.parameters[action], self.domain.fluents(), set[str]()
        for part in command:
            if isinstance(part, Symbol) or (isinstance(part, Slot) and isinstance(part.content, Symbol)):
                return None
            if isinstance(part, Slot):
                read |= part.variables
                for predicate, placeholders in parse_query(part.query):
                    if predicate.removeprefix("not_") in fluents or not set(placeholders) <= set(parameters):
                        return None
                    read |= {name for name, _ in placeholders}
        indices = [index for index, (name, _) in enumerate(parameters) if name in read]
        return itemgetter(*indices) if indices else itemgetter(slice(0))


def _with_empty_types(domain: str) -> str:
    """The official reader takes `?l - location,` to name the type "location,", which has no objects.

    ALFWorld's domain has such a slip, and because of it only a held object can be examined.
    """
    text, slips = re.subn(r"(\s-\s+)[\w-]+,", rf"\1{_EMPTY_TYPE}", re.sub(";.*", "", domain))
    return re.sub(r"(?i):types\b", f":types {_EMPTY_TYPE} - object", text, count=1) if slips else domain
