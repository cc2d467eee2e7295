"""Learning by acting: chooses the steps that teach the most about each action's rule.

- `suspects` keeps what may still be a condition of an action, and says how likely a step is to work.
- `prior` guesses from the names which literals are conditions.
- `pool` finds states that the present rules can reach, and `relations` evaluates formulas in them.
- `join` finds the promising steps in those states.
- `design` decides which action to try next, and when to stop.
"""

from worldgen.align.experimenter.design import Experimenter

__all__ = ["Experimenter"]
