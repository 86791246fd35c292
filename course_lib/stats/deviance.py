"""The deviance as a test of fit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import stats
from scipy.special import kl_div

from .._fits.checks import has_dependent_rows
from .._fits.likelihoods import read_count_likelihood, read_estimates
from .._maths.likelihood import CountModel


@dataclass(frozen=True, repr=False)
class GoodnessOfFit:
    """`p_value` tests the deviance. Where it is None, `note` says why."""

    deviance: float
    pearson: float
    df: int
    p_value: float | None
    dispersion: float | None
    note: str

    def __repr__(self) -> str:
        text = f"Deviance {self.deviance:.3f} on {self.df} df"
        if self.p_value is not None:
            text += f", p = {self.p_value:.3g}"
        text += f"\nPearson X2 {self.pearson:.3f}"
        if self.dispersion is not None:
            text += f", dispersion {self.dispersion:.3f}"
        return f"{text}\n{self.note}".strip()


def goodness_of_fit(fit: Any) -> GoodnessOfFit:
    """Compare a binomial or Poisson fit with the maximal model, which fits every row.

    The dispersion is Pearson's statistic over its degrees of freedom.

    >>> formula = "r + I(n - r) ~ sex + np.log(dose)"
    >>> fit = smf.glm(formula, load("budworm"), family=sm.families.Binomial()).fit()
    >>> goodness_of_fit(fit)
    Deviance 6.757 on 9 df, p = 0.662
    Pearson X2 5.306, dispersion 0.590
    """
    model = read_count_likelihood(fit)
    beta = read_estimates(fit, model)
    mean, deviance, df = model.means(beta), model.deviance(beta), model.resid_df
    squares = (model.r - model.n * mean) ** 2 / model.variances(mean)
    pearson = float(model.copies @ squares)
    if has_dependent_rows(fit):
        reason = (
            f"the fit's covariance ({fit.cov_type}) says that the rows are dependent,\n"
            "so the deviance is not chi-squared."
        )
    else:
        reason = _why_not_chi_squared(model, mean)
    return GoodnessOfFit(
        deviance,
        pearson,
        df,
        p_value=None if reason else float(stats.chi2.sf(deviance, df)),
        dispersion=pearson / df if df else None,
        note=f"No p-value: {reason}" if reason else "",
    )


def _why_not_chi_squared(model: CountModel, mean: np.ndarray) -> str:
    if model.resid_df == 0:
        return "the model is saturated, which leaves nothing to test."
    if model.family == "Poisson":
        large_enough = np.median(model.n * mean) >= 2
        average = _mean_poisson_deviance(model.n * mean)
    elif ((model.r == 0) | (model.r == model.n)).all():
        return (
            "the data are ungrouped (no row has both successes and failures),\n"
            "so the deviance is not chi-squared. Group the rows, or compare models."
        )
    else:
        large_enough = np.median(model.n) >= 5
        average = _mean_binomial_deviance(model.n, mean)
    # The test assumes that each row adds 1 to the deviance on average. Allow the
    # total error in that to reach half a standard deviation of the chi-squared.
    drift = model.copies @ (average - 1)
    if large_enough and abs(drift) <= 0.5 * np.sqrt(2 * model.copies.sum()):
        return ""
    return (
        "the counts are too sparse for the deviance to be chi-squared.\n"
        "Use fewer, larger groups, or simulate from the fitted model."
    )


def _mean_binomial_deviance(n: np.ndarray, p: np.ndarray) -> np.ndarray:
    """What each row adds to the deviance on average, if its probability is p."""
    p = np.minimum(p, 1 - p)
    mean = 1 + (1 - p * (1 - p)) / (6 * n * p * (1 - p))  # good for large counts
    few = n * p < 20
    n, p = n[few], p[few]
    mean[few] = 2 * sum(
        stats.binom.pmf(r, n, p)
        * (kl_div(r, n * p) + kl_div(np.maximum(n - r, 0), n * (1 - p)))
        for r in range(60)
    )
    return mean


def _mean_poisson_deviance(expected: np.ndarray) -> np.ndarray:
    """What each row adds to the deviance on average, given its expected count."""
    mean = 1 + 1 / (6 * expected)  # good for large counts
    few = expected < 20
    mean[few] = 2 * sum(
        stats.poisson.pmf(r, expected[few]) * kl_div(r, expected[few])
        for r in range(60)
    )
    return mean
