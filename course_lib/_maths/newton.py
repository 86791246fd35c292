"""Newton's method, made safe for likelihoods that are flat or far from a parabola."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np


class Point(NamedTuple):
    """A log-likelihood at some coefficients, with its slope and minus its curvature."""

    at: np.ndarray
    height: float
    score: np.ndarray
    information: np.ndarray


Surface = Callable[[np.ndarray], Point]


class NoEstimate(ValueError):
    """These data have no finite, unique maximum-likelihood estimate.

    >>> voters = load("anes96")
    >>> refit = Refitter(smf.mnlogit("vote ~ age", voters).fit(disp=False))
    >>> try:
    ...     refit(1 * (voters["age"] > 50))
    ... except NoEstimate as reason:
    ...     print(reason)
    separation
    """


def newton_step(
    score: np.ndarray, information: np.ndarray, damping: float = 0.0
) -> np.ndarray:
    """Solve information @ step = score. Damping shortens it, most where it is flat."""
    curvatures, axes = np.linalg.eigh(information)
    # Positive curvatures make the step lead uphill, even from a dip or on a plateau.
    curvatures = np.abs(curvatures)
    curvatures = np.maximum(curvatures, 1e-14 * curvatures.max(initial=1e-16))
    return axes @ (score @ axes / (curvatures + damping))


def climb(
    surface: Surface,
    start: np.ndarray,
    axes: np.ndarray | None = None,
    close: float = 1e-10,
) -> Point:
    """Go uphill from `start`, until a last step would take under `close` off the deviance.

    Only moves along the orthonormal columns of `axes` are made, if it is given. Under
    separation the climb ends just below the ceiling: see `is_peak`.
    """
    axes = np.eye(len(start)) if axes is None else axes
    here, damping = surface(start), 0.0
    for _ in range(1000):
        if not is_finite(here):
            break
        score, information = here.score @ axes, axes.T @ here.information @ axes
        step = newton_step(score, information)
        if score @ step < close:
            return here._replace(at=here.at + axes @ step)
        if damping:
            step = newton_step(score, information, damping)
        there = surface(here.at + axes @ step)
        rounding = 1e-14 * (1 + abs(here.height))
        if is_finite(there) and there.height >= here.height - rounding:
            here, damping = there, damping / 10
        else:  # the parabola was trusted too far
            damping = max(4 * damping, score @ step / (step @ step))
    raise NoEstimate("no convergence")


def is_finite(point: Point) -> bool:
    return bool(np.isfinite(point.height) and np.isfinite(point.information).all())


def is_peak(end: Point, X: np.ndarray) -> bool:
    """Whether a climb with design X ended on a true peak, which rules out separation.

    On the way to a ceiling the gains shrink, but the steps in the predictor do not.
    """
    curvatures = np.linalg.eigvalsh(end.information)
    step = newton_step(end.score, end.information).reshape(-1, X.shape[1]) @ X.T
    return bool(curvatures[0] > 1e-12 * curvatures[-1] and np.abs(step).max() < 1e-3)
