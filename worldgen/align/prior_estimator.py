"""Counts what the text shows of kinds: where they lie, and how they start. No room is remembered."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from worldgen.agent.belief import about_kinds
from worldgen.envs.adapter import Scene, Vocabulary

_WORTH_OF_A_PRIOR = 20  # what the world said before counts as this many looks


class PriorEstimator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._shown: dict[str, bool] = {}
        self._starts: dict[str, Counter[bool]] = defaultdict(Counter)
        self._room: list[tuple[str, set[str]]] = []  # each place's kind, with the kinds first found in it
        self._looks: dict[str, Counter[str]] = defaultdict(Counter)  # in the rooms that hold the kind
        self._finds: dict[str, Counter[str]] = defaultdict(Counter)

    def note(self, before: Scene, after: Scene) -> None:
        kinds, hiding = after.kinds, self._vocabulary.hiding
        for atom in sorted(after.denied - before.denied):
            self._shown.setdefault(about_kinds(atom, kinds), False)
        for atom in sorted(after.facts - before.facts):
            if atom.name in self._vocabulary.kind_level:
                self._shown[about_kinds(atom, kinds)] = True
        for atom in sorted(before.unseen - after.unseen):
            self._starts[about_kinds(atom, kinds)][atom in after.facts] += 1
        for place in set(before.unexplored) - set(after.unexplored):
            lying = (atom.args for atom in after.facts if hiding and atom.name == hiding.predicate)
            self._room.append((kinds[place], {kinds[thing] for thing, where in lying if where == place}))

    def leave_room(self) -> None:
        for kind in set().union(*(found for _, found in self._room)):
            self._looks[kind].update(place for place, _ in self._room)
            self._finds[kind].update(place for place, found in self._room if kind in found)
        self._room = []

    def facts(self, stated: Mapping[str, bool]) -> dict[str, bool]:
        """How things start is by majority, and what the world `stated` has three votes."""
        usual = {
            fact: votes[True] + 3 * stated.get(fact, False) > votes[False]
            for fact, votes in self._starts.items()
            if votes[True] or fact in stated
        }
        return usual | self._shown

    def priors(self, stated: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
        """The chance that one place of each kind holds the kind, in a room that has it at all."""
        priors = {kind: dict(prior) for kind, prior in stated.items()}
        for kind, finds in sorted(self._finds.items()):
            old, worth = (stated[kind], _WORTH_OF_A_PRIOR) if kind in stated else ({}, 1)
            priors[kind] = {
                place: round(
                    (worth * old.get(place, 0) + finds[place]) / (worth + self._looks[kind][place]), 3
                )
                for place in sorted({*old, *finds})
            }
        return priors
