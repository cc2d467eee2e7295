"""The benchmark's published metrics, each from 0 to 100.

They compare what tarski prints, as text. The oddities that follow from that are kept, so that the
numbers can stand beside published ones.
"""

import re
import threading
from collections.abc import Iterable
from statistics import fmean
from typing import Any

from pydantic import BaseModel
from rapidfuzz.distance import Indel
from tarski.io import PDDLReader

_READING = threading.Lock()  # ANTLR's parsers share their tables


class Scores(BaseModel):
    executable: float = 0
    similarity: float = 0
    f1_predicates: float = 0
    f1_parameters: float = 0
    f1_preconditions: float = 0
    f1_effects: float = 0

    @property
    def f1(self) -> float:
        return fmean([self.f1_predicates, self.f1_parameters, self.f1_preconditions, self.f1_effects])


def published_scores(gold_text: str, text: str) -> Scores:
    gold, written = _read(_uncommented(gold_text)), _read(text.strip())
    scores = {
        "executable": float(written is not None),
        "similarity": Indel.normalized_similarity(_bare(gold_text), _bare(text)),
    }
    if gold is not None and written is not None:
        scores["f1_predicates"] = _f1(_predicates(gold), _predicates(written))
        scores.update(_action_scores(gold, written))
    return Scores(**{name: round(100 * value, 1) for name, value in scores.items()})


def _read(text: str) -> Any:
    with _READING:
        reader = PDDLReader(raise_on_error=True)
        try:
            reader.parse_domain_string(text)
        except Exception:  # "executable" is defined as tarski raising nothing
            return None
    return reader.problem


def _uncommented(text: str) -> str:
    return re.sub(r";.*(?=\n)", "", text)


def _bare(text: str) -> str:
    return "".join(_uncommented(text).split())


def _predicates(domain: Any) -> set[str]:
    listed = domain.language.predicates
    return {f"{item.symbol}/{item.arity}" for item in listed if str(item.symbol) not in ("=", "!=")}


def _action_scores(gold: Any, written: Any) -> dict[str, float]:
    """An extra action is not scored. A missing one zeroes all three scores.

    So does an empty precondition in either domain, on which the published code raises an exception.
    """
    wanted, given = ({name: _parts(item) for name, item in each.actions.items()} for each in (gold, written))
    empty = any("" in parts["f1_preconditions"] for parts in (*wanted.values(), *given.values()))
    if empty or not wanted or wanted.keys() - given.keys():
        return {}
    return {
        part: fmean(_f1(wanted[name][part], given[name][part]) for name in wanted)
        for part in ("f1_parameters", "f1_preconditions", "f1_effects")
    }


def _parts(action: Any) -> dict[str, set[str]]:
    # The outer characters go even if they are no parentheses, and "and" splits even inside "handempty".
    conditions = (piece.strip() for piece in str(action.precondition)[1:-1].split("and"))
    return {
        "f1_parameters": {str(parameter.symbol) for parameter in action.parameters},
        "f1_preconditions": _with_sorted_disjuncts(conditions),
        "f1_effects": _with_sorted_disjuncts(map(str, action.effects)),
    }


def _with_sorted_disjuncts(pieces: Iterable[str]) -> set[str]:
    def sort(piece: str) -> str:
        return f"({' or '.join(sorted(part.strip() for part in piece[1:-1].split(' or ')))})"

    return {sort(piece) if piece.startswith("(") and " or " in piece else piece for piece in pieces}


def _f1(gold: set[str], written: set[str]) -> float:
    return 2 * len(gold & written) / (len(gold) + len(written)) if gold or written else 1.0
