"""Decides whether a vital sign is to be seen to now, and how. The lower it is, the more steps it is worth."""

from collections import defaultdict

from worldgen.agent.embodied.abstraction import SPARE_LIFE, refill
from worldgen.agent.embodied.agenda import Agenda, Intention
from worldgen.envs.rulebook import Rulebook
from worldgen_planner import Atom

_FIRST_WORTH = 1.6  # steps, for the first unit that is missing; each further one doubles it
_DIRE = 4  # a need that has fallen to this is seen to however far off that is
_DESPERATE = 2  # and at this, even at the cost of a vital sign that is lower still


def most_pressing(agenda: Agenda, rulebook: Rulebook) -> Intention | None:
    body, worthwhile = rulebook.body, []
    for term in body.vitals:
        level = int(rulebook.scene.values[term])
        if level < body.capacity and (remedy := _best_remedy(agenda, rulebook, term, level)):
            steps, worth = agenda.charged(remedy), _FIRST_WORTH * 2 ** (body.capacity - 1 - level)
            if steps <= worth or (level <= _DIRE and term in body.needs):
                worthwhile.append((steps / worth, remedy))
    return min(worthwhile, key=lambda pair: pair[0])[1] if worthwhile else None


def _best_remedy(agenda: Agenda, rulebook: Rulebook, term: Atom, level: int) -> Intention | None:
    """Weighs the planner's plan against each single action that helps, by the steps for each unit gained."""
    goal, rates = refill(term, level), []
    for option in [agenda.intention(goal), *agenda.sources(term, goal)]:
        if option and (gain := _gain(option, rulebook, term)) > 0:
            rates.append((option.steps / min(gain, rulebook.body.capacity - level), option))
    return min(rates, key=lambda pair: pair[0])[1] if rates else None


def _gain(option: Intention, rulebook: Rulebook, term: Atom) -> float:
    """Returns 0 for a plan that only moves the want from one vital sign to another."""
    body, values = rulebook.body, rulebook.scene.values
    losses: dict[Atom, float] = defaultdict(float)
    for action in option.plan:
        for vital in body.vitals:
            losses[vital] += max(0, -rulebook.rules[action].expected(vital))
    for vital, loss in losses.items():
        least = SPARE_LIFE if vital == body.life else 0
        if loss and values[vital] - loss <= max(least, values[term] if values[term] > _DESPERATE else 0):
            return 0
    return 0 if losses[term] else sum(rulebook.rules[action].expected(term) for action in option.plan)
