"""A task after grounding, with nothing pruned: the fast layer under `Planner` and `solve`."""

from _thread import allocate_lock  # what `threading.Lock` is, without that module's import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TypeAlias

from worldgen_ext.budget import Budget, TooLarge
from worldgen_ext.grounding import Grounding
from worldgen_ext.reach import Reach
from worldgen_ext.state_space import StateSpace
from worldgen_planner.arithmetic import SCALE, Millionths, entry, read_entry
from worldgen_planner.compiler import compile_task
from worldgen_planner.diagnostics import LimitExceeded
from worldgen_planner.limits import DEFAULT_LIMITS, Limits, overflow, within
from worldgen_planner.model import EQUALS, Atom, Domain, Problem, State, Step
from worldgen_planner.numeric import first_amounts, with_totals
from worldgen_planner.search import Algorithm, Search

Packed: TypeAlias = bytes  # atom i is true if packed[i >> 3] >> (i & 7) & 1


class GroundTask:
    """States are bytes and operators are numbers. Threads may share one.

    It covers the states that have the problem's static facts and any of the fluents in `atoms`, with any
    values for the functions that change.
    """

    def __init__(self, domain: Domain, problem: Problem, limits: Limits = DEFAULT_LIMITS) -> None:
        self.domain, self.problem = domain, problem
        counting = with_totals(domain, problem)
        self._changing = counting.changing_functions()
        program, self._objects, self._predicates, self._schemas = compile_task(counting, problem)
        try:
            with within(limits) as budget:
                self._grounding = Grounding(program, budget, limits.ground_size)
        except TooLarge as error:
            raise LimitExceeded(self._blame(error.args[0], limits.ground_size)) from None
        self._task = self._grounding.task
        self._searches: dict[Algorithm, Search] = {}
        self._lock = allocate_lock()

    @cached_property
    def initial(self) -> Packed:
        return self._space.with_derived(self._task.initial_state)

    @property
    def operator_count(self) -> int:
        return self._task.operator_count

    @cached_property
    def atoms(self) -> Sequence[Atom]:
        """The fluent atoms that may be reachable."""
        return [self._named(key, self._predicates) for key in self._grounding.atom_keys()]

    @cached_property
    def static(self) -> State:
        fluents = self.domain.fluents()
        return frozenset(
            atom for atom in self.problem.init if atom.name not in fluents and not self._is_variable(atom)
        )

    def applicable(self, packed: Packed) -> list[int]:
        return self._space.applicable(packed)

    def apply(self, operator: int, packed: Packed) -> Packed:
        return self._space.apply(operator, packed)

    def is_goal(self, packed: Packed) -> bool:
        return self._space.is_goal(packed)

    def step(self, operator: int) -> Step:
        return self._named(self._grounding.operator_key(operator), self._schemas)

    def operator(self, step: Step) -> int | None:
        """None if no state that the task covers allows the step."""
        return self._operators.get(step)

    def true_atoms(self, packed: Packed) -> list[int]:
        return self._task.true_fluents(packed)

    def covers(self, state: State) -> bool:
        atoms, amounts = self._split(state)
        is_known = self._bits.keys() >= atoms and self._variables.keys() >= amounts.keys() >= self._valued
        return self.static <= state and is_known

    def pack(self, state: State) -> Packed:
        if not self.covers(state):
            raise ValueError("the task was not ground for this state")
        bits, (atoms, amounts) = self._bits, self._split(state)
        values = [None, *map(amounts.get, self._variables)][: self._task.variable_count]
        return self._space.with_derived(self._task.pack([bits[atom] for atom in atoms], values))

    def unpack(self, packed: Packed) -> State:
        values = zip(self._variables, self._task.values(packed)[1:], strict=True)
        entries = [entry(term, amount) for term, amount in values if amount is not None]
        return self.static.union(map(self.atoms.__getitem__, self.true_atoms(packed)), entries)

    def solve(
        self, packed: Packed, optimal: bool = False, limits: Limits = DEFAULT_LIMITS, *, improve: bool = False
    ) -> list[int] | None:
        """A plan from the state, or None if there is none. What it sets up is kept for the next call.

        With `improve`, it is the cheapest plan found within the limits.
        """
        algorithm: Algorithm = "optimal" if optimal else "greedy"
        plan = None
        try:
            with self._lock, within(limits) as budget:
                plan = self._search(algorithm, packed).run(packed, budget)
                if plan is not None and improve and not optimal:
                    for cheaper in self.cheaper_plans(packed, plan, budget):
                        plan = cheaper
        except LimitExceeded:
            if plan is None:
                raise
        if plan and self._changing:
            self.final_state(packed, plan)
        return plan

    def cheaper_plans(self, packed: Packed, plan: list[int], budget: Budget) -> Iterator[list[int]]:
        """Ends when it is proved that the last is the cheapest."""
        from worldgen_planner.improvement import cheaper_plans  # most runs never load it

        return cheaper_plans(self._task, self.atoms, packed, plan, budget)

    def final_state(self, packed: Packed, plan: Sequence[int]) -> Packed:
        """Runs a plan of a search. That left out the numbers that no condition reads, which may overflow."""
        space = StateSpace(self._task)
        with suppress(ValueError):
            for operator in plan:
                packed = space.apply(operator, packed)
            if not space.has_overflowed:
                return packed
        raise overflow()

    def search_once(self, algorithm: Algorithm) -> Search:
        """A search that is pruned harder, and so is only for the initial state."""
        return Search(self._task, algorithm, self._task.initial_state)

    def reachable(self) -> tuple[State, State]:
        """With deletes ignored: the atoms that can be true, and those of them that can never be false."""
        values = list(zip(self.atoms, self._reach.fluent_values(), strict=True))
        possible = self.static.union(atom for atom, (can_be_true, _) in values if can_be_true)
        return possible, self.static.union(atom for atom, (_, can_be_false) in values if not can_be_false)

    def intervals(self) -> dict[Atom, tuple[float, float]]:
        """For each function that changes, the least and the most that it may come to be."""
        ends = zip(self._variables, self._reach.intervals()[1:], strict=True)
        return {term: (low / SCALE + 0, high / SCALE + 0) for term, (low, high) in ends if low <= high}

    def _search(self, algorithm: Algorithm, packed: Packed) -> Search:
        if self._changing:  # the bounds on the numbers depend on the state
            return Search(self._task, algorithm, packed)
        if algorithm not in self._searches:
            self._searches[algorithm] = Search(self._task, algorithm, None)
        return self._searches[algorithm]

    def _split(self, state: State) -> tuple[State, dict[Atom, Millionths]]:
        """The state's fluent atoms, and the values of its functions that change."""
        atoms = state - self.static
        if not self._changing:
            return atoms, {}
        entries = {atom for atom in atoms if self._is_variable(atom)}
        return atoms - entries, {**self._defaults, **dict(map(read_entry, entries))}

    def _is_variable(self, atom: Atom) -> bool:
        return atom.name == EQUALS and read_entry(atom)[0].name in self._changing

    @cached_property
    def _variables(self) -> dict[Atom, None]:
        names = [name.removeprefix("= ") for name in self._predicates]
        return dict.fromkeys(self._named(key, names) for key in self._grounding.variable_keys())

    @cached_property
    def _valued(self) -> set[Atom]:
        """The variables that were ground as always having a value."""
        return self._variables.keys() & first_amounts(self.problem) if self._changing else set()

    @cached_property
    def _defaults(self) -> dict[Atom, Millionths]:
        values = first_amounts(self.problem._replace(init=frozenset()))
        return {term: values[term] for term in self._variables.keys() & values}

    @cached_property
    def _reach(self) -> Reach:
        return Reach(self._task, self._task.initial_state)

    @cached_property
    def _space(self) -> StateSpace:
        return StateSpace(self._task)

    @cached_property
    def _bits(self) -> dict[Atom, int]:
        return {atom: number for number, atom in enumerate(self.atoms)}

    @cached_property
    def _operators(self) -> dict[Step, int]:
        return {self.step(number): number for number in range(self.operator_count)}

    def _named(self, key: Sequence[int], names: Sequence[str]) -> Atom:
        return Atom(names[key[0]], tuple(map(self._objects.__getitem__, key[1:])))

    def _blame(self, schema: int, limit: int) -> str:
        kind = "action" if schema < len(self.domain.actions) else "derived predicate"
        culprit = "the goal" if schema < 0 else f"{kind} {self._schemas[schema]}"
        return (
            f"{culprit} takes the task past the limit of {limit:,} ground instances; "
            "give it fewer variables, narrower types, or conditions that tie its variables together"
        )
