"""Any number of typed objects, and any well-typed state of them, as unknowns for Z3."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from typing import Any, Literal, NamedTuple, TypeAlias

import z3

from worldgen_planner.model import ROOT_TYPE, Domain, Variable

Term: TypeAlias = Any  # Z3 has no type stubs

EFFORT = 1_000_000  # Z3's own count of work for one question, so that answers do not depend on the load
MAX_SECONDS = 10  # for the work that it does not count
MAX_CASES = 700  # of one quantifier, when it is written out


class SolverAnswer(NamedTuple):
    verdict: Literal["possible", "impossible", "unknown"]
    model: Any = None


class Mention(NamedTuple):
    """A fact or a cost function that a question depends on."""

    term: Callable[[str, Sequence[Term]], Term]
    name: str
    args: Sequence[Term]


class Universe:
    """The domains share objects and facts by name, and each reads types by its own hierarchy."""

    def __init__(self, *domains: Domain) -> None:
        self.context = z3.Context()  # its own, since threads cannot share one
        self.sort = z3.DeclareSort("Object", self.context)
        self.mentions: list[Mention] = []
        self.variables: dict[int, Term] = {}  # by Z3's id
        self._quantifiers: list[tuple[Sequence[Term], Term, Term]] = []
        self._domains = domains
        self._memberships: dict[tuple[int, tuple[str, ...]], Term] = {}
        self._symbols: dict[tuple[str, str, int], Term] = {}

        # Z3's sorts are never empty. Elements with the last tag are not objects, so a problem can have none.
        types = dict.fromkeys(name for domain in domains for name in (ROOT_TYPE, *domain.types))
        tag_sort, tags = z3.EnumSort("Type", [f"t{n}" for n in range(len(types) + 1)], ctx=self.context)
        self.tags = dict(zip(types, tags, strict=False))
        self.tag_of = z3.Function("type", self.sort, tag_sort)

        self._constant_types = {name: kinds[0] for item in domains for name, kinds in item.constants.items()}
        names = dict.fromkeys(name for item in domains for name in (*item.constants, *sorted(item.borrowed)))
        self.constants = {name: self.unknown() for name in names}
        given = [
            self.tag_of(term) == self.tags[self._constant_types[name]]
            if name in self._constant_types
            else self.tag_of(term) != tags[-1]
            for name, term in self.constants.items()
        ]
        self._given = self.all_of([*given, z3.Distinct(*self.constants.values())] if given else [])

    def begin(self) -> None:
        """Forgets the formulas of earlier questions."""
        self.mentions, self.variables, self._quantifiers = [], {}, []

    def all_of(self, parts: Iterable[Term]) -> Term:
        return self._join(z3.Z3_mk_and, list(parts))

    def any_of(self, parts: Iterable[Term]) -> Term:
        return self._join(z3.Z3_mk_or, list(parts))

    def unknown(self) -> Term:
        return z3.FreshConst(self.sort)

    def variable(self) -> Term:
        """An unknown for a quantifier to bind."""
        term = self.unknown()
        self.variables[term.get_id()] = term
        return term

    def for_all(self, bound: Sequence[Term], body: Term) -> Term:
        if not bound:
            return body
        # With the same names for their variables, Z3 sees at a glance that two formulas are the same.
        names = [z3.Const(f"x{number}", self.sort) for number in range(len(bound))]
        whole = z3.ForAll(names, z3.substitute(body, *zip(bound, names, strict=True)))
        self._quantifiers.append((bound, body, whole))
        return whole

    def exists(self, bound: Sequence[Term], body: Term) -> Term:
        return z3.Not(self.for_all(bound, z3.Not(body))) if bound else body

    def symbol(self, role: str, name: str, args: Sequence[Term], *, numeric: bool = False) -> Term:
        """An unknown relation or integer function of objects: one for each role, name and arity."""
        if (key := (role, name, len(args))) not in self._symbols:
            result = z3.IntSort(self.context) if numeric else z3.BoolSort(self.context)
            self._symbols[key] = z3.Function(f"f{len(self._symbols)}", *[self.sort] * len(args), result)
        return self._symbols[key](*args)

    def fits(self, domain: Domain, args: Sequence[Term], parameters: Sequence[Variable]) -> Term:
        pairs = zip(args, parameters, strict=True)
        return self.all_of(self._is_a(domain, arg, parameter.types) for arg, parameter in pairs)

    def fact(self, name: str, args: Sequence[Term]) -> Term:
        """Whether it is in the state, which holds only facts that one of the domains can express."""
        self.mentions.append(Mention(self.fact, name, args))
        well_typed = self.any_of(
            self.fits(domain, args, wanted) for domain, wanted in self._declared(name, len(args))
        )
        return self.all_of([well_typed, self.symbol("fact", name, args)])

    def may_stand(self, term: Term, name: str, arity: int, position: int) -> Term:
        """Whether the object is of a type that one of the domains allows as that argument."""
        declared = self._declared(name, arity)
        return self.any_of(self._is_a(domain, term, wanted[position].types) for domain, wanted in declared)

    def value(self, name: str, args: Sequence[Term]) -> Term:
        """A cost function's value, which is never negative."""
        self.mentions.append(Mention(self.value, name, args))
        return z3.Abs(self.symbol("value", name, args, numeric=True))

    def solve(self, *claims: Term, size: int | None = None) -> SolverAnswer:
        """Can the claims all hold, with at most `size` objects besides the constants?"""
        solver = z3.SimpleSolver(ctx=self.context)
        solver.set(rlimit=EFFORT, timeout=MAX_SECONDS * 1000, ctrl_c=False)
        claim = self.all_of(claims)
        if size is not None:
            each, few = self.unknown(), [*self.constants.values(), *(self.unknown() for _ in range(size))]
            claim = self._written_out(claim, few)
            solver.add(z3.ForAll([each], self.any_of(each == one for one in few)))
        solver.add(self._given, claim)
        verdict = solver.check()
        if verdict == z3.sat:
            return SolverAnswer("possible", solver.model())
        return SolverAnswer("impossible" if verdict == z3.unsat else "unknown")

    def _declared(self, name: str, arity: int) -> list[tuple[Domain, Sequence[Variable]]]:
        return [
            (domain, domain.predicates[name])
            for domain in self._domains
            if name in domain.predicates and len(domain.predicates[name]) == arity
        ]

    def _written_out(self, claim: Term, objects: Sequence[Term]) -> Term:
        """Each quantifier, innermost first, becomes its cases: Z3 is poor at finding finite models."""
        done: list[tuple[Term, Term]] = []
        for bound, body, whole in self._quantifiers:
            inside = z3.substitute(body, *done)
            if len(objects) ** len(bound) > MAX_CASES:
                done.append((whole, z3.ForAll(bound, inside)))
            else:
                cases = product(objects, repeat=len(bound))
                done.append(
                    (
                        whole,
                        self.all_of(z3.substitute(inside, *zip(bound, case, strict=True)) for case in cases),
                    )
                )
        return z3.substitute(claim, *done)

    def _is_a(self, domain: Domain, term: Term, wanted: tuple[str, ...]) -> Term:
        if (key := (id(domain), wanted)) not in self._memberships:
            one = z3.Var(0, self.sort)
            fitting = [
                tag for name, tag in self.tags.items() if not domain.supertypes(name).isdisjoint(wanted)
            ]
            result = self.any_of(self.tag_of(one) == tag for tag in fitting)
            for name, types in domain.constants.items():
                if types != (self._constant_types[name],):  # it has several, or another in the other domain
                    fits = not domain.supertypes(*types).isdisjoint(wanted)
                    result = z3.If(one == self.constants[name], fits, result)
            self._memberships[key] = result
        return z3.substitute_vars(self._memberships[key], term)

    def _join(self, make: Any, parts: Sequence[Term]) -> Term:
        """Many times faster than z3.And and z3.Or, which convert each part to the sort that it has."""
        array = (z3.Ast * len(parts))(*(part.as_ast() for part in parts))
        return z3.BoolRef(make(self.context.ref(), len(parts), array), self.context)
