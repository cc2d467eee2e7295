"""Looks for a way to win a text game: best-first width search over the attributes of its objects.

A state is worth expanding if it makes some fact, or pair of facts, true for the first time (Lipovetzky and
Geffner). States are reached by replaying their commands, since a game may hold what cannot be copied.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any

from .games import LoadedGame, attributes, own_solution

_DEEPEST = 4  # of the lists and dicts in an attribute


def way_on(seed: int, sent: list[str], plan: list[str], budget: int) -> list[str]:
    """Returns commands that win after those sent: the plan so far, the game's own solution, or a new one."""
    taken = _after(seed, sent).history
    if plan and (game := _after(seed, [*taken, *plan])).won:
        return game.history[len(taken) :]
    own = own_solution(seed) or []
    for start in reversed(range(len(own))):  # the player may have taken its first steps already
        if (game := _after(seed, [*taken, *own[start:]])).won:
            return game.history[len(taken) :]
    return (find_win(seed, budget, taken) or taken)[len(taken) :]


def possible(seed: int, sent: list[str]) -> list[str]:
    return _after(seed, sent).actions


def _after(seed: int, sent: list[str]) -> LoadedGame:
    """Plays the commands, but for those that the game does not list when their turn comes."""
    game = LoadedGame(seed)
    for command in sent:
        if command in game.actions and not game.over:
            game.step(command)
    return game


def find_win(seed: int, budget: int, taken: Sequence[str] = ()) -> list[str] | None:
    """Returns a winning sequence that begins with those `taken`. `budget` is in steps of the game."""
    start = _facts(LoadedGame(seed, taken))
    states, seen = {start}, set[Any]()
    queue: list[tuple[int, float, int, list[str]]] = [(0, 0, 0, list(taken))]
    while queue and budget > 0:
        *_, commands = heapq.heappop(queue)
        game = LoadedGame(seed, commands)
        before = _facts(game)
        for action in game.actions:
            game.step(action)
            budget -= 1
            if game.won:
                return [*commands, action]
            if (facts := _facts(game)) == before:  # most actions change nothing, and need no replay
                continue
            if facts not in states and not game.over:
                states.add(facts)
                width = _novelty(sorted(facts - start), seen)
                heapq.heappush(queue, (width, -game.inner.score, len(commands), [*commands, action]))
            game = LoadedGame(seed, commands)
            budget -= len(commands) + 1
    return None


def _novelty(changed: list[str], seen: set[Any]) -> int:
    """The size of the smallest set of these facts that is new; 3 if none up to pairs is."""
    pairs = set(combinations(changed, 2))
    width = 1 if not seen.issuperset(changed) else 2 if not seen >= pairs else 3
    seen.update(changed, pairs)
    return width


def _facts(game: LoadedGame) -> frozenset[str]:
    objects, labels, counts = game.objects(), {}, Counter[str]()
    for item in objects:
        name = f"{type(item).__name__} {getattr(item, 'name', '')}"
        counts[name] += 1
        labels[id(item)] = f"{name} {counts[name]}"
    return frozenset(
        fact for item in objects for fact in _leaves(attributes(item), labels[id(item)], labels, 0)
    )


def _leaves(value: Any, path: str, labels: dict[int, str], depth: int) -> Iterator[str]:
    if value is None or isinstance(value, int | float | str) or id(value) in labels:
        yield f"{path}={labels.get(id(value), value)}"
    elif isinstance(value, dict) and depth < _DEEPEST:
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{labels.get(id(key), key)}", labels, depth + 1)
    elif isinstance(value, list | tuple | set) and depth < _DEEPEST:
        for item in value:
            yield from _leaves(item, path, labels, depth + 1)
