"""Says whether the data settles a parameter, and if not, why."""

from collections.abc import Sequence

from worldgen.guest.fitting.parameters import Parameter
from worldgen.runs.events import FittedParameter

_WIDE = 0.1  # of the value, on either side of it
_NEAR_ZERO = 0.01  # of a range that holds 0. Beside a value of about 0, any interval would be wide
_AT_BOUND = 1e-4  # of the range


def described(
    parameter: Parameter, position: float, ends: Sequence[float], tied: Sequence[str]
) -> FittedParameter:
    """`position` and the interval's `ends` run from 0 to 1. `tied` names those that can make up for it."""
    value, low, high = map(parameter.value_at, (position, *ends))
    width = max(value - low, high - value)
    is_about_zero = low <= 0 <= high and width <= _NEAR_ZERO * (parameter.high - parameter.low)
    is_wide = width > _WIDE * abs(value) and not is_about_zero
    if is_wide and tied:
        unsettled = f"the data settles it only in combination with {', '.join(tied)}"
    elif (low, high) == (parameter.low, parameter.high):
        unsettled = "it has no clear effect on these transitions"
    elif not _AT_BOUND < parameter.position_of(value) < 1 - _AT_BOUND:
        unsettled = "it is at an end of its range, so the best value may lie beyond"
    elif is_wide:
        unsettled = f"any value from {low:.4g} to {high:.4g} fits about as well"
    else:
        unsettled = ""
    return FittedParameter(
        name=parameter.name, value=value, before=parameter.value, interval=(low, high), unsettled=unsettled
    )
