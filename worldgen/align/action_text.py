"""Edits the text of one action so that it says what the repaired action does, and touches nothing else.

The reader flattens a precondition into conjuncts, and an effect into one `Effect` for each literal and one
`Update` for each number, all in the order of the text. Flattening the text in the same way finds where each
part is written.
"""

from collections.abc import Container, Iterator
from itertools import pairwise
from typing import TypeAlias

from worldgen.align.formula_text import (
    edit_conjunction,
    edit_list,
    edit_operands,
    groups_in,
    items_of,
    matched,
)
from worldgen.align.splicing import Splicer
from worldgen_planner.model import TOTAL_COST, TRUE, Action, Effect, Update, conjuncts
from worldgen_planner.reading.source import Group
from worldgen_planner.writer import write_effect

_Part: TypeAlias = Effect | Update

_UPDATES = ("increase", "decrease", "assign", "scale-up", "scale-down")


def edit_action(
    splicer: Splicer, section: Group, old: Action, new: Action, predicates: Container[str]
) -> None:
    """`section` is the text of `old`, and has a field for each half that differs in `new`."""
    if old.precondition != new.precondition:
        edit_conjunction(splicer, _field(section, ":precondition"), old.precondition, new.precondition)
    if (old.effects, old.updates) != (new.effects, new.updates):
        _EffectEditor(splicer, _field(section, ":effect"), old, new, predicates).edit()


class _EffectEditor:
    """A body is the effect as a whole, or what stands under one `when` or `forall`."""

    def __init__(
        self, splicer: Splicer, whole: Group, old: Action, new: Action, predicates: Container[str]
    ) -> None:
        self._splicer, self._whole = splicer, whole
        self._effects: dict[int, _Part] = {}  # by where each is written; an action's cost is none of them
        effects, updates = iter(old.effects), iter(old.updates)
        counts_cost = any(update.target == TOTAL_COST for update in old.updates)
        for node in _leaves(whole):
            if node.head not in _UPDATES or node.head in predicates:
                self._effects[node.offset] = next(effects)
            elif counts_cost or TOTAL_COST.name not in (node[1], node[1][0]):
                self._effects[node.offset] = next(updates)
        self._new: list[_Part] = [*new.effects, *new.updates]
        present: list[_Part] = [*old.effects, *old.updates]
        self._edited, self._added = matched(present, self._new, _have_one_context)

    def edit(self) -> None:
        self._edit_body(self._whole)

    def _edit_body(self, body: Group) -> None:
        removed, beside = [], None
        for item in items_of(body):
            effects = [self._effects[node.offset] for node in _leaves(item) if node.offset in self._effects]
            if not effects or self._edit_condition(item, effects):
                continue
            if not any(effect in self._new or effect in self._edited for effect in effects):
                removed.append(item)
            elif item.head in ("when", "forall"):
                self._edit_body(groups_in(item)[1])
            else:
                beside = effects[0]
                if beside in self._edited:
                    self._edit_leaf(item, beside, self._edited[beside])
        if body is self._whole:
            added = [write_effect(effect) for effect in self._added]
        else:  # a new effect joins those that have its condition and variables
            joining = [effect for effect in self._added if beside and _context(effect) == _context(beside)]
            self._added = [effect for effect in self._added if effect not in joining]
            added = [*map(_write_leaf, joining)]
        edit_list(self._splicer, body, removed, added)

    def _edit_leaf(self, item: Group, old: _Part, new: _Part) -> None:
        if isinstance(old, Update) and isinstance(new, Update):
            edit_operands(self._splicer, item, (old.op, old[1:3]), (new.op, new[1:3]))
        else:
            self._splicer.replace(item, _write_leaf(new))

    def _edit_condition(self, item: Group, effects: list[_Part]) -> bool:
        """If the item is a `when` whose effects have all got one new condition, writes that, and says so."""
        while item.head == "forall" and groups_in(item)[1].head in ("forall", "when"):
            item = groups_in(item)[1]
        if item.head != "when" or any(effect in self._new or effect in self._edited for effect in effects):
            return False
        written, old = groups_in(item)[0], effects[0].condition
        if any(effect.condition != old for effect in effects) or len(items_of(written)) != len(
            conjuncts(old)
        ):
            return False  # another `when` is around it or inside it
        for new in [effect.condition for effect in self._added if effect.condition != TRUE]:
            moved = [effect._replace(condition=new) for effect in effects]
            if all(effect in self._added for effect in moved):
                self._added = [effect for effect in self._added if effect not in moved]
                self._new = [*self._new, *effects]  # their literals stay as they are
                edit_conjunction(self._splicer, written, old, new)
                return True
        return False


def _have_one_context(one: _Part, other: _Part) -> bool:
    """Whether one could be written in the other's place. Plain ones must also share what they change."""
    return _context(one) == _context(other) and (one.condition != TRUE or _changed(one) == _changed(other))


def _context(effect: _Part) -> object:
    return effect.condition, effect.variables


def _changed(effect: _Part) -> str:
    return effect.target.name if isinstance(effect, Update) else effect.atom.name


def _write_leaf(effect: _Part) -> str:
    return write_effect(effect._replace(condition=TRUE, variables=()))


def _field(section: Group, keyword: str) -> Group:
    return next(value for word, value in pairwise(section) if word == keyword and isinstance(value, Group))


def _leaves(effect: Group) -> Iterator[Group]:
    """The literals that an effect sets, its updates and its costs."""
    for item in items_of(effect):
        if item.head in ("when", "forall"):
            yield from _leaves(groups_in(item)[1])
        else:
            yield item
