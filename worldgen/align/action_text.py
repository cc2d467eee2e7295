"""Edits the text of one action so that it says what the repaired action does, and touches nothing else.

The reader flattens a precondition into conjuncts, and an effect into one `Effect` for each literal, both in
the order of the text. Flattening the text in the same way finds where each part is written.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from worldgen.align.formula_text import edit_conjunction, edit_list, groups_in, items_of, matched
from worldgen.align.splicing import Splicer
from worldgen_planner import Atom, write_formula
from worldgen_planner.model import TRUE, Action, Effect, Not, Quantified, conjuncts
from worldgen_planner.reading.source import Group


def edit_action(splicer: Splicer, section: Group, old: Action, new: Action) -> None:
    """`section` is the text of `old`, and has a field for each half that differs in `new`."""
    if old.precondition != new.precondition:
        edit_conjunction(splicer, _field(section, ":precondition"), old.precondition, new.precondition)
    if old.effects != new.effects:
        _EffectEditor(splicer, _field(section, ":effect"), old.effects, new.effects).edit()


class _EffectEditor:
    """A body is the effect as a whole, or what stands under one `when` or `forall`."""

    def __init__(self, splicer: Splicer, whole: Group, old: Sequence[Effect], new: Sequence[Effect]) -> None:
        self._splicer, self._whole = splicer, whole
        self._effects = {node.offset: effect for node, effect in zip(_literals(whole), old, strict=True)}
        self._new = new
        self._edited, self._added = matched(old, new, _have_one_context)

    def edit(self) -> None:
        self._edit_body(self._whole)

    def _edit_body(self, body: Group) -> None:
        removed, beside = [], None
        for item in items_of(body):
            effects = [self._effects[node.offset] for node in _literals(item)]
            if not effects or self._edit_condition(item, effects):
                continue
            if not any(effect in self._new or effect in self._edited for effect in effects):
                removed.append(item)
            elif item.head in ("when", "forall"):
                self._edit_body(groups_in(item)[1])
            else:
                beside = effects[0]
                if beside in self._edited:
                    self._splicer.replace(item, write_formula(_literal(self._edited[beside])))
        if body is self._whole:
            added = [_write_effect(effect) for effect in self._added]
        else:  # a new effect joins those that have its condition and variables
            joining = [effect for effect in self._added if beside and _context(effect) == _context(beside)]
            self._added = [effect for effect in self._added if effect not in joining]
            added = [write_formula(_literal(effect)) for effect in joining]
        edit_list(self._splicer, body, removed, added)

    def _edit_condition(self, item: Group, effects: list[Effect]) -> bool:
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


def _have_one_context(one: Effect, other: Effect) -> bool:
    """Whether one could be written in the other's place. Plain effects must also share their predicate."""
    return _context(one) == _context(other) and (one.condition != TRUE or one.atom.name == other.atom.name)


def _context(effect: Effect) -> object:
    return effect.condition, effect.variables


def _literal(effect: Effect) -> Atom | Not:
    return effect.atom if effect.value else Not(effect.atom)


def _write_effect(effect: Effect) -> str:
    text = write_formula(_literal(effect))
    if effect.condition != TRUE:
        text = f"(when {write_formula(effect.condition)} {text})"
    if effect.variables:
        quantifier = write_formula(Quantified("forall", effect.variables, TRUE)).removesuffix("(and))")
        text = f"{quantifier}{text})"
    return text


def _field(section: Group, keyword: str) -> Group:
    return next(value for word, value in pairwise(section) if word == keyword and isinstance(value, Group))


def _literals(effect: Group) -> Iterator[Group]:
    """The literals that an effect sets. An action's cost is none of them."""
    for item in items_of(effect):
        if item.head in ("when", "forall"):
            yield from _literals(groups_in(item)[1])
        elif not (item.head == "increase" and (groups_in(item) or "total-cost" in item)):
            yield item
