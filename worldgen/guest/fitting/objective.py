"""A robust least-squares objective, and the descent that lowers it."""

from collections.abc import Callable

import numpy as np
from scipy.optimize import least_squares

from .columns import Array
from .model import Model
from .scan import moved, plateau

CAUCHY = 2.4  # deviations. At this scale the loss is 95% efficient if the noise is normal
STEP = 1e-3  # of a difference quotient. It is wide enough for a simulator that returns float32
_FAILED = 1e12  # the residual where the simulator raises or gives NaN
_LEAST_EVALUATIONS, _MOST_EVALUATIONS = 3, 30


class Objective:
    def __init__(self, model: Model, residuals: Callable[[Array], Array]) -> None:
        """`residuals` takes a point, and gives an array of any shape, in standard deviations."""
        self.model, self._residuals = model, residuals
        self._costs: dict[tuple[float, ...], float] = {}

    def residuals(self, point: Array) -> Array:
        return np.nan_to_num(self._residuals(point).ravel(), nan=_FAILED).clip(-_FAILED, _FAILED)

    def cost(self, point: Array) -> float:
        """Cauchy's loss, so that outliers and steps on the wrong side of a jump weigh little."""
        if (key := tuple(self.model.values(point))) not in self._costs:
            self._costs[key] = CAUCHY**2 / 2 * float(np.log1p((self.residuals(point) / CAUCHY) ** 2).sum())
        return self._costs[key]

    def jacobian(self, point: Array, step: float = STEP) -> Array:
        """Its column is 0 for a parameter that acts only in jumps, such as an integer or a threshold."""
        here = self._residuals(point).ravel()
        jacobian = np.zeros((len(here), len(point)))
        for index in np.flatnonzero(~self.model.is_integer).tolist():
            parameter, slopes = self.model.parameters[index], []
            # A value that is small beside its linear range needs a smaller step.
            size = 1 if parameter.is_logarithmic else abs(point[index] - parameter.position_of(0))
            for change in np.array([-step, step]) * np.clip(size, 0.02, 1):
                position = point[index] + change
                there = (
                    self._residuals(moved(point, index, position)).ravel() if 0 <= position <= 1 else np.nan
                )
                slopes.append((there - here) / change)
            jacobian[:, index] = limited_slope(*slopes)
        return jacobian

    def descend(self, point: Array) -> Array:
        """Moves the parameters that act smoothly to the nearest minimum."""
        before, first = self.model.steps_left, self.jacobian(point)
        affordable = self.model.steps_left // max(1, before - self.model.steps_left)
        if not (free := first.any(axis=0)).any():
            return point
        # The first trust region is as large as the start is far from 0, so positions are shifted by 1.
        start = point[free] + 1

        def jacobian(shifted: Array) -> Array:
            whole = (
                first if np.array_equal(shifted, start) else self.jacobian(moved(point, free, shifted - 1))
            )
            return whole[:, free]

        found = least_squares(
            lambda shifted: self.residuals(moved(point, free, shifted - 1)),
            start,
            jacobian,
            bounds=(1, 2),
            loss=_reweighted_cauchy,
            f_scale=CAUCHY,
            ftol=1e-5,
            xtol=1e-9,
            max_nfev=int(np.clip(affordable, _LEAST_EVALUATIONS, _MOST_EVALUATIONS)),
        )
        return min(point, moved(point, free, found.x - 1), key=self.cost)

    def plateau(self, point: Array, index: int, rise: float) -> list[float]:
        """The lowest and highest position of one parameter at which the cost is at most that much higher."""
        return plateau(lambda other: self.cost(other) <= self.cost(point) + rise, point, index)


def limited_slope(backward: Array, forward: Array) -> Array:
    """Their mean. Where they disagree, one has crossed a jump or failed, and the gentler one counts."""
    gentler = np.where(np.isnan(backward) | (np.abs(forward) < np.abs(backward)), forward, backward)
    agree = np.abs(forward - backward) <= np.abs(gentler)
    return np.nan_to_num(np.where(agree, (forward + backward) / 2, gentler))


def _reweighted_cauchy(squares: Array) -> Array:
    """The loss and two derivatives. The second is left out, or the solver stalls far from a minimum."""
    return np.array([np.log1p(squares), 1 / (1 + squares), np.zeros_like(squares)])
