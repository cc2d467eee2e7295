"""Estimates from the text where each kind of thing lies, and how it starts. No one place is remembered."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from worldgen.agent.belief import about_kinds
from worldgen.envs.adapter import Scene, Vocabulary

_WORTH_OF_A_PRIOR = 20  # what the world said before counts as this many looks
_WORTH_OF_A_FACT = 3  # likewise, for how a kind of thing starts


class PriorEstimator:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._shown: dict[str, bool] = {}  # the facts about kinds that the text has settled
        self._starts: dict[str, Counter[bool]] = defaultdict(Counter)  # first values, as of "closed cabinet"
        self._seen: list[tuple[str, set[str]]] = []  # this episode's places: the kind, and the kinds found
        # For a kind of thing and a kind of place, counted in the episodes that hold such a thing at all.
        self._looks: dict[str, Counter[str]] = defaultdict(Counter)
        self._finds: dict[str, Counter[str]] = defaultdict(Counter)

    def note(self, before: Scene, after: Scene) -> None:
        """Counts what one step showed."""
        kinds, hiding = after.kinds, self._vocabulary.hiding
        for atom in sorted(after.denied - before.denied):
            self._shown.setdefault(about_kinds(atom, kinds), False)
        for atom in sorted(after.facts - before.facts):
            if atom.name in self._vocabulary.kind_level:
                self._shown[about_kinds(atom, kinds)] = True
        for atom in sorted(before.unseen - after.unseen):
            if atom.args and kinds.keys() >= set(atom.args):
                self._starts[about_kinds(atom, kinds)][atom in after.facts] += 1
        if hiding:
            for place in set(before.unexplored) - set(after.unexplored):
                lying = [atom.args for atom in after.facts if atom.name == hiding.predicate]
                found = {kinds.get(thing, thing) for thing, where in lying if where == place}
                self._seen.append((kinds.get(place, ""), found))

    def end_episode(self) -> None:
        for kind in set().union(*(found for _, found in self._seen)):
            self._looks[kind].update(place for place, _ in self._seen)
            self._finds[kind].update(place for place, found in self._seen if kind in found)
        self._seen = []

    def facts(self, stated: Mapping[str, bool]) -> dict[str, bool]:
        """Returns the facts about kinds. How a kind starts goes by majority, with what the world `stated`."""
        usual = {}
        for fact, votes in self._starts.items():
            if votes[True] or fact in stated:
                usual[fact] = votes[True] + _WORTH_OF_A_FACT * stated.get(fact, False) > votes[False]
        return usual | self._shown

    def priors(self, stated: Mapping[str, Mapping[str, float]]) -> dict[str, dict[str, float]]:
        """Returns, for each kind of thing, the chance that one place of each kind holds one."""
        priors = {kind: dict(prior) for kind, prior in stated.items()}
        for kind, finds in sorted(self._finds.items()):
            old, worth = (stated[kind], _WORTH_OF_A_PRIOR) if kind in stated else ({}, 1)
            priors[kind] = {}
            for place in sorted({*old, *finds}):
                chance = (worth * old.get(place, 0) + finds[place]) / (worth + self._looks[kind][place])
                priors[kind][place] = round(chance, 3)
        return priors
