"""A task after grounding, with nothing pruned: the fast layer under `Planner` and `solve`."""

from _thread import allocate_lock  # what `threading.Lock` is, without that module's import time
from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

from worldgen_ext.budget import TooLarge
from worldgen_ext.grounding import Grounding
from worldgen_ext.pruning import reachable_values
from worldgen_ext.state_space import StateSpace
from worldgen_planner.compiler import compile_task
from worldgen_planner.diagnostics import LimitExceeded
from worldgen_planner.limits import DEFAULT_LIMITS, Limits, within
from worldgen_planner.model import Atom, Domain, Problem, State, Step
from worldgen_planner.search import Algorithm, Search

Packed: TypeAlias = bytes  # atom i is true if packed[i >> 3] >> (i & 7) & 1


class GroundTask:
    """States are bytes and operators are numbers. Threads may share one.

    It covers the states that have the problem's static facts and any of the fluents in `atoms`.
    """

    def __init__(self, domain: Domain, problem: Problem, limits: Limits = DEFAULT_LIMITS) -> None:
        self.domain, self.problem = domain, problem
        program, self._objects, self._predicates, self._schemas = compile_task(domain, problem)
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
        return frozenset(atom for atom in self.problem.init if atom.name not in fluents)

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
        return self.static <= state and self._bits.keys() >= state - self.static

    def pack(self, state: State) -> Packed:
        if not self.covers(state):
            raise ValueError("the task was not ground for this state")
        bits = self._bits
        return self._space.with_derived(self._task.pack([bits[atom] for atom in state - self.static]))

    def unpack(self, packed: Packed) -> State:
        return self.static.union(map(self.atoms.__getitem__, self.true_atoms(packed)))

    def solve(
        self, packed: Packed, optimal: bool = False, limits: Limits = DEFAULT_LIMITS
    ) -> list[int] | None:
        """A plan from the state, or None if there is none. What it sets up is kept for the next call."""
        algorithm: Algorithm = "optimal" if optimal else "greedy"
        with self._lock, within(limits) as budget:
            if algorithm not in self._searches:
                self._searches[algorithm] = Search(self._task, algorithm, from_initial_state=False)
            return self._searches[algorithm].run(packed, budget)

    def search_once(self, algorithm: Algorithm) -> Search:
        """A search that is pruned harder, and so is only for the initial state."""
        return Search(self._task, algorithm, from_initial_state=True)

    def reachable(self) -> tuple[State, State]:
        """With deletes ignored: the atoms that can be true, and those of them that can never be false."""
        values = list(zip(self.atoms, reachable_values(self._task), strict=True))
        possible = self.static.union(atom for atom, (can_be_true, _) in values if can_be_true)
        return possible, self.static.union(atom for atom, (_, can_be_false) in values if not can_be_false)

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
