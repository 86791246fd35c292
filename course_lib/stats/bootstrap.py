"""Percentile bootstrap bands for a fitted probability."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from .._fits.adapters import read_fit
from .._fits.checks import check_concave, has_dependent_rows
from .._fits.clusters import read_clusters
from .._fits.likelihoods import read_likelihood
from .._fits.origins import with_origin
from .._fits.tables import band_table, corner
from .._fits.validation import check_level
from .._maths.design import rank, whitener
from .._maths.likelihood import CountModel
from .._maths.newton import NoEstimate, climb, is_peak
from .._maths.predictions import inverse_link
from .._maths.separation import counts_are_separated
from .._progress import with_progress
from .refit import Refitter

#: Draws one resample, and returns its curve or raises NoEstimate.
Resampler = Callable[[np.random.Generator], np.ndarray]


@dataclass(frozen=True, repr=False)
class BootstrapBand:
    """The band, and the resamples behind it.

    table    `estimate, se, lower, upper` for each row of newdata
    curves   (resamples with an estimate, rows of newdata), in the order drawn
    kept     (draws,), True for each resample that has a curve
    reasons  how many resamples had no estimate, by cause
    """

    table: pd.DataFrame
    curves: np.ndarray
    kept: np.ndarray
    reasons: dict[str, int]

    @property
    def failed(self) -> int:
        """How many resamples had no estimate, and so are not in the band."""
        return sum(self.reasons.values())

    def __repr__(self) -> str:
        text = f"Band from {len(self.curves)} of {len(self.kept)} resamples."
        causes = ", ".join(f"{why} ({n})" for why, n in sorted(self.reasons.items()))
        return f"{text} No estimate in {self.failed}: {causes}." if causes else text


def bootstrap_band(
    fit: Any,
    newdata: Any,
    outcome: Any = None,
    draws: int = 1000,
    clusters: Any = None,
    level: float = 0.95,
    rng: Any = None,
    *,
    offset: Any = None,
    quiet: bool = False,
) -> BootstrapBand:
    """A pointwise percentile band for a probability, with `delta_band`'s arguments.

    Each draw picks n rows with `rng.integers(n, size=n)` and refits. Grouped binomial
    data are resampled by the trial, as if they had a row for each. Given `clusters`
    (a label for each row, or the name of a column) it picks whole clusters as it would
    rows, numbered in sorted order. `rng` is a NumPy generator or a seed.

    A resample with no finite estimate is left out and counted. Unless `quiet`, that
    count is printed, and a run longer than two seconds shows its progress.

    >>> fit = smf.logit("low ~ lwt", load("birthwt")).fit(disp=False)
    >>> bootstrap_band(fit, {"lwt": [100, 150]}, draws=200, rng=1).table.round(2)
    probability of low = 1  estimate    se  lower  upper
    row
    0                           0.40  0.05   0.30   0.51
    1                           0.25  0.05   0.16   0.34
    """
    check_level(level)
    if not isinstance(draws, Integral) or draws < 2:
        raise ValueError(f"draws must be a whole number, 2 or more; got {draws!r}.")
    model = read_likelihood(fit, "binomial", "multinomial")  # what we can refit
    fitted = read_fit(fit)
    new = fitted.predict(newdata, outcome, offset)
    X = fitted.coding.apply(newdata).to_numpy()
    unit = _units(fit, clusters)
    if isinstance(model, CountModel):
        shift = fitted.new_offset(offset, new.index)
        by_trial = clusters is None
        resample = _binomial_resampler(model, fitted.params, unit, by_trial, X, shift)
    else:
        resample = _class_resampler(Refitter(fit), unit, X, fitted.choose(outcome)[1])

    rng = np.random.default_rng(rng)
    curves, kept = np.empty((draws, len(X))), np.zeros(draws, dtype=bool)
    reasons: Counter[str] = Counter()
    # The matrices are small, so a second BLAS thread costs more than it saves.
    with threadpool_limits(1):
        for b in range(draws) if quiet else with_progress(range(draws), "Resampling"):
            try:
                curves[b] = resample(rng)
                kept[b] = True
            except NoEstimate as reason:
                reasons[str(reason)] += 1
    if kept.sum() < 2:
        raise ValueError(
            f"Only {kept.sum()} of {draws} resamples had an estimate: {dict(reasons)}. "
            "Simplify the model, or merge rare classes."
        )

    curves = curves[kept]
    lower, upper = np.quantile(curves, [(1 - level) / 2, (1 + level) / 2], axis=0)
    se = curves.std(axis=0, ddof=1)
    title = corner("probability", new.event)
    table = band_table(title, new.mean, se, lower, upper, new.index)
    band = BootstrapBand(with_origin(table, fitted), curves, kept, dict(reasons))
    if band.failed and not quiet:
        print(band)
    return band


def _units(fit: Any, clusters: Any) -> np.ndarray:
    """For each row, the number of the unit that is drawn: the row, or its cluster."""
    if clusters is not None:
        return read_clusters(fit, clusters)[0]
    if has_dependent_rows(fit) or fit.scale != 1:
        raise ValueError(
            "This fit's scale= or cov_type= says that its trials are not independent. "
            "Give clusters=, with a label for each row, so that the resamples agree."
        )
    return np.arange(len(fit.model.exog))


def _times_drawn(unit: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw as many units as there are, and say how often each row came up."""
    n = unit.max() + 1
    return np.bincount(rng.integers(n, size=n), minlength=n)[unit].astype(float)


def _class_resampler(
    refitter: Refitter, unit: np.ndarray, X: np.ndarray, chosen: np.ndarray
) -> Resampler:
    def resample(rng: np.random.Generator) -> np.ndarray:
        eta = np.zeros((len(chosen), len(X)))
        eta[1:] = refitter.params(_times_drawn(unit, rng)).T @ X.T
        odds = np.exp(eta - eta.max(axis=0))
        return chosen @ odds / odds.sum(axis=0)

    return resample


def _binomial_resampler(
    model: CountModel,
    params: np.ndarray,
    unit: np.ndarray,
    by_trial: bool,
    X_new: np.ndarray,
    new_offset: np.ndarray,
) -> Resampler:
    check_concave(model, "bootstrap_band")
    T = whitener(model.X)
    Q, start = model.X @ T, np.linalg.solve(T, params)
    outcomes = model.copies * np.array([model.r, model.n - model.r])
    trials = round(outcomes.sum())
    unit = np.unique(unit[model.used], return_inverse=True)[1]

    def resample(rng: np.random.Generator) -> np.ndarray:
        if by_trial and trials > len(Q):
            drawn = rng.multinomial(trials, outcomes.ravel() / trials).reshape(2, -1)
        else:
            drawn = outcomes * _times_drawn(unit, rng)
        rows = drawn.any(axis=0)
        r, n, ones = drawn[0, rows], drawn.sum(axis=0)[rows], np.ones(rows.sum())
        offset = model.offset[rows]
        sample = replace(model, X=Q[rows], r=r, n=n, copies=ones, offset=offset)
        beta = T @ _estimate(sample, model.X[rows], start)
        return inverse_link(model.link, X_new @ beta + new_offset)

    return resample


def _estimate(sample: CountModel, X: np.ndarray, start: np.ndarray) -> np.ndarray:
    """The estimates, or why there are none. X is the design in its own units."""
    end = climb(sample.point, start)
    if not is_peak(end, sample.X):
        if rank(X) < X.shape[1]:
            raise NoEstimate("the terms are collinear")
        if counts_are_separated(replace(sample, X=X)):
            raise NoEstimate("separation")
    return end.at
