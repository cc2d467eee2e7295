"""Writes a repaired domain into the text of the first, so that its layout and comments stay."""

import logging
from collections import Counter
from collections.abc import Mapping

from worldgen.align.action_text import edit_action
from worldgen.align.formula_text import groups_in
from worldgen.align.splicing import Splicer, comments_in
from worldgen_planner import Domain, PddlError, parse_domain, write_domain
from worldgen_planner.model import TOTAL_COST, TRUE, Action, Effect, Update, conjuncts
from worldgen_planner.reading.source import Group

_DECLARATIONS = (":requirements", ":types", ":constants", ":predicates", ":functions")  # in PDDL's order

_logger = logging.getLogger(__name__)


def rewritten(text: str, domain: Domain) -> str:
    """`text`, edited where it differs from `domain`. No comment is lost, whatever becomes of its line."""
    old = parse_domain(text).value
    if old == domain:
        return text
    fresh = write_domain(domain)
    try:
        edited = _with_requirements(_with_rules(_with_declarations(text, old, domain), domain))
        is_faithful = _meaning(edited) == _meaning(fresh)
    except PddlError:
        is_faithful = False
    if not is_faithful:
        _logger.warning("the domain could not be edited in place; it is written anew, under its comments")
        edited = "\n".join([*comments_in(text.replace("\r", "")), _with_requirements(fresh)])
    return edited.replace("\n", "\r\n") if "\r\n" in text else edited


def _with_declarations(text: str, old: Domain, new: Domain) -> str:
    """Adds the names that the text lacks. The actions have no rules."""
    constants = [
        f"{name} - {kind}" if new.types else name
        for name, kinds in new.constants.items()
        if name not in old.constants
        for kind in kinds
    ]
    text = _with_entries(text, ":constants", constants)

    actions = {name: action for name, action in new.actions.items() if name not in old.actions}
    lacking = new._replace(
        predicates={name: slots for name, slots in new.predicates.items() if name not in old.predicates},
        functions={name: slots for name, slots in new.functions.items() if name not in old.functions},
        actions={name: Action(name, action.parameters) for name, action in actions.items()},
    )
    written = Splicer(write_domain(lacking))
    for section in written.sections:
        if section.head == ":predicates":
            text = _with_entries(text, ":predicates", [written.text_of(entry) for entry in section[1:]])
        elif section.head == ":functions":
            declared = [entry for entry in groups_in(section) if entry.head in lacking.functions]
            if TOTAL_COST.name in _function_names(
                text
            ):  # the reader lists it only once it is more than a cost
                declared = [entry for entry in declared if entry.head != TOTAL_COST.name]
            text = _with_entries(text, ":functions", [f"{written.text_of(one)} - number" for one in declared])
        elif section.head == ":action":
            splicer = Splicer(text)
            splicer.insert_after(splicer.sections[-1], f"\n\n  {written.text_of(section)}")
            text = splicer.result()
    return text


def _function_names(text: str) -> set[object]:
    sections = [section for section in Splicer(text).sections if section.head == ":functions"]
    return {entry.head for section in sections for entry in groups_in(section)}


def _with_rules(text: str, new: Domain) -> str:
    """Edits the preconditions and effects."""
    old = parse_domain(text).value
    splicer = Splicer(text)
    changed = [name for name, action in new.actions.items() if action != old.actions[name]]
    for name in changed:
        _add_missing_fields(splicer, _action_sections(splicer)[name], new.actions[name])
    splicer = Splicer(splicer.result())
    for name in changed:
        edit_action(
            splicer, _action_sections(splicer)[name], old.actions[name], new.actions[name], old.predicates
        )
    return splicer.result()


def _with_requirements(text: str) -> str:
    """Declares each requirement that the reader finds missing."""
    diagnostics = parse_domain(text).diagnostics
    missing = [item.message.split()[-1] for item in diagnostics if item.code == "missing-requirement"]
    return _with_entries(text, ":requirements", missing)


def _with_entries(text: str, keyword: str, entries: list[str]) -> str:
    """Adds entries to a section of declarations, which is made if there is none."""
    if not entries:
        return text
    splicer = Splicer(text)
    section = next((section for section in splicer.sections if section.head == keyword), None)
    if section is None:
        earlier = _DECLARATIONS[: _DECLARATIONS.index(keyword)]
        later = [section for section in splicer.sections if section.head not in earlier]
        splicer.insert_before(later[0], f"({keyword})\n{splicer.margin(later[0])}")
        return _with_entries(splicer.result(), keyword, entries)
    ends_untyped = keyword == ":constants" and len(section) > 1 and section[-2] != "-"
    if ends_untyped:  # a type that came after those names would be theirs too
        splicer.insert_before(section[1], " ".join(entries) + " ")
    else:
        splicer.extend(section, entries)
    return splicer.result()


def _add_missing_fields(splicer: Splicer, section: Group, action: Action) -> None:
    """Gives the section an empty field for each that it lacks and that the action needs."""
    needs = {":precondition": action.precondition != TRUE, ":effect": bool(action.effects or action.updates)}
    missing = [
        f"{keyword} (and)" for keyword, is_needed in needs.items() if is_needed and keyword not in section
    ]
    if not missing:
        return
    new_line = "\n" + (splicer.margin(section[2]) if len(section) > 2 else splicer.margin(section) + "  ")
    effect = next((node for node in section if node == ":effect"), None)
    if effect is None:
        splicer.insert_after(section[-1], new_line + new_line.join(missing))
    else:
        splicer.insert_before(effect, missing[0] + new_line)


def _action_sections(splicer: Splicer) -> Mapping[str, Group]:
    return {str(section[1]): section for section in splicer.sections if section.head == ":action"}


def _meaning(text: str) -> object:
    """The domain that the text defines, apart from the order of conditions and effects."""
    domain = parse_domain(text).value
    actions = {
        name: (
            action._replace(precondition=TRUE, effects=(), updates=()),
            set(conjuncts(action.precondition)),
            set(map(_unordered, action.effects)),
            Counter(map(_unordered, action.updates)),  # two that are alike add up
        )
        for name, action in domain.actions.items()
    }
    return domain._replace(actions={}), actions


def _unordered(effect: Effect | Update) -> object:
    return effect._replace(condition=TRUE), frozenset(conjuncts(effect.condition))
