"""An action's effect, flattened to one entry for each atom or number that it changes."""

from worldgen_planner.model import EQUALS, TOTAL_COST, TRUE, Atom, Effect, Formula, Update, Variable, all_of
from worldgen_planner.reading.expressions import check_cost
from worldgen_planner.reading.formulas import FormulaReader, Scope
from worldgen_planner.reading.source import Group, Node, Word

_NUMERIC = {"increase", "decrease", "assign", "scale-up", "scale-down"}
_CONDITIONAL = "write (when CONDITION EFFECT)"
_NOT_EFFECTS = {
    "if": f"did you mean when? {_CONDITIONAL}",
    "imply": _CONDITIONAL,
    "or": "an action has one outcome: split it in two, or use when",
    "exists": "make the variable a parameter, or use forall",
    EQUALS: "equality never changes; to set a number, write (assign (function ...) VALUE)",
    **dict.fromkeys(("<", "<=", ">=", ">"), "a comparison belongs in the precondition, or in a when"),
    **dict.fromkeys(("+", "-"), "write (increase (function ...) AMOUNT), or decrease"),
}


class EffectReader:
    def __init__(self, formulas: FormulaReader, derived: set[str]) -> None:
        self.effects: list[Effect] = []
        self.updates: list[Update] = []
        self._formulas = formulas
        self._source = formulas.source
        self._derived = derived

    def read(self, node: Node, scope: Scope, when: Formula = TRUE, over: tuple[Variable, ...] = ()) -> None:
        formulas = self._formulas
        if isinstance(node, Word):
            self._source.error("bad-effect", node, f"expected an effect in parentheses, found {node}")
        elif not node or node.head == "and":
            for part in node[1:]:
                self.read(part, scope, when, over)
        elif node.head in ("forall", "when"):
            formulas.needs.setdefault(":conditional-effects", node)
            if not formulas.has_parts(node, 2):
                return
            if node.head == "when":
                self.read(node[2], scope, all_of(when, formulas.condition(node[1], scope)), over)
            else:
                variables, inner = formulas.quantify(node[1], scope)
                self.read(node[2], inner, when, over + variables)
        elif node.head in _NUMERIC and node.head not in formulas.domain.predicates:
            self._update(node, scope, when, over)
        elif node.head != "not" or formulas.has_parts(node, 1):
            value = node.head != "not"
            if atom := self._changed_atom(node if value else node[1], scope):
                self.effects.append(Effect(atom, value, when, over))

    def _changed_atom(self, node: Node, scope: Scope) -> Atom | None:
        if isinstance(node, Word) or node.head in ("and", "not", "forall", "when"):
            self._source.error(
                "bad-effect", node, "in an effect, not takes one atom", "negate each by itself"
            )
        elif node.head in self._derived:
            self._source.error("bad-effect", node[0], f"{node.head} is derived, so no action can change it")
        elif node.head in self._formulas.domain.predicates:
            return self._formulas.atom(node, scope)
        elif node.head in ("probabilistic", "oneof"):
            self._source.unsupported(node, "effects with several outcomes")
        elif node.head in _NOT_EFFECTS:
            message = f"{node.head} is not allowed in an effect"
            self._source.error("bad-effect", node[0], message, _NOT_EFFECTS[node.head])
        else:
            return self._formulas.atom(node, scope)
        return None

    def _update(self, node: Group, scope: Scope, when: Formula, over: tuple[Variable, ...]) -> None:
        if not self._formulas.has_parts(node, 2):
            return
        expressions = self._formulas.expressions
        target, amount = expressions.function(node[1], scope), expressions.read(node[2], scope)
        if target == TOTAL_COST:
            if ("function", TOTAL_COST.name) not in self._source.declarations:
                message, hint = "total-cost is not declared", "add (:functions (total-cost) - number)"
                self._source.report("fault", "undeclared-function", node, message, hint)
            if node.head == "increase" and isinstance(amount, int | float):
                check_cost(self._source, node[2], amount)
        self._formulas.needs.setdefault(":action-costs" if target == TOTAL_COST else ":numeric-fluents", node)
        if target is not None:
            self.updates.append(Update(str(node.head), target, amount, when, over))
