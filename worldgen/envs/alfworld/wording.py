"""How people word chores, as statistics: learned from instructions, and used to read new ones.

Naive Bayes tells the template. IBM Model 1 aligns words with the item and the target.
"""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, NonNegativeFloat, PositiveInt

from worldgen.envs.alfworld.goals import Chore

READINGS = 6

# What follows one of these says where a thing comes from or what it is near, and is seldom the target.
_ASIDE = {
    "from",
    "off",
    "out",
    "near",
    "next",
    "by",
    "beside",
    "above",
    "below",
    "under",
    "left",
    "right",
    "with",
}
_ONWARD = {"put", "place", "and", "then", "into", "onto", "inside"}
_ROUNDS = 8
_LEAST_EVIDENCE = 0.12


class Wording(BaseModel):
    model_config = ConfigDict(extra="forbid")

    credit: str = ""
    chores: dict[
        Annotated[str, Field(pattern=r"^\w+ \w+ \w+$")], PositiveInt
    ]  # "hot egg fridge": the number of instructions
    cues: dict[str, dict[str, PositiveInt]]  # for each template, the instructions that hold each word
    meanings: dict[str, dict[str, NonNegativeFloat]]  # for a word or pair, the chance that it names each kind

    @property
    def kinds(self) -> set[str]:
        return {kind for chore in self.chores for kind in chore.split()[1:]}

    def read(self, sentence: str, room: Collection[str], items: Collection[str]) -> list[Chore]:
        """The likeliest chores, best first; none if no word seems to name an item."""
        words = _words(sentence)
        seen = Counter({Chore(*chore.split()): count for chore, count in self.chores.items()})
        lamps = {chore.target for chore in seen if chore.template == "look"}
        items = {*items, *(chore.item for chore in seen)} - lamps
        named = {kind: self._evidence(kind, words, is_target=False) for kind in sorted(items)}
        named = {kind: evidence for kind, evidence in named.items() if evidence >= _LEAST_EVIDENCE}
        targets = {kind: self._evidence(kind, words, is_target=True) for kind in sorted({*room, *lamps})}
        done_to = {(chore.template, chore.item) for chore in seen}
        put_in = {(chore.item, chore.target) for chore in seen}
        templates = self._templates(words, seen)
        scores = {
            Chore(template, item, target): templates[template]
            + 2 * math.log(named[item] * (targets[target] + 0.03))
            + (template == "place" or (template, item) in done_to)
            + ((item, target) in put_in)
            for template, item, target in product(templates, named, targets)
            if (template == "look") == (target in lamps)
        }
        return sorted(scores, key=lambda chore: -scores[chore])[:READINGS]

    def _templates(self, words: Sequence[str], seen: Counter[Chore]) -> dict[str, float]:
        """A word's absence counts too: "put a fork in the drawer" says nothing of washing."""
        known = sorted({word for cues in self.cues.values() for word in cues})
        scores = {}
        for template, cues in self.cues.items():
            total = sum(count for chore, count in seen.items() if chore.template == template)
            chances = {word: min(0.99, (cues.get(word, 0) + 0.3) / (total + 1)) for word in known}
            scores[template] = sum(math.log(p if word in words else 1 - p) for word, p in chances.items())
        return scores

    def _evidence(self, kind: str, words: Sequence[str], *, is_target: bool) -> float:
        """How surely the sentence names the kind. An item tends to come early, and a target late."""
        best, is_aside = 0.0, False
        for index, word in enumerate(words):
            is_aside = word in _ASIDE or (is_aside and word not in _ONWARD and not _leads_on(words, index))
            phrases = [words[index : index + length] for length in (1, 2, 3)]
            spelt = any("".join(phrase) == kind for phrase in phrases)
            partly = len(word) > 3 and (kind.startswith(word) or kind.endswith(word))
            learned = max(self.meanings.get(" ".join(phrase), {}).get(kind, 0) for phrase in phrases[:2])
            lateness = index / len(words)
            weight = (0.6 + 0.4 * lateness if is_target else 1 - 0.5 * lateness) * (0.4 if is_aside else 1)
            best = max(best, weight * max(spelt, 0.35 * partly, learned))
        return best


def learn_wording(examples: Iterable[tuple[str, Chore]], credit: str) -> Wording:
    sentences = [(_words(sentence), chore) for sentence, chore in examples]
    uses = Counter(phrase for words, _ in sentences for phrase in _phrases(words))
    aligned = _aligned(sentences)
    meanings: dict[str, dict[str, float]] = defaultdict(dict)
    for (kind, phrase), count in sorted(aligned.items()):
        if kind and uses[phrase] > 1 and (chance := count / (uses[phrase] + 1)) >= _LEAST_EVIDENCE / 2:
            meanings[phrase][kind] = round(chance, 2)
    cues: dict[str, Counter[str]] = defaultdict(Counter)
    for words, chore in sentences:  # a word for a thing says little of what is done with it
        cues[chore.template].update(
            {w for w in words if uses[w] > 1 and sum(meanings.get(w, {}).values()) < 0.5}
        )
    chores = Counter(" ".join(chore) for _, chore in sentences)
    return Wording(credit=credit, chores=chores, cues={**cues}, meanings=meanings)


def _aligned(sentences: Sequence[tuple[list[str], Chore]]) -> dict[tuple[str, str], float]:
    """How often each phrase is expected to have stood for each kind, and not for the template or nothing."""
    chance: dict[tuple[str, str], float] = defaultdict(lambda: 1.0)
    counts: dict[tuple[str, str], float] = {}
    for _ in range(_ROUNDS):
        counts, totals = defaultdict(float), defaultdict[str, float](float)
        for words, (template, item, target) in sentences:
            sources = {item: 1, target: 1, f"to {template}": 2, "": 4}
            for phrase in _phrases(words):
                whole = sum(share * chance[source, phrase] for source, share in sources.items())
                for source, share in sources.items():
                    counts[source, phrase] += (part := share * chance[source, phrase] / whole)
                    totals[source] += part
        chance = {
            (source, phrase): count / (totals[source] + 30) for (source, phrase), count in counts.items()
        }
    return {key: count for key, count in counts.items() if not key[0].startswith("to ")}


def _leads_on(words: Sequence[str], index: int) -> bool:
    """The "to" of "from the sink to the shelf" does, and that of "next to the sink" does not."""
    return words[index] == "to" and words[index - 1] not in _ASIDE


def _phrases(words: Sequence[str]) -> Iterator[str]:
    yield from dict.fromkeys(words)
    yield from dict.fromkeys(map(" ".join, pairwise(words)))


def _words(sentence: str) -> list[str]:
    words = re.findall(r"[a-z]+|\d+", sentence.lower())[:100]
    return [
        re.sub(r"(?<=ch|sh|.x|to)es$|(?<=.[^su])s$", "", word)
        for word in words
        if word not in ("a", "an", "the")
    ]
