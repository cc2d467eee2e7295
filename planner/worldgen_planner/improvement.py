"""Makes a plan cheaper, by five searches that take turns and share the best plan so far."""

import random
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice, repeat
from typing import TypeAlias

from worldgen_ext.astar import AStarSearch
from worldgen_ext.bounded import BoundedSearch
from worldgen_ext.budget import Budget, OutOfMemory, Paused
from worldgen_ext.neighbourhood import NeighbourhoodSearch
from worldgen_ext.pruning import narrow, prune
from worldgen_ext.shortening import shorten
from worldgen_ext.state_space import StateSpace
from worldgen_ext.task import Task
from worldgen_ext.weighted import WeightedSearch
from worldgen_planner.limits import overflow
from worldgen_planner.model import Atom
from worldgen_planner.narrowing import Narrowing

_TURN = 2_000_000  # work
_SHORTENING_WORK = 20_000_000
_WEIGHTS = (5, 3, 2, 1.5)
_SMALLEST_NEIGHBOURHOOD = 2000  # states
_TURNS_IN_A_PART = 5  # at least
_BLIND_SHARE = 0.4  # of the searches in parts

_Turns: TypeAlias = Iterator[None]  # a search that stops after each turn. It ends only with a proof.


def cheaper_plans(
    task: Task, atoms: Sequence[Atom], packed: bytes, plan: list[int], budget: Budget
) -> Iterator[list[int]]:
    """Yields ever cheaper plans than this one, and ends when it is proved that the last is the cheapest."""
    pruned = prune(task, packed, keeps_metric=True)
    origins = [pruned.operator_origin(number) for number in range(pruned.operator_count)]
    numbers = {origin: number for number, origin in enumerate(origins)}
    kept = [numbers[operator] for operator in plan if operator in numbers]
    if kept != plan:
        yield [origins[number] for number in kept]
    names = [atoms[pruned.atom_origin(number)] for number in range(pruned.fluent_count)]
    for cheaper in _Improvement(pruned, names, pruned.project(task, packed), kept, budget).plans():
        yield [origins[number] for number in cheaper]
    if task.has_overflowed:
        raise overflow()


class _Improvement:
    def __init__(
        self, task: Task, atoms: Sequence[Atom], start: bytes, plan: list[int], budget: Budget
    ) -> None:
        self._atoms = atoms
        self._task, self._start, self._budget, self._space = task, start, budget, StateSpace(task)
        self._plan, self._cost = plan, self._space.cost(start, plan)

    def plans(self) -> Iterator[list[int]]:
        """Gives each turn to the search that is furthest behind its share of the work."""
        budget = self._budget
        shares = {
            self._around(): 2,
            self._with_falling_weights(): 3,
            self._restarts(): 3,
            self._in_parts(): 4,
            self._astar(): 1,
        }
        spent, held = dict.fromkeys(shares, 0.0), dict.fromkeys(shares, 0)
        while True:
            turns = min(spent, key=spent.__getitem__)
            work_before, cost_before = budget.work_left, self._cost
            budget.held_by_others = sum(held.values()) - held[turns]
            try:
                next(turns)
            except StopIteration:
                return
            except OutOfMemory:  # the others go on, with its memory
                del spent[turns], held[turns]
                if not spent:
                    raise
                continue
            spent[turns] += max(work_before - budget.work_left, _TURN / 100) / shares[turns]
            held[turns] = budget.held
            if self._cost < cost_before:
                yield self._plan

    def _astar(self) -> _Turns:
        search = AStarSearch(self._task)
        search.bound = self._cost
        search.start(self._start)
        yield from self._run(search)
        _accept_proof(search)

    def _with_falling_weights(self) -> _Turns:
        """Restarting weighted A* (Richter, Thayer and Ruml, 2010): each plan found lowers the weight."""
        search = WeightedSearch(self._task, self._budget)
        for seed, weight in enumerate(chain(_WEIGHTS, repeat(1))):
            search.bound = self._cost
            search.start(self._start, [], weight, self._step_cost(), 0, seed)
            for has_found in self._progress(search):
                yield
                if has_found:
                    break
            else:
                _accept_proof(search)
                return

    def _restarts(self) -> _Turns:
        """Short searches from a random point of the plan, with blurred costs. A few of them are long."""
        search, chance = WeightedSearch(self._task, self._budget), random.Random(0)
        for seed in count(1):
            prefix = self._prefix(chance, empty_share=0.25)
            weight, noise = chance.choice([1.2, 1.5, 2, 3, 5]), chance.choice([0, 0.2, 0.5])
            search.bound = self._cost
            search.start(self._start, prefix, weight, self._step_cost(), noise, seed)
            deadline = search.evaluations + 10 * (len(self._plan) - len(prefix) + 20) * _length(seed)
            for _ in self._progress(search, _TURN // 10):
                yield
                if search.evaluations > deadline:
                    break
            yield

    def _in_parts(self) -> _Turns:
        """Short searches in random parts of the task, blind or guided. A few of them are long."""
        chance = random.Random(0)
        narrowing = Narrowing(self._atoms, chance)
        for seed in count(1):
            prefix = self._prefix(chance, empty_share=0.5)
            state, *later = self._states()[len(prefix) :]
            added = {atom for one in later for atom in self._task.true_fluents(one)}
            true = set(self._task.true_fluents(state))
            part = narrow(self._task, state, narrowing.barred_atoms(true | added, added - true), self._budget)
            start = part.project(self._task, state)
            search: NeighbourhoodSearch | WeightedSearch
            if chance.random() < _BLIND_SHARE:
                search = NeighbourhoodSearch(part)
                search.start(start, [], 0)
            else:
                search = WeightedSearch(part, self._budget)
                search.start(start, [], chance.choice([1, 1.5, 2, 3]), self._step_cost(), 0, seed)
            turns = self._progress(search, part=part, prefix=prefix)
            yield from (None for _ in islice(turns, _TURNS_IN_A_PART * _length(seed)))
            yield

    def _around(self) -> _Turns:
        """Searches ever wider around the plan, and starts small again whenever there is a new one."""
        search, size = NeighbourhoodSearch(self._task), _SMALLEST_NEIGHBOURHOOD
        while True:
            search.bound = cost = self._cost
            search.start(self._start, self._plan, size)
            yield from self._run(search)
            yield
            size = min(2 * size, 2**30) if self._cost == cost else max(size // 4, _SMALLEST_NEIGHBOURHOOD)

    def _run(self, search: BoundedSearch) -> _Turns:
        return (None for _ in self._progress(search))

    def _progress(
        self, search: BoundedSearch, work: int = _TURN, part: Task | None = None, prefix: Sequence[int] = ()
    ) -> Iterator[bool]:
        """Runs a search to its end, and says after each turn whether it has found a plan.

        A search of a `part` of the task begins where `prefix` ends.
        """
        spent = self._space.cost(self._start, list(prefix))
        while True:
            search.bound = min(search.bound, self._cost - spent)
            try:
                plan = search.advance(self._budget, work)
            except Paused:
                yield False
                continue
            if plan is None:
                return
            if part:
                plan = [*prefix, *map(part.operator_origin, plan)]
            for one in (plan, shorten(self._space, self._start, plan, _SHORTENING_WORK)):
                if (cost := self._space.cost(self._start, one)) < self._cost:
                    self._plan, self._cost = one, cost
            yield True

    def _prefix(self, chance: random.Random, empty_share: float) -> list[int]:
        return [] if chance.random() < empty_share else self._plan[: int(chance.random() * len(self._plan))]

    def _states(self) -> list[bytes]:
        states = [self._space.with_derived(self._start)]
        for operator in self._plan:
            states.append(self._space.apply(operator, states[-1]))
        return states

    def _step_cost(self) -> float:
        return max(abs(self._cost), 1) / max(len(self._plan), 1)


def _length(number: int) -> int:
    """1, 2, 1, 4, 1, 2, 1, 8: each length of search gets as much work, since the right one is unknown."""
    return number & -number


def _accept_proof(search: BoundedSearch) -> None:
    if search.has_overflowed:
        raise overflow()
