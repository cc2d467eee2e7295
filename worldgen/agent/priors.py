"""How likely each unexplored place is to hold a thing of some kind."""

from collections.abc import Collection

from worldgen.envs.adapter import Scene
from worldgen.world import Knowledge

_FLOOR = 0.002  # no place is ruled out
_SHARE_OF_OTHER_KINDS = 0.05
_SHORTEST_NOUN = 4


def chances(knowledge: Knowledge, scene: Scene, kind: str) -> dict[str, float]:
    """Returns the chance for each unexplored place, likeliest first.

    A kind with no priors borrows those of one with a like name, or is looked for where things usually are.
    """
    own = knowledge.priors.get(_most_like(kind, knowledge.priors))
    places = {place for prior in knowledge.priors.values() for place in prior}
    by_kind: dict[str, float] = {}
    for place_kind in {scene.kinds.get(place, "") for place in scene.unexplored}:
        like = _most_like(place_kind, places)
        usual = sum(prior.get(like, 0) for prior in knowledge.priors.values())
        usual /= max(1, len(knowledge.priors))
        chance = usual if own is None else own.get(like, 0) + _SHARE_OF_OTHER_KINDS * usual
        by_kind[place_kind] = chance + _FLOOR
    found = {place: by_kind[scene.kinds.get(place, "")] for place in scene.unexplored}
    return dict(sorted(found.items(), key=lambda item: -item[1]))


def _most_like(kind: str, known: Collection[str]) -> str:
    """Returns the known kind that ends most alike. An English compound ends with what the thing is."""
    if kind in known:
        return kind
    if same := [one for one in known if one.lower().strip() == kind.lower()]:
        return min(same)
    for start in range(len(kind) - _SHORTEST_NOUN + 1):
        if alike := [one for one in known if one.endswith(kind[start:])]:
            return min(alike)
    return kind
