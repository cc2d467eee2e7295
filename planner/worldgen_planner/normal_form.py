"""Negation normal form: `not` stands only on atoms, by De Morgan's laws and their quantifier forms."""

from worldgen_planner.model import Atom, Comparison, Formula, Junction, Not, Quantified

_OPPOSITES = {"<": ">=", "<=": ">", ">=": "<", ">": "<="}


def normalise(formula: Formula, positive: bool = True) -> Formula:
    """Also flattens a junction inside one of its own kind, and merges such quantifiers."""
    if isinstance(formula, Atom):
        return formula if positive else Not(formula)
    if isinstance(formula, Comparison):
        if positive:
            return formula
        if formula.op in _OPPOSITES:
            return formula._replace(op=_OPPOSITES[formula.op])
        return Junction("or", (formula._replace(op="<"), formula._replace(op=">")))
    if isinstance(formula, Not):
        return normalise(formula.part, not positive)
    if isinstance(formula, Junction):
        junction = Junction("and" if (formula.op == "and") == positive else "or", ())
        parts = [
            inner for part in formula.parts for inner in operands(normalise(part, positive), junction.op)
        ]
        return parts[0] if len(parts) == 1 else Junction(junction.op, tuple(parts))
    body = normalise(formula.body, positive)
    outer = Quantified(
        "forall" if (formula.op == "forall") == positive else "exists", formula.variables, body
    )
    if isinstance(body, Quantified) and body.op == outer.op:
        names = [variable.name for variable in (*outer.variables, *body.variables)]
        if len(set(names)) == len(names):
            return Quantified(outer.op, outer.variables + body.variables, body.body)
    return outer


def operands(formula: Formula, op: str) -> tuple[Formula, ...]:
    """The parts that `op` joins to make this normalised formula."""
    return formula.parts if isinstance(formula, Junction) and formula.op == op else (formula,)
