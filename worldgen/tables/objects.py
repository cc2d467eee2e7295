"""The problem's objects: a PDDL name for each text, and the object that a cell refers to."""

import json
import re
import unicodedata
from dataclasses import dataclass

from anyascii import anyascii

from worldgen.tables.cells import Cell, folded, quoted
from worldgen.tables.faults import BadCell, Faults
from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import Domain

_MAX_NAME = 60
_MAX_HINTS = 20  # each compares a text with every object


@dataclass(eq=False)
class _Object:
    cell: Cell  # that first declares it
    types: tuple[str, ...]
    name: str = ""
    own_row: Cell | None = None  # the one row that may describe it


class Objects:
    """Declare them all, call `assign_names`, and then `find` them."""

    def __init__(self, domain: Domain, faults: Faults) -> None:
        self._domain, self._faults = domain, faults
        self._constants = {name: _Object(Cell(name), types, name) for name, types in domain.constants.items()}
        self._by_text: dict[str, list[_Object]] = {}
        self._by_name = dict(self._constants)

    def declare(self, cell: Cell, kind: str, may_repeat: bool) -> None:
        """One text is one object, unless it is declared under unrelated types."""
        alike = self._by_text.setdefault(folded(cell.text), [])
        if not alike and (constant := self._constants.get(_spelling(cell.text))):
            alike.append(constant)
        known = next((one for one in alike if self._are_related(one, kind)), None)
        if known is None:
            alike.append(known := _Object(cell, (kind,)))
        elif not known.name and not self._fits(known, (kind,)):
            known.types = (kind,)
        if not may_repeat:
            if known.own_row and known.own_row.place != cell.place:
                message = f"{quoted(cell.text)} is already the name in {known.own_row.place}"
                raise BadCell(cell.finding("repeated-name", message))
            known.own_row = cell

    def assign_names(self) -> None:
        """A text that is a name already keeps it, whatever the order of the rows."""
        unnamed = [one for alike in self._by_text.values() for one in alike if not one.name]
        wishes = [(_wished_name(one), folded(one.cell.text), one) for one in unnamed]
        wished = {wish for wish, _, _ in wishes}
        suffixes: dict[str, int] = {}
        for wish, _, one in sorted(wishes, key=lambda item: (item[0] != item[1], item[1], item[2].types)):
            one.name = wish
            while one.name in self._by_name or (one.name != wish and one.name in wished):
                suffixes[wish] = suffixes.get(wish, 1) + 1
                one.name = f"{wish}-{suffixes[wish]}"
            self._by_name[one.name] = one
            if one.name != wish:
                other = self._by_name[wish]
                message = (
                    f"the {one.types[0]} {quoted(one.cell.text)} is named {one.name}, "
                    f"because the {other.types[0]} {quoted(other.cell.text)} is named {wish}"
                )
                finding = one.cell.finding("similar-names", message, "they are taken as two objects")
                self._faults.add(finding._replace(severity="warning"))

    def find(self, cell: Cell, types: tuple[str, ...]) -> str:
        """The name of the object of one of these types. Raises BadCell."""
        # The mapping's own words are PDDL names. A cell can reach a constant by its spelling too.
        by_name = self._constants if cell.row else self._by_name
        alike = self._by_text.get(folded(cell.text), [])
        if not alike and (named := by_name.get(_spelling(cell.text))):
            alike = [named]
        fitting = [one for one in alike if self._fits(one, types)]
        if len(fitting) == 1:
            return fitting[0].name
        text, wanted = quoted(cell.text), " or ".join(types)
        if fitting:
            message = f"{text} may be the {' or the '.join(one.types[0] for one in fitting)}"
            raise BadCell(cell.finding("ambiguous-name", message, "rename one of them"))
        if alike:
            raise BadCell(cell.finding("wrong-type", f"{text} is of type {alike[0].types[0]}, not {wanted}"))
        raise BadCell(cell.finding("unknown-name", f"there is no {wanted} {text}", self._hint(cell, types)))

    def declared(self) -> dict[str, tuple[str, ...]]:
        pairs = [(one.types, name) for name, one in self._by_name.items() if name not in self._constants]
        return {name: types for types, name in sorted(pairs)}

    def legend(self) -> str:
        """PDDL comments with the text behind each name that differs from it."""
        texts = {name: " ".join(one.cell.text.split()) for name, one in sorted(self._by_name.items())}
        return "".join(
            f"; {name} is {json.dumps(unicodedata.normalize('NFC', text), ensure_ascii=False)}\n"
            for name, text in texts.items()
            if folded(text) != name
        )

    def _hint(self, cell: Cell, types: tuple[str, ...]) -> str:
        if len(self._faults) > _MAX_HINTS:
            return ""
        texts = [folded(one.cell.text) for one in self._by_name.values() if self._fits(one, types)]
        return did_you_mean(folded(cell.text), texts)

    def _fits(self, one: _Object, types: tuple[str, ...]) -> bool:
        return not self._domain.supertypes(*one.types).isdisjoint(types)

    def _are_related(self, one: _Object, kind: str) -> bool:
        return self._fits(one, (kind,)) or not self._domain.supertypes(kind).isdisjoint(one.types)


def _spelling(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9_]+", anyascii(folded(text)).lower()))


def _wished_name(one: _Object) -> str:
    if re.fullmatch(r"[a-z][a-z0-9_-]*", text := folded(one.cell.text)):
        return text
    spelling = _spelling(text)[:_MAX_NAME]
    return (spelling if spelling[:1].isalpha() else f"{one.types[0]}-{spelling}").rstrip("-")
