"""Follow the ridge of a likelihood: hold one coefficient, and refit the others."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np
from scipy import linalg

from .newton import NoEstimate, Point, Surface, climb, newton_step


class Landscape(NamedTuple):
    """A log-likelihood on orthonormal columns, whose coefficients g are T @ g in a fit.

    `peaks` has the highest first. `restarts` are other places to climb from.
    """

    terms: list[str]
    T: np.ndarray
    surface: Surface
    peaks: list[Point]
    restarts: list[np.ndarray]


def profile_limit(landscape: Landscape, j: int, z: float) -> float:
    """How far coefficient j can go while the height stays within z**2 / 2 of the top.

    A positive z gives the upper limit, and a negative one the lower limit.

    A surface with several peaks has several ridges, so on reaching the end of one,
    look for a higher one from each of the `restarts`.
    """
    _, T, surface, peaks, restarts = landscape
    outwards = np.sign(z) * T[j] / np.linalg.norm(T[j])
    top = max(peak.height for peak in peaks)
    cutoff = top - z**2 / 2
    across = linalg.null_space(outwards[None, :])  # moves that hold the coefficient
    inside = [peak for peak in peaks if peak.height > cutoff]
    here = max(inside, key=lambda peak: outwards @ peak.at)
    while True:
        end = _follow_ridge(surface, here, outwards, across, top, abs(z))
        rivals = []
        for start in restarts:
            level_with_end = start + outwards * (outwards @ (end - start))
            with suppress(NoEstimate):  # a start too far out to use
                rivals.append(climb(surface, level_with_end, across))
        higher = [rival for rival in rivals if rival.height > cutoff + 1e-5]
        if not higher:
            return float(T[j] @ end)
        here = higher[0]


def signed_root(landscape: Landscape, j: int, b: float) -> float:
    """The z for which b is a limit of coefficient j. It undoes `profile_limit`."""
    _, T, surface, peaks, restarts = landscape
    across = linalg.null_space(T[j][None, :])
    heights = []
    for start in restarts:
        held = start + T[j] * (b - T[j] @ start) / (T[j] @ T[j])
        with suppress(NoEstimate):  # a start too far out to use
            heights.append(climb(surface, held, across).height)
    if not heights:
        raise NoEstimate("no convergence")
    fall = max(peaks[0].height - max(heights), 0)
    return float(np.sign(b - T[j] @ peaks[0].at) * np.sqrt(2 * fall))


def _follow_ridge(
    surface: Surface,
    here: Point,
    outwards: np.ndarray,
    across: np.ndarray,
    top: float,
    z: float,
) -> np.ndarray:
    """Move outwards, refitting the other terms, until sqrt(2 (top - height)) is z.

    That root is nearly a straight line in the coefficient, so Newton's method needs
    only two or three refits. `near` and `far` bracket the answer in case it is not.
    """
    near, far, reach = here, np.inf, 20.0
    for _ in range(200):
        # The other coefficients follow so that their score stays at zero.
        pull = across.T @ here.information
        ridge = outwards - across @ newton_step(pull @ outwards, pull @ across)
        root = np.sqrt(2 * max(top - here.height, 0))
        fall = -here.score @ ridge
        if root > 1e-3 and fall > 0:
            move = (z - root) * root / fall
        else:  # from the peak, try Wald's limit
            move = z / np.sqrt(max(ridge @ here.information @ ridge, 1e-300))
        if abs(root - z) < 1e-5 * z:
            return here.at + move * ridge

        low, position = outwards @ near.at, outwards @ here.at
        # Where the ridge is nearly level, Newton's method would leap out of sight.
        target = min(position + move, low + reach)
        if not low < target < far:
            here, target = near, (low + min(far, low + reach)) / 2
            position, ridge = low, outwards
        try:
            here = climb(surface, here.at + (target - position) * ridge, across)
        except NoEstimate:  # too long a move to recover from
            here, reach = near, (target - low) / 4
            continue
        reach *= 2
        if here.height > top - z**2 / 2:
            near = here
        else:
            far = target
    raise NoEstimate("no convergence")
