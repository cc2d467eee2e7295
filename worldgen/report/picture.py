"""Lays a domain out in three columns: the predicates that are read, the actions, and those that change."""

from collections.abc import Iterator, Mapping
from statistics import fmean
from typing import NamedTuple

from worldgen_planner import Domain
from worldgen_planner.model import EQUALS, literals

_SWEEPS = 4
_CHANGES = ("adds", "deletes")


class Link(NamedTuple):
    action: str
    predicate: str
    relation: str  # needs, forbids, consults, adds or deletes

    @property
    def changes(self) -> bool:
        return self.relation in _CHANGES


class Picture(NamedTuple):
    """Each column gives its names their heights, from 0 to 1."""

    read: dict[str, float]
    actions: dict[str, float]
    changed: dict[str, float]
    links: list[Link]


def picture(domain: Domain) -> Picture:
    links = [link for link in dict.fromkeys(_links(domain)) if link.predicate != EQUALS]
    actions = _spread(
        {name: at for at, name in enumerate([*domain.actions, *(link.action for link in links)])}
    )
    # Moving each name to the mean height of its neighbours undoes most crossings (Sugiyama's barycentres).
    for _ in range(_SWEEPS):
        read, changed = (
            _spread(
                _centres([(link.predicate, actions[link.action]) for link in links if link.changes == side])
            )
            for side in (False, True)
        )
        pulls = [(link.action, (changed if link.changes else read)[link.predicate]) for link in links]
        actions = _spread({**actions, **_centres(pulls)})
    return Picture(read, actions, changed, links)


def _links(domain: Domain) -> Iterator[Link]:
    for name, action in domain.actions.items():
        for atom, positive in literals(action.precondition):
            yield Link(name, atom.name, "needs" if positive else "forbids")
        for effect in action.effects:
            yield from (Link(name, atom.name, "consults") for atom, _ in literals(effect.condition))
            yield Link(name, effect.atom.name, "adds" if effect.value else "deletes")
    for axiom in domain.axioms:
        rule = f"rule for {axiom.name}"
        for atom, positive in literals(axiom.body):
            yield Link(rule, atom.name, "needs" if positive else "forbids")
        yield Link(rule, axiom.name, "adds")


def _centres(pulls: list[tuple[str, float]]) -> dict[str, float]:
    heights: dict[str, list[float]] = {}
    for name, height in pulls:
        heights.setdefault(name, []).append(height)
    return {name: fmean(values) for name, values in heights.items()}


def _spread(ranks: Mapping[str, float]) -> dict[str, float]:
    return {name: (at + 0.5) / len(ranks) for at, name in enumerate(sorted(ranks, key=ranks.__getitem__))}
