"""Any number of typed objects, and any well-typed state of them, as unknowns for Z3."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import inf
from typing import Any, Literal, NamedTuple

import z3

from worldgen.checks.pddl.amounts import Amount, Arithmetic, Term
from worldgen.checks.pddl.watchdog import watched
from worldgen_planner.model import ROOT_TYPE, TOTAL_COST, Atom, Domain, Variable

EFFORT = 1_000_000  # Z3's own count of work for one question, so that answers do not depend on the load
SETUP_WORK = 10_000  # stands for building a question, which Z3 does not count
MAX_CASES = 700  # of one quantifier, when it is written out


class SolverAnswer(NamedTuple):
    verdict: Literal["possible", "impossible", "unknown"]
    model: Any = None


class Mention(NamedTuple):
    """A fact or a number that a question depends on."""

    numeric: bool
    name: str
    args: Sequence[Term]


class Universe:
    """The domains share objects and facts by name, and each reads types by its own hierarchy.

    `work` is the allowance for all questions together. Callers look at `is_out_of_work` between them.
    """

    def __init__(self, *domains: Domain, overflow: bool = True, work: float = inf) -> None:
        self.is_out_of_work = work <= 0
        self._work_left = work  # before Z3's own count is taken off
        self.context = z3.Context()  # its own, since threads cannot share one
        self.sort = z3.DeclareSort("Object", self.context)
        self.arithmetic = Arithmetic(self.context, overflow=overflow)
        self.mentions: list[Mention] = []
        self.variables: dict[int, Term] = {}  # by Z3's id
        self._quantifiers: list[tuple[Sequence[Term], Term, Term]] = []
        self._domains = domains
        prices = (term for domain in domains for action in domain.actions.values() for term in action.cost)
        self._cost_functions = {term.name for term in prices if isinstance(term, Atom)}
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
        whole = z3.ForAll(*self._renamed(bound, body))
        self._quantifiers.append((bound, body, whole))
        return whole

    def exists(self, bound: Sequence[Term], body: Term) -> Term:
        return z3.Not(self.for_all(bound, z3.Not(body))) if bound else body

    def total(self, bound: Sequence[Term], body: Term) -> Term:
        """The sum over all objects. Unless they are few, Z3 knows only that equal terms have equal sums."""
        if not bound:
            return body
        summands = z3.Lambda(*self._renamed(bound, body))
        whole = z3.Function("sum", summands.sort(), z3.IntSort(self.context))(summands)
        self._quantifiers.append((bound, body, whole))
        return whole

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
        mention = Mention(False, name, args)
        self.mentions.append(mention)
        return self.all_of([self.is_well_typed(mention), self.symbol("fact", name, args)])

    def number(self, name: str, args: Sequence[Term]) -> Amount:
        """A function's value. The reader lets no cost be negative, and gives the total cost a value."""
        mention = Mention(True, name, args)
        self.mentions.append(mention)
        amount = self.symbol("value", name, args, numeric=True)
        defined = [self.is_well_typed(mention), self.arithmetic.in_range(amount)]
        if name != TOTAL_COST.name:
            defined.append(self.symbol("defined", name, args))
        return Amount(self.all_of(defined), z3.Abs(amount) if name in self._cost_functions else amount)

    def is_well_typed(self, mention: Mention) -> Term:
        return self.any_of(
            self.fits(domain, mention.args, wanted) for domain, wanted in self._declared(mention)
        )

    def may_stand(self, term: Term, mention: Mention, position: int) -> Term:
        """Whether the object is of a type that one of the domains allows as that argument."""
        declared = self._declared(mention)
        return self.any_of(self._is_a(domain, term, wanted[position].types) for domain, wanted in declared)

    def solve(self, *claims: Term, size: int | None = None) -> SolverAnswer:
        """Can the claims all hold, with at most `size` objects besides the constants?"""
        solver = z3.SimpleSolver(ctx=self.context)
        solver.set(rlimit=EFFORT, ctrl_c=False)
        claim = self.all_of(claims)
        if size is not None:
            each, few = self.unknown(), [*self.constants.values(), *(self.unknown() for _ in range(size))]
            claim = self._written_out(claim, few)
            solver.add(z3.ForAll([each], self.any_of(each == one for one in few)))
        solver.add(self._given, claim)
        with watched(solver):
            verdict = solver.check()
        self._work_left -= SETUP_WORK
        # Z3's count runs on through all the solvers of a context.
        self.is_out_of_work = solver.statistics().get_key_value("rlimit count") >= self._work_left
        if verdict == z3.sat:
            return SolverAnswer("possible", solver.model())
        return SolverAnswer("impossible" if verdict == z3.unsat else "unknown")

    def _declared(self, mention: Mention) -> list[tuple[Domain, Sequence[Variable]]]:
        numeric, name, args = mention
        tables = [(domain, domain.functions if numeric else domain.predicates) for domain in self._domains]
        return [
            (domain, table[name])
            for domain, table in tables
            if name in table and len(table[name]) == len(args)
        ]

    def _renamed(self, bound: Sequence[Term], body: Term) -> tuple[list[Term], Term]:
        """With the same names for their variables, Z3 sees at a glance that two formulas are the same."""
        names = [z3.Const(f"x{number}", self.sort) for number in range(len(bound))]
        return names, z3.substitute(body, *zip(bound, names, strict=True))

    def _written_out(self, claim: Term, objects: Sequence[Term]) -> Term:
        """Each quantifier and sum, innermost first, becomes its cases: Z3 is poor at finite models."""
        done: list[tuple[Term, Term]] = []
        # Some of the objects may be one and the same, and a sum counts each once.
        is_new = {
            one.get_id(): self.all_of(one != other for other in objects[:n]) for n, one in enumerate(objects)
        }
        for bound, body, whole in self._quantifiers:
            inside = z3.substitute(body, *done)
            if len(objects) ** len(bound) > MAX_CASES:
                done.append((whole, z3.ForAll(bound, inside) if z3.is_bool(whole) else whole))
                continue
            cases = list(product(objects, repeat=len(bound)))
            parts = [z3.substitute(inside, *zip(bound, case, strict=True)) for case in cases]
            if z3.is_bool(whole):
                done.append((whole, self.all_of(parts)))
            else:
                counted = [self.all_of(is_new[one.get_id()] for one in case) for case in cases]
                done.append((whole, z3.Sum([z3.If(*pair, 0) for pair in zip(counted, parts, strict=True)])))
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
