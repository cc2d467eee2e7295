"""Chooses actions in a simulator.

`survey` finds out what kind of problem it poses, and `choice` picks a method for it: `dynamic_programming`,
`expectimax` over a `fitted_value`, `beam` or `cross_entropy`. All of them step it through `model`.
"""
