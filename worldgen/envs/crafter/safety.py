"""Fights, dodges, hides and sleeps."""

from worldgen.envs.crafter.reach import FIT
from worldgen.envs.crafter.routes import WAYS
from worldgen.envs.crafter.shelter import Site, build, find_site, is_enclosed, is_sound
from worldgen.envs.crafter.view import CAPACITY, distance
from worldgen.envs.crafter.walker import Walker
from worldgen.envs.crafter.words import ANIMALS, EVENTS, MOVE_TOWARD

_WEAK = 4  # the health at which one threat is reason to hide
_STARVING = 1  # the food or drink at which to go out in spite of the threats
_SITE_KEPT = 8  # cells, within which a shelter that has been chosen is not given up for another
_SLEEP_STEPS = 10  # what a sleep is charged, so that the player does not nap at every chance
_NO_SHELTER_STEPS = 50


class Safety:
    def __init__(self, walker: Walker) -> None:
        self._walker, self._memory = walker, walker.memory
        self._site: Site | None = None
        self._is_hiding = False

    def reflex(self) -> str | None:
        """Hiding lasts until the danger has passed, or until hunger or thirst is the greater one."""
        threats, amounts = self._walker.threats, self._memory.view.amounts
        is_outnumbered = len(threats.biters) > 1
        if min(amounts["food"], amounts["drink"]) <= _STARVING:
            self._is_hiding = False
        elif is_outnumbered or (threats and amounts["health"] <= _WEAK):
            self._is_hiding = True
        elif amounts["health"] >= FIT:
            self._is_hiding = False
        return self._fight() or self._dodge() or (self.hide() if self._is_hiding else None)

    def hide(self) -> str | None:
        """Returns the next command toward resting in a shelter, or None if there is none to be had."""
        walker = self._walker
        if is_enclosed(self._memory, walker.terrain):
            self._site = None
            return "sleep" if walker.rulebook.allows("sleep") else "noop"
        site = self._find_site()
        command = build(self._memory, walker.terrain, walker.routes, site) if site else None
        self._site = site if command else None
        return command

    def sleep(self) -> str | None:
        if self._may_sleep_here():
            return "sleep"
        return self.hide() or (None if self._walker.threats else "sleep")

    def steps_to_sleep(self) -> float:
        if self._may_sleep_here():
            return _SLEEP_STEPS
        site = self._find_site()
        return _SLEEP_STEPS + site.cost if site else _NO_SHELTER_STEPS

    def _fight(self) -> str | None:
        memory, biters = self._memory, self._walker.threats.biters
        for way in (memory.view.facing or 0, *WAYS):
            if (cell := memory.position + way) in biters and memory.in_sight[cell] in ANIMALS:
                return "do" if cell == memory.ahead else MOVE_TOWARD[way]
        return None

    def _dodge(self) -> str | None:
        walker, here = self._walker, self._memory.position
        if here not in walker.threats.in_line:
            return None
        return next((MOVE_TOWARD[way] for way in WAYS if walker.routes.cost(here + way) == 1), None)

    def _find_site(self) -> Site | None:
        memory, walker, site = self._memory, self._walker, self._site
        if site and distance(site.door, memory.position) < _SITE_KEPT and is_sound(memory, walker.terrain, site):
            return site
        return find_site(memory, walker.terrain, walker.routes)

    def _may_sleep_here(self) -> bool:
        walker, amounts = self._walker, self._memory.view.amounts
        is_peaceful = not any(map(walker.rulebook.harm, EVENTS))
        is_a_safe_nap = min(amounts["energy"], amounts["health"]) >= CAPACITY - 1 and not walker.threats
        return is_peaceful or is_a_safe_nap or is_enclosed(self._memory, walker.terrain)
