"""A state, indexed for the interpreter."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import TypeAlias

from worldgen_planner.arithmetic import Millionths, amounts_in
from worldgen_planner.model import Atom

Binding: TypeAlias = Mapping[str, str]
Ranges: TypeAlias = Mapping[str, Mapping[str, None]]  # the objects that each open variable may be


class Facts:
    """A set of atoms that can be asked for those with given arguments.

    An undefined comparison must be false under a negation too. So a negated formula is judged in the
    `opposite` facts, in which such a comparison holds.
    """

    def __init__(self, atoms: frozenset[Atom], opposite: "Facts | None" = None) -> None:
        self.atoms = atoms
        self.undefined_holds = opposite is not None
        self._opposite = opposite
        self._tables: dict[tuple[str, tuple[int, ...]], dict[tuple[str, ...], list[Atom]]] = (
            opposite._tables if opposite else {}
        )

    @property
    def opposite(self) -> "Facts":
        return self._opposite or Facts(self.atoms, self)

    @cached_property
    def amounts(self) -> Mapping[Atom, Millionths]:
        return self._opposite.amounts if self._opposite else amounts_in(self.atoms)

    def matches(self, pattern: Atom, binding: Binding, ranges: Ranges) -> Iterator[Binding]:
        wanted = pattern.bind(binding)
        known = tuple(index for index, arg in enumerate(wanted.args) if arg[0] != "?")
        if len(known) == len(wanted.args):
            if wanted in self.atoms:
                yield binding
            return
        for atom in self._table(pattern.name, known).get(tuple(wanted.args[index] for index in known), ()):
            new = {arg: value for arg, value in zip(wanted.args, atom.args, strict=True) if arg[0] == "?"}
            if wanted.bind(new) == atom and all(value in ranges[name] for name, value in new.items()):
                yield {**binding, **new}

    def _table(self, name: str, positions: tuple[int, ...]) -> dict[tuple[str, ...], list[Atom]]:
        if (name, positions) not in self._tables:
            table: dict[tuple[str, ...], list[Atom]] = {}
            for atom in sorted(atom for atom in self.atoms if atom.name == name):
                table.setdefault(tuple(atom.args[index] for index in positions), []).append(atom)
            self._tables[name, positions] = table
        return self._tables[name, positions]
