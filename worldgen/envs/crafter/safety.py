"""Fights, dodges, hides and sleeps."""

import math

from worldgen.envs.crafter.reach import FIT
from worldgen.envs.crafter.routes import WAYS
from worldgen.envs.crafter.shelter import Shelters, Site
from worldgen.envs.crafter.view import CAPACITY, distance
from worldgen.envs.crafter.walker import Walker
from worldgen.envs.crafter.words import ANIMALS, EVENTS, MOVE_TOWARD, RESTED

_SPARE = 4  # the health that must be left after one blow from each threat, or else the player hides
_HUNGRY = 2  # the food or drink at which to go out in spite of a threat
_STARVING = 1  # and in spite of several
_CALM_STEPS = 30
_SITE_KEPT = 8  # cells, within which a shelter that has been chosen is not given up for another
_SLEEP_STEPS = 10  # what a sleep is charged, so that the player does not nap at every chance


class Safety:
    def __init__(self, walker: Walker) -> None:
        self._walker, self._memory = walker, walker.memory
        self._site: Site | None = None
        self._is_hiding = False
        self._calm_from = 0  # the step at which no threat will have been seen for a while

    def reflex(self) -> str | None:
        """Hiding lasts until the danger has passed, or until hunger or thirst is the greater one."""
        threats, amounts = self._walker.threats, self._memory.view.amounts
        if threats:
            self._calm_from = self._memory.steps + _CALM_STEPS
        is_outnumbered = len(threats.biters) > 1
        if min(amounts["food"], amounts["drink"]) <= (_STARVING if is_outnumbered else _HUNGRY):
            self._is_hiding = False
        elif is_outnumbered or (threats and amounts["health"] - threats.total < _SPARE):
            self._is_hiding = True
        elif amounts["health"] >= FIT and (not threats.biters or Shelters(self._walker).is_enclosed()):
            self._is_hiding = False
        return self._fight() or self._dodge() or (self.hide() if self._is_hiding else None)

    def hide(self) -> str | None:
        """Returns the next command toward resting in a shelter, or None if there is none to be had."""
        shelters = Shelters(self._walker)
        if shelters.is_enclosed():
            self._site = None
            return "sleep" if self._walker.rulebook.allows("sleep") else "noop"
        site, _ = self._choose_site(shelters)
        command = shelters.build(site) if site else None
        self._site = site if command else None
        return command

    def sleep(self) -> str | None:
        """Sleeps in the open only if there is no shelter to be had."""
        if self._may_sleep_here():
            return "sleep"
        amounts = self._memory.view.amounts
        is_low_risk = self._memory.steps >= self._calm_from and amounts["health"] >= CAPACITY - 1
        is_overdue = amounts["energy"] == 0 and not self._walker.threats
        return self.hide() or ("sleep" if is_low_risk or is_overdue else None)

    def steps_to_sleep(self) -> float:
        return _SLEEP_STEPS + (0 if self._may_sleep_here() else self._choose_site(Shelters(self._walker))[1])

    def _fight(self) -> str | None:
        memory, threats = self._memory, self._walker.threats
        for way in (memory.view.facing or 0, *WAYS):
            cell = memory.position + way
            kind = memory.in_sight.get(cell)
            is_worth_it = cell in threats.shooters and not self._walker.rulebook.harm(f"kill_{kind}")
            if kind in ANIMALS and (cell in threats.biters or is_worth_it):
                return "do" if cell == memory.ahead else MOVE_TOWARD[way]
        return None

    def _dodge(self) -> str | None:
        walker, here = self._walker, self._memory.position
        if here not in walker.threats.in_line:
            return None
        return next((MOVE_TOWARD[way] for way in WAYS if walker.routes.cost(here + way) == 1), None)

    def _choose_site(self, shelters: Shelters) -> tuple[Site | None, float]:
        if site := self._site:
            away, work = distance(site.door, self._memory.position), shelters.work(site)
            if away < _SITE_KEPT and work < math.inf:
                return site, away + work
        return shelters.best_site()

    def _may_sleep_here(self) -> bool:
        walker, amounts = self._walker, self._memory.view.amounts
        is_peaceful = not any(map(walker.rulebook.harm, EVENTS))
        # A short sleep in the open is a risk that is worth taking once, for the achievement.
        is_a_nap = (
            min(amounts["energy"], amounts["health"]) >= CAPACITY - 1
            and RESTED not in walker.rulebook.scene.facts
        )
        return is_peaceful or (is_a_nap and not walker.threats) or Shelters(walker).is_enclosed()
