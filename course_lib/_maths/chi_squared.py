"""Whether the counts are large enough for a chi-squared test of fit."""

import numpy as np
from scipy import stats
from scipy.special import kl_div

from .likelihood import CountModel

Moments = tuple[np.ndarray, np.ndarray]


def deviance_test_holds(model: CountModel, mean: np.ndarray) -> bool:
    """Whether the 5% test of the deviance rejects a true model at most 7.5% of the time.

    The test assumes that each row adds 1 to the deviance on average. We find what it
    really adds, and take the gamma distribution with the right mean and variance.
    """
    expected = model.n * mean
    if model.family == "Poisson":
        large_enough = np.median(expected) >= 2
        average, variance = _poisson_deviance_moments(expected)
    else:
        large_enough = np.median(model.n) >= 5
        average, variance = _binomial_deviance_moments(model.n, mean)
    drift = model.copies @ (average - 1)
    if not large_enough or drift < -0.5 * np.sqrt(2 * model.copies.sum()):
        return False  # with such a drift, the test would miss most faults
    centre = model.resid_df + drift
    if centre <= 0:
        return False
    scale = (model.copies @ variance) / (model.copies @ average)
    critical = stats.chi2.ppf(0.95, model.resid_df)
    return bool(stats.gamma.sf(critical, centre / scale, scale=scale) <= 0.075)


def pearson_test_holds(model: CountModel, mean: np.ndarray) -> bool:
    """Whether Pearson's statistic has about the mean and variance of chi-squared."""
    # A squared Pearson residual has mean 1, and variance 2 + excess.
    with np.errstate(divide="ignore"):
        excess = 1 / model.variances(mean)
    drift = 0.0
    if model.family != "Poisson":
        excess = excess - 6 / model.n
        # Each fitted coefficient adds about 1 / n, which matters for many small strata.
        coefficients = model.copies.sum() - model.resid_df
        drift = coefficients * np.average(1 / model.n, weights=model.copies)
        if np.median(model.n) < 2:
            return False
    steady = np.average(excess, weights=model.copies) <= 1
    return bool(steady and drift <= 0.25 * np.sqrt(2 * model.resid_df))


def _binomial_deviance_moments(n: np.ndarray, p: np.ndarray) -> Moments:
    """The mean and variance of what each row adds to the deviance."""
    p = np.minimum(p, 1 - p)
    mean = 1 + (1 - p * (1 - p)) / (6 * n * p * (1 - p))  # good for large counts
    variance = 2 * mean**2
    few = n * p < 20
    r, n, p = np.arange(60)[:, None], n[few], p[few]
    d = 2 * (kl_div(r, n * p) + kl_div(np.maximum(n - r, 0), n * (1 - p)))
    mean[few], variance[few] = _moments(d, stats.binom.pmf(r, n, p))
    return mean, variance


def _poisson_deviance_moments(expected: np.ndarray) -> Moments:
    """The mean and variance of what each row adds to the deviance."""
    mean = 1 + 1 / (6 * expected)  # good for large counts
    variance = 2 * mean**2
    few = expected < 20
    r = np.arange(60)[:, None]
    d = 2 * kl_div(r, expected[few])
    mean[few], variance[few] = _moments(d, stats.poisson.pmf(r, expected[few]))
    return mean, variance


def _moments(values: np.ndarray, chances: np.ndarray) -> Moments:
    mean = (chances * values).sum(axis=0)
    return mean, (chances * values**2).sum(axis=0) - mean**2
