"""An action's effect, flattened to one entry for each atom that it changes."""

from worldgen_planner.model import EQUALS, TRUE, Atom, Effect, Formula, Number, Variable, all_of
from worldgen_planner.reading.formulas import FormulaReader, Scope
from worldgen_planner.reading.source import Group, Node, Word

TOTAL_COST = "total-cost"

_NUMERIC = {"increase", "decrease", "assign", "scale-up", "scale-down"}
_CONDITIONAL = "write (when CONDITION EFFECT)"
_NOT_EFFECTS = {
    "if": f"did you mean when? {_CONDITIONAL}",
    "imply": _CONDITIONAL,
    "or": "an action has one outcome: split it in two, or use when",
    "exists": "make the variable a parameter, or use forall",
    EQUALS: "equality never changes",
}


class EffectReader:
    def __init__(self, formulas: FormulaReader, derived: set[str]) -> None:
        self.effects: list[Effect] = []
        self.cost: list[Number | Atom] = []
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
            self._numeric(node, scope, conditional=when != TRUE or bool(over))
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

    def _numeric(self, node: Group, scope: Scope, conditional: bool) -> None:
        if not self._formulas.has_parts(node, 2):
            return
        if node.head != "increase" or node[1] not in (TOTAL_COST, [TOTAL_COST]):
            self._source.unsupported(node, "numeric fluents")
        elif conditional:
            self._source.unsupported(node, "costs inside when or forall")
        else:
            if ("function", TOTAL_COST) not in self._source.declarations:
                message, hint = "total-cost is not declared", "add (:functions (total-cost) - number)"
                self._source.report("fault", "undeclared-function", node, message, hint)
            self._formulas.needs.setdefault(":action-costs", node)
            self._add_cost(node[2], scope)

    def _add_cost(self, node: Node, scope: Scope) -> None:
        term: Number | Atom | None = None
        if isinstance(node, Word):
            term = self._formulas.number(node)
        elif node.head == "+":
            for part in node[1:]:
                self._add_cost(part, scope)
        elif node.head in ("-", "*", "/", TOTAL_COST):
            self._source.unsupported(node, "numeric fluents and arithmetic")
        else:
            term = self._formulas.function(node, scope)
        if term is not None:
            self.cost.append(term)
