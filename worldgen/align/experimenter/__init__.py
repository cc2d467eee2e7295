"""Learning by acting: chooses the steps that teach the most about each action's rule.

An experiment is a path to some state and one more step there, the trial, whose outcome answers a question.

- `design` decides which action to try next, and when to stop. `inquiry` chooses that action's trial.
- `suspects` keeps what may still be a condition of an action, and says how likely a step is to work.
- `prior`, `names` and `plausibility` guess at the conditions of an action that has never worked.
- `reach` and `pool` find states that the present rules lead to, and `relations` evaluates formulas in them.
- `join` finds the promising steps in those states, binding the parameters in the order that `ordering` gives.
- `questions` asks where the thresholds lie and what new numbers do, and `probing` plans the way there.
"""

from worldgen.align.experimenter.design import Experimenter

__all__ = ["Experimenter"]
