"""How likely each unexplored place is to hold a thing of some kind."""

from worldgen.envs.adapter import Scene
from worldgen.world import Knowledge

_FLOOR = 0.002  # no place is ruled out
_SHARE_OF_OTHER_KINDS = 0.05


def chances(knowledge: Knowledge, scene: Scene, kind: str) -> dict[str, float]:
    """By place, likeliest first. A kind with no priors is looked for where things usually are."""
    own = knowledge.priors.get(kind)
    by_kind: dict[str, float] = {}
    for place_kind in {scene.kinds.get(place, "") for place in scene.unexplored}:
        usual = sum(prior.get(place_kind, 0) for prior in knowledge.priors.values())
        usual /= max(1, len(knowledge.priors))
        chance = usual if own is None else own.get(place_kind, 0) + _SHARE_OF_OTHER_KINDS * usual
        by_kind[place_kind] = chance + _FLOOR
    found = {place: by_kind[scene.kinds.get(place, "")] for place in scene.unexplored}
    return dict(sorted(found.items(), key=lambda item: -item[1]))
