"""Evaluates a formula in many states, and for many objects, at once."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from copy import copy
from functools import cache, reduce
from itertools import product
from typing import TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from worldgen_planner import Atom, Domain, Problem
from worldgen_planner.arithmetic import SCALE, Millionths
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    Comparison,
    Expression,
    Formula,
    Junction,
    Not,
    Operation,
    objects_by_type,
)

Numbers: TypeAlias = NDArray[np.intp]
Flags: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]

_Cell = TypeVar("_Cell", bound=np.generic)
_Amounts: TypeAlias = Sequence[Mapping[Atom, Millionths]]  # the numbers of each state

_OPERATORS: Mapping[str, np.ufunc] = {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide}
_SIGNS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,)}  # that left minus right may have


class AtomIndex:
    """Holds which atoms are true in which states. Objects, atoms and states are known by their numbers.

    Each predicate's atoms are kept in a trie with one array for each argument. The array takes a node and an
    object to the next node, the last one gives the atom's column in `truth`, and 0 stands for no atom.
    """

    def __init__(self, domain: Domain, problem: Problem, atoms: Sequence[Atom]) -> None:
        """`atoms` lists all that can be true. The atom with index i has the column i + 1."""
        self._members = objects_by_type(domain, problem)
        self.objects = list(dict.fromkeys(self._members[ROOT_TYPE]))
        self._numbers = {name: number for number, name in enumerate(self.objects)}
        self.columns = {atom: column for column, atom in enumerate(atoms, 1)}
        by_predicate = defaultdict(list)
        for atom in atoms:
            if all(arg in self._numbers for arg in atom.args):
                by_predicate[atom.name].append(atom)
        self._tries = {name: self._trie(listed) for name, listed in by_predicate.items()}
        self._task = domain, problem
        self._amounts = cache(lambda: self._tabulated([]))

    def with_numbers(self, amounts: Callable[[], _Amounts]) -> "AtomIndex":
        """Returns the index of states with these numbers, which are asked for once a formula compares one."""
        index = copy(self)
        index._amounts = cache(lambda: self._tabulated(amounts()))
        return index

    def of_type(self, types: tuple[str, ...]) -> Numbers:
        """Returns the objects of any of these types."""
        names = {name for kind in types for name in self._members.get(kind, ())}
        return np.array(sorted(self._numbers[name] for name in names), dtype=np.intp)

    def holds(self, formula: Formula, truth: Flags, states: Numbers, binding: Mapping[str, Numbers]) -> Flags:
        """Says where the formula is true. The states and the variables' objects are broadcast together."""
        if isinstance(formula, Atom):
            return self._atom_holds(formula, truth, states, binding)
        if isinstance(formula, Comparison):
            with np.errstate(all="ignore"):
                gap = self._value(Operation("-", formula[1:]), states, binding)
            return np.isin(np.sign(np.round(gap, 6)), _SIGNS[formula.op])
        if isinstance(formula, Not):
            return ~self.holds(formula.part, truth, states, binding)
        if isinstance(formula, Junction):
            parts = (self.holds(part, truth, states, binding) for part in formula.parts)
        else:
            names = [variable.name for variable in formula.variables]
            choices = product(*(self.of_type(variable.types) for variable in formula.variables))
            bindings = ({**binding, **dict(zip(names, choice, strict=True))} for choice in choices)
            parts = (self.holds(formula.body, truth, states, inner) for inner in bindings)
        needs_all = formula.op in ("and", "forall")
        result = np.array(needs_all)
        for part in parts:
            result = result & part if needs_all else result | part
        return result

    def _value(self, expression: Expression, states: Numbers, binding: Mapping[str, Numbers]) -> Floats:
        """Is NaN where the expression is undefined. Floats will do, since they only choose the trials."""
        if isinstance(expression, Operation):
            parts = [self._value(part, states, binding) for part in expression.parts]
            is_negation = expression.op == "-" and len(parts) == 1
            return -parts[0] if is_negation else reduce(_OPERATORS[expression.op], parts)
        if not isinstance(expression, Atom):
            return np.array(expression, dtype=np.float64)
        terms, values = self._amounts()
        if expression.name not in terms._tries:
            return np.array(np.nan)
        column: Numbers = np.array(1 if expression.args else terms.columns[expression])
        for level, arg in zip(terms._tries[expression.name], expression.args, strict=True):
            column = _cells(
                level, column, binding[arg] if arg in binding else self._numbers.get(arg, len(self.objects))
            )
        return _cells(values, states, column)

    def _tabulated(self, amounts: _Amounts) -> tuple["AtomIndex", Floats]:
        """Returns an index of the functions that have a value, and a row of those values for each state."""
        terms = sorted({term for state in amounts for term in state})
        rows = [[np.nan, *(state.get(term, np.nan) for term in terms)] for state in amounts]
        return AtomIndex(*self._task, terms), np.array(rows, dtype=np.float64) / SCALE

    def _atom_holds(self, atom: Atom, truth: Flags, states: Numbers, binding: Mapping[str, Numbers]) -> Flags:
        absent = len(self.objects)  # stands for a name that the problem does not have
        args = [binding[arg] if arg in binding else self._numbers.get(arg, absent) for arg in atom.args]
        if atom.name == EQUALS:
            return np.asarray(args[0] == args[1])
        if atom.name not in self._tries:
            return np.array(False)
        if binding.keys().isdisjoint(atom.args):
            return truth[:, self.columns[atom]].take(states) if atom in self.columns else np.array(False)
        node: Numbers = np.array(1)
        for level, arg in zip(self._tries[atom.name], args, strict=True):
            node = _cells(level, node, arg)
            if not node.any():
                return np.array(False)
        return _cells(truth, states, node)

    def _trie(self, atoms: list[Atom]) -> list[Numbers]:
        levels, arity = [], len(atoms[0].args)
        nodes: dict[tuple[str, ...], int] = {(): 1}
        for depth in range(1, arity + 1):
            level = np.zeros((len(nodes) + 1, len(self.objects) + 1), dtype=np.intp)
            children: dict[tuple[str, ...], int] = {}
            for atom in atoms:
                prefix = atom.args[:depth]
                child = children.setdefault(prefix, len(children) + 1)
                parent, last = nodes[prefix[:-1]], self._numbers[prefix[-1]]
                level[parent, last] = self.columns[atom] if depth == arity else child
            levels.append(level)
            nodes = children
        return levels


def _cells(table: NDArray[_Cell], rows: Numbers, columns: Numbers | int) -> NDArray[_Cell]:
    """Returns `table[rows, columns]`, in less than half the time."""
    return np.asarray(table.ravel().take(rows * table.shape[1] + columns))
