"""Atoms and conditions, with every name resolved and every argument's type checked."""

from collections.abc import Mapping
from typing import TypeAlias

from worldgen_planner.diagnostics import did_you_mean
from worldgen_planner.model import (
    EQUALS,
    ROOT_TYPE,
    TRUE,
    Atom,
    Comparison,
    Domain,
    Formula,
    Junction,
    Not,
    Quantified,
    Variable,
)
from worldgen_planner.reading.expressions import ExpressionReader
from worldgen_planner.reading.names import Types, fresh_name, is_name, read_variables
from worldgen_planner.reading.source import Group, Node, Source, Word

Scope: TypeAlias = Mapping[str, Variable]

_EQUALITY = (Variable("?a"), Variable("?b"))
_QUANTIFIER_REQUIREMENTS = {"forall": ":universal-preconditions", "exists": ":existential-preconditions"}
_FOREIGN_WORDS = {"implies": "imply", "if": "imply", "when": "imply", "exist": "exists", "equal": "="}
_FOREIGN_COMPARISONS = {"==": "=", "=>": ">=", "=<": "<=", "!=": "(not (= ...))", "<>": "(not (= ...))"}


class FormulaReader:
    def __init__(self, source: Source, domain: Domain, objects: Types, *, in_domain: bool) -> None:
        self.source = source
        self.domain = domain
        self.owner = "this formula"  # for messages: what the variables in scope belong to
        self.needs: dict[str, Node] = {}  # each requirement, with the first text that needs it
        self.borrowed: set[str] = set()
        self._in_domain = in_domain
        self._objects = {name: (name, types) for name, types in objects.items()}
        self._supertypes: dict[tuple[str, ...], set[str]] = {}
        self.expressions = ExpressionReader(self, in_domain=in_domain)

    def condition(self, node: Node, scope: Scope) -> Formula:
        if isinstance(node, Word):
            self.source.error("bad-formula", node, f"expected a condition in parentheses, found {node}")
            return TRUE
        head = node.head
        if not node:
            return TRUE
        if head == "and":
            return Junction("and", tuple([self.condition(part, scope) for part in node[1:]]))
        if head == "or":
            self.needs.setdefault(":disjunctive-preconditions", node)
            return Junction("or", tuple([self.condition(part, scope) for part in node[1:]]))
        if head == "not":
            return self._negation(node, scope) if self.has_parts(node, 1) else TRUE
        if head == "imply":
            self.needs.setdefault(":disjunctive-preconditions", node)
            if not self.has_parts(node, 2):
                return TRUE
            return Junction("or", (Not(self.condition(node[1], scope)), self.condition(node[2], scope)))
        if head in _QUANTIFIER_REQUIREMENTS:
            self.needs.setdefault(_QUANTIFIER_REQUIREMENTS[head], node)
            if not self.has_parts(node, 2):
                return TRUE
            variables, inner = self.quantify(node[1], scope)
            body = self.condition(node[2], inner)
            return Quantified("forall" if head == "forall" else "exists", variables, body)
        if head in ("<", ">", "<=", ">=") or (
            head == EQUALS and any(map(self.expressions.is_expression, node[1:]))
        ):
            return self._comparison(node, scope)
        if head == "preference" and head not in self.domain.predicates:
            self.source.unsupported(node, "preferences")
            return TRUE
        return self.atom(node, scope) or TRUE

    def _comparison(self, node: Group, scope: Scope) -> Formula:
        self.needs.setdefault(":numeric-fluents", node)
        if not self.has_parts(node, 2):
            return TRUE
        left, right = (self.expressions.read(side, scope) for side in node[1:])
        return Comparison(str(node.head), left, right)

    def _negation(self, node: Group, scope: Scope) -> Formula:
        part = self.condition(node[1], scope)
        if not (isinstance(part, Atom) and part.name == EQUALS):
            self.needs.setdefault(":negative-preconditions", node)
        return Not(part)

    def has_parts(self, node: Group, count: int) -> bool:
        if len(node) != count + 1:
            message = f"{node.head} takes {_counted(count, 'part')}, given {len(node) - 1}"
            self.source.error(
                "bad-formula", node, message, "join several with (and ...)" * (len(node) > count)
            )
        return len(node) == count + 1

    def quantify(self, listed: Node, scope: Scope) -> tuple[tuple[Variable, ...], Scope]:
        """The listed variables, and the scope inside them. One that hides another is renamed."""
        if isinstance(listed, Word):
            self.source.error("bad-formula", listed, "expected variables in parentheses")
            return (), scope
        inner = dict(scope)
        variables = []
        for variable in read_variables(self.source, listed, self.domain.types, distinct=True):
            name = written = variable.name
            if name in (taken := {outer.name for outer in inner.values()}):
                self.source.report("warning", "hidden-variable", listed, f"{name} hides an outer variable")
                name = fresh_name(name, taken)
                if written in inner:
                    inner[f" {inner[written].name}"] = inner[
                        written
                    ]  # out of reach, but its name stays taken
            inner[written] = variable._replace(name=name)
            variables.append(inner[written])
        return tuple(variables), inner

    def atom(self, node: Group, scope: Scope) -> Atom | None:
        head = node.head
        if head == EQUALS:
            self.needs.setdefault(":equality", node)
            return self.application(node, _EQUALITY, scope)
        if (parameters := self.domain.predicates.get(head)) is not None:
            return self.application(node, parameters, scope)
        if not head and len(node) == 3 and node[1] in ("<", "<=", "=", ">=", ">"):
            self.source.error(
                "bad-formula", node, "a comparison begins with its sign", f"write ({node[1]} A B)"
            )
        elif not head:
            self.source.error(
                "bad-formula", node, "expected a predicate after (", "join several with (and ...)"
            )
        elif head in _FOREIGN_WORDS and any(isinstance(part, Group) for part in node):
            hint = f"did you mean {_FOREIGN_WORDS[head]}?"
            self.source.error("bad-formula", node[0], f"{head} is not allowed in a condition", hint)
        elif head in _FOREIGN_COMPARISONS:
            hint = f"did you mean {_FOREIGN_COMPARISONS[head]}?"
            self.source.error("bad-formula", node[0], f"{head} is not a comparison in PDDL", hint)
        elif head in self.domain.functions:
            hint = f"compare it, as in (> ({head} ...) 0), or change it with assign, increase or decrease"
            self.source.error("bad-formula", node[0], f"{head} is a number, not a fact", hint)
        else:
            hint = did_you_mean(head, self.domain.predicates) or "add it to :predicates"
            self.source.error("undeclared-predicate", node[0], f"predicate {head} is not declared", hint)
        return None

    def is_object(self, word: str) -> bool:
        return word in self._objects

    def application(self, node: Group, parameters: tuple[Variable, ...], scope: Scope) -> Atom | None:
        name = str(node[0])
        if len(node) - 1 != len(parameters):
            message = f"{name} takes {_counted(len(parameters), 'argument')}, given {len(node) - 1}"
            declared = " ".join([name, *(parameter.name for parameter in parameters)])
            self.source.error("wrong-arity", node[0], message, f"it is declared as ({declared})")
            return None
        args: list[str] = []
        for word, parameter in zip(node[1:], parameters, strict=True):
            if isinstance(word, Group):
                self.source.error("bad-formula", word, f"an argument of {name} must be a name or a variable")
                return None
            term, types = scope.get(word) or self._objects.get(word) or self._undeclared(word, scope)
            args.append(term)
            if types != parameter.types and not self._fits(term, types, parameter.types):
                wanted, found = " or ".join(parameter.types), " or ".join(types)
                message = f"argument {len(args)} of {name} must be a {wanted}; {word} is a {found}"
                self.source.report("fault", "wrong-type", word, message)
        return Atom(name, tuple(args))

    def _undeclared(self, word: Word, scope: Scope) -> tuple[str, tuple[str, ...]]:
        if word[0] == "?":
            hint = did_you_mean(word, [name for name in scope if name[0] == "?"])
            message = f"variable {word} is not a parameter of {self.owner}"
            self.source.error("undeclared-variable", word, message, hint or "declare it, or quantify it")
        elif not is_name(word):
            self.source.error("bad-name", word, f"{word} cannot be an argument")
        elif not self._in_domain:
            hint = did_you_mean(word, self._objects) or "add it to :objects"
            self.source.error("undeclared-object", word, f"object {word} is not declared", hint)
        else:
            self.borrowed.add(str(word))
            hint = f"did you mean ?{word}?" if f"?{word}" in scope else did_you_mean(word, self._objects)
            message = f"constant {word} is not declared"
            self.source.report("fault", "undeclared-constant", word, message, hint or "add it to :constants")
        return str(word), ()

    def _fits(self, term: str, types: tuple[str, ...], wanted: tuple[str, ...]) -> bool:
        if not all(name in self.domain.types or name == ROOT_TYPE for name in (*types, *wanted)):
            return True  # reported as undeclared
        # An object has all of its types, while a variable may have any one of them.
        cases = [(name,) for name in types] if term[0] == "?" else [types]
        for case in cases:
            if case not in self._supertypes:
                self._supertypes[case] = self.domain.supertypes(*case)
            if case and self._supertypes[case].isdisjoint(wanted):
                return False
        return True


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"
