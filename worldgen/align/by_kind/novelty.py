"""A bounded search for the nearest state in which one of many operators applies."""

from collections.abc import Callable, Iterator

from worldgen.align.cases import indices
from worldgen_planner import GroundTask

_MOST_STATES = 600


def nearest(
    task: GroundTask, moves: set[int], delays: dict[int, float], is_new: Callable[[int, bytes], bool]
) -> tuple[int, ...]:
    """The path to the trial for which steps and delay together are least."""
    best: tuple[int, ...] = ()
    lowest, least_delay = float("inf"), min(delays.values())
    for state, path, operators in _novel_states(task, moves):
        if len(path) + least_delay >= lowest:
            break
        for operator in delays.keys() & operators:
            if len(path) + delays[operator] < lowest and is_new(operator, state):
                best, lowest = (*path, operator), len(path) + delays[operator]
    return best


def _novel_states(task: GroundTask, moves: set[int]) -> Iterator[tuple[bytes, tuple[int, ...], list[int]]]:
    """Breadth first, keeping the states that make a new pair of literals true, as in IW(2).

    Many situations cannot be reached at all, and a complete search would take too long to prove it.
    """
    width = 8 * len(task.initial)
    seen: dict[int, int] = {}  # for a literal, those that have been true with it

    def literal_bits(state: bytes) -> int:
        bits = int.from_bytes(state, "little")
        return bits | (bits ^ (1 << width) - 1) << width

    queue: list[tuple[bytes, tuple[int, ...]]] = [(task.initial, ())]
    visited = {task.initial}
    for state, path in queue:
        operators, before = task.applicable(state), literal_bits(state)
        yield state, path, operators
        for operator in operators if len(queue) < _MOST_STATES else ():
            if operator in moves and (successor := task.apply(operator, state)) not in visited:
                visited.add(successor)
                after = literal_bits(successor)
                if novel := [bit for bit in indices(after & ~before) if after & ~seen.get(bit, 0)]:
                    seen |= {bit: seen.get(bit, 0) | after for bit in novel}
                    queue.append((successor, (*path, operator)))
