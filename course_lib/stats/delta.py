"""The delta method: standard errors for smooth functions of estimates."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from .._fits.tables import band_table, critical_value
from .._fits.validation import check_level, finite_array


def delta_method(
    fun: Callable[[Any], Any], params: Any, cov: Any, level: float = 0.95
) -> pd.DataFrame:
    """A table of `estimate, se, lower, upper`, one row for each value of fun(params).

    `params` is a vector. If it is a Series, `fun` receives a Series too, and a
    DataFrame `cov` is matched to it by name. Slopes are central differences, and
    a `fun` that is too rough for them is refused.

    >>> fit = smf.logit("low ~ smoke", load("birthwt")).fit(disp=False)
    >>> delta_method(lambda b: np.exp(b["smoke"]), fit.params, fit.cov_params()).round(2)
       estimate    se  lower  upper
    0      2.02  0.65   0.76   3.29
    """
    check_level(level)
    theta, root = _estimates(params, cov)

    def call(values: np.ndarray) -> Any:
        named = isinstance(params, pd.Series)
        return fun(pd.Series(values, params.index) if named else values)

    def evaluate(values: np.ndarray) -> np.ndarray:
        return finite_array(call(values), "The value of fun at or near params").ravel()

    # Step along the columns of a square root of V. Each is one standard error long,
    # however large or correlated the parameters are, and the slopes along them have
    # the standard error as their length.
    def slopes(step: float) -> np.ndarray:
        rises = [
            evaluate(theta + move) - evaluate(theta - move) for move in step * root.T
        ]
        return np.array(rises) / (2 * step)

    estimate = evaluate(theta.copy())
    se = _standard_errors(slopes, rounding=1e-11 * np.abs(estimate).max(initial=0))
    margin = critical_value(level) * se
    value = call(theta.copy())
    index = value.index if isinstance(value, pd.Series) else None
    return band_table(None, estimate, se, estimate - margin, estimate + margin, index)


def _standard_errors(
    slopes: Callable[[float], np.ndarray], rounding: float
) -> np.ndarray:
    """The length of the slopes over a short step, if longer steps bear them out.

    The answer of a search or of a grid moves in jumps, and a short step sees either
    a jump or nothing. The steps are not multiples, so that jumps cannot fit them all.
    """
    short, middle, long = slopes(1e-4), slopes(0.97e-3), slopes(1.03e-2)
    se = np.linalg.norm(short, axis=0)
    first, second = np.linalg.norm([middle - short, long - short], axis=1)
    # A smooth function's error grows with the square of the step.
    rough = (first > 1e-3 * se + rounding) | (
        second > 1e-2 * se + 200 * first + rounding
    )
    if not se.all():
        with suppress(ValueError), np.errstate(all="ignore"):  # outside fun's domain
            rough |= (se == 0) & (np.linalg.norm(slopes(1.0), axis=0) > 1e5 * rounding)
    if rough.any():
        raise ValueError(
            "fun is not smooth near params: its slope depends on the size of the step. "
            "If it rounds, uses a grid or runs an optimiser, give it a formula or a much "
            "tighter tolerance. Otherwise use the bootstrap."
        )
    return se


def _estimates(params: Any, cov: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return the parameters, and a matrix A such that A @ A.T is their covariance."""
    theta = np.atleast_1d(finite_array(params, "params"))
    if theta.ndim != 1:
        raise ValueError(
            f"params must be a vector, but it has shape {theta.shape}. An mnlogit "
            "covariance runs class by class: use fit.params.to_numpy().ravel('F')."
        )
    labelled = isinstance(params, pd.Series) and isinstance(cov, pd.DataFrame)
    if labelled and set(params.index) == set(cov.index) == set(cov.columns):
        cov = cov.loc[params.index, params.index]
    elif labelled and np.shape(cov) == (len(theta),) * 2:
        raise ValueError(
            "params and cov have different labels, so their order cannot be checked. "
            "Give them the same labels, or pass arrays that are in the same order."
        )
    V = np.atleast_2d(finite_array(cov, "cov"))
    if V.shape != (len(theta),) * 2:
        raise ValueError(
            f"cov must be {len(theta)} by {len(theta)} to match params; got {V.shape}."
        )
    sd = np.sqrt(np.abs(np.diag(V))) + (np.diag(V) == 0)
    R = V / np.outer(sd, sd)
    variances, axes = np.linalg.eigh(R)
    if not np.allclose(R, R.T, atol=1e-6) or variances[0] < -1e-6:
        raise ValueError(
            "cov is not symmetric and positive semi-definite, so it is not a "
            "covariance matrix. Pass fit.cov_params()."
        )
    return theta, sd[:, None] * axes * np.sqrt(np.maximum(variances, 0))
