"""Edits the text of a condition so that it says another, and touches only the groups that differ."""

from collections.abc import Callable, Sequence
from operator import ne
from typing import TypeVar

from worldgen.align.splicing import Splicer, filled
from worldgen_planner import write_formula
from worldgen_planner.model import (
    Comparison,
    Expression,
    Formula,
    Junction,
    Not,
    Operation,
    Quantified,
    conjuncts,
    literals,
)
from worldgen_planner.numeric import terms_read
from worldgen_planner.reading.source import Group, Node
from worldgen_planner.writer import write_expression

_Part = TypeVar("_Part")


def edit_conjunction(splicer: Splicer, node: Group, old: Formula, new: Formula) -> None:
    """Turns `node`, the text of `old`, into `new`, conjunct by conjunct."""
    edited, added = matched(conjuncts(old), conjuncts(new), _are_alike)
    removed = []
    for item, part in zip(items_of(node), conjuncts(old), strict=True):
        if part in edited:
            _edit_formula(splicer, item, part, edited[part])
        elif part not in conjuncts(new):
            removed.append(item)
    edit_list(splicer, node, removed, [write_formula(part) for part in added])


def _edit_formula(splicer: Splicer, node: Group, old: Formula, new: Formula) -> None:
    """Goes down to the smallest groups that differ, and writes those anew."""
    if old == new:
        return None
    inner = groups_in(node)
    if isinstance(old, Comparison) and isinstance(new, Comparison) and len(node) == len(old):
        return edit_operands(splicer, node, (old.op, old[1:]), (new.op, new[1:]))
    if isinstance(old, Not) and isinstance(new, Not):
        return _edit_formula(splicer, inner[0], old.part, new.part)
    if isinstance(old, Quantified) and isinstance(new, Quantified) and old[:2] == new[:2]:
        return _edit_formula(splicer, inner[1], old.body, new.body)
    if isinstance(old, Junction) and isinstance(new, Junction) and old.op == new.op:
        olds, news = list(old.parts), list(new.parts)
        if node.head == "imply" and len(news) == 2 and isinstance(olds[0], Not) and isinstance(news[0], Not):
            olds[0], news[0] = olds[0].part, news[0].part  # (imply a b) is read as (or (not a) b)
        elif node.head == "imply":
            return splicer.replace(node, write_formula(new))
        if len(olds) == len(news):
            for item, old_part, new_part in zip(inner, olds, news, strict=True):
                _edit_formula(splicer, item, old_part, new_part)
            return None
        for index, item in enumerate(inner):
            if olds[:index] + olds[index + 1 :] == news:
                return splicer.remove(item)
    splicer.replace(node, write_formula(new))
    return None


def edit_operands(
    splicer: Splicer,
    node: Group,
    old: tuple[str, Sequence[Expression]],
    new: tuple[str, Sequence[Expression]],
) -> None:
    """Edits a comparison, an update or an operation, each given as its operator and its operands."""
    if old[0] != new[0]:
        splicer.replace(node[0], new[0])
    for item, old_part, new_part in zip(node[1:], old[1], new[1], strict=False):
        _edit_expression(splicer, item, old_part, new_part)


def _edit_expression(splicer: Splicer, node: Node, old: Expression, new: Expression) -> None:
    if old == new:
        return
    if (
        isinstance(node, Group)
        and isinstance(old, Operation)
        and isinstance(new, Operation)
        and len(old.parts) == len(new.parts)
    ):
        edit_operands(splicer, node, old, new)
    else:
        splicer.replace(node, write_expression(new))


def edit_list(splicer: Splicer, node: Group, removed: Sequence[Group], added: Sequence[str]) -> None:
    """Removes items from an `and`, and adds others. A lone item gets an `and` where it needs one."""
    margin = splicer.margin(node) + " " * len("(and ")
    if node.head == "and":
        for item in removed:
            splicer.remove(item)
        if added:
            splicer.extend(node, added)
    elif removed or (added and not node):
        conjunction = f"(and{filled(added, len(margin) - 1, margin)})"
        splicer.replace(node, added[0] if len(added) == 1 else conjunction)
    elif added:
        splicer.insert_before(node, "(and ")
        splicer.insert_after(node, filled(added, len(margin + splicer.text_of(node)), margin) + ")")


def matched(
    old: Sequence[_Part], new: Sequence[_Part], are_alike: Callable[[_Part, _Part], bool]
) -> tuple[dict[_Part, _Part], list[_Part]]:
    """The old parts that a similar new one replaces, each with that one; and the other new parts."""
    edited, added = {}, [part for part in dict.fromkeys(new) if part not in old]
    for part in dict.fromkeys(old):
        if part not in new and (similar := [other for other in added if are_alike(part, other)]):
            edited[part] = similar[0]
            added.remove(similar[0])
    return edited, added


def _are_alike(one: Formula, other: Formula) -> bool:
    """Whether they share a predicate or a function, or are comparisons that differ in one place."""
    if isinstance(one, Comparison) and isinstance(other, Comparison) and sum(map(ne, one, other)) == 1:
        return True
    return not _names(one).isdisjoint(_names(other))


def _names(formula: Formula) -> set[str]:
    """The predicates and functions that the formula reads."""
    return {atom.name for atom, _ in literals(formula)} | {term.name for term in terms_read(formula)}


def groups_in(node: Group) -> list[Group]:
    """The node's entries that are in parentheses."""
    return [inner for inner in node if isinstance(inner, Group)]


def items_of(node: Group) -> list[Group]:
    """What an `and` joins, with nested ones flattened. Anything else is its own only item."""
    if node and node.head != "and":
        return [node]
    return [item for inner in groups_in(node) for item in items_of(inner)]
