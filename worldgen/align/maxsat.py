"""Weighted MaxSAT by Z3. Formulas are SMT-LIB text, which Z3 reads far faster than Python builds terms."""

from collections.abc import Iterable

import z3


def cheapest_model(
    variables: Iterable[str], hard: Iterable[str], soft: Iterable[tuple[str, int]]
) -> set[str]:
    """The true variables of a model of `hard` in which the soft formulas that fail weigh least."""
    solver = z3.Optimize(ctx=z3.Context())  # a shared context would let earlier problems sway the ties
    lines = [
        *(f"(declare-const {name} Bool)" for name in variables),
        *(f"(assert {formula})" for formula in hard),
        *(f"(assert-soft {formula} :weight {weight})" for formula, weight in soft),
    ]
    solver.from_string("\n".join(lines))
    if solver.check() != z3.sat:  # Z3 takes Ctrl-C for itself, and answers "unknown"
        raise KeyboardInterrupt
    model = solver.model()
    return {name.name() for name in model.decls() if z3.is_true(model[name])}
