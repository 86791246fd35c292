"""The deviance as a test of fit."""

from dataclasses import dataclass
from typing import Any

from scipy import stats

from .._fits.checks import has_dependent_rows
from .._fits.likelihoods import read_count_likelihood, read_estimates
from .._maths.chi_squared import deviance_test_holds, pearson_test_holds
from .._maths.likelihood import CountModel

_USE_PEARSON = "The counts are too sparse for a test of the deviance. Use Pearson's."
_TOO_SPARSE = (
    "No p-value: the counts are too sparse for a chi-squared test.\n"
    "Simulate from the fitted model, or compare it with a larger one."
)


@dataclass(frozen=True, repr=False)
class GoodnessOfFit:
    """`p_value` tests the deviance, and `pearson_p_value` tests Pearson's statistic.

    Each is None if chi-squared is a poor guide to its statistic, and `note` says why.
    """

    deviance: float
    pearson: float
    df: int
    p_value: float | None
    pearson_p_value: float | None
    dispersion: float | None
    note: str

    def __repr__(self) -> str:
        text = f"Deviance {self.deviance:.3f} on {self.df} df"
        if self.p_value is not None:
            text += f", p = {self.p_value:.3g}"
        text += f"\nPearson X2 {self.pearson:.3f}"
        if self.pearson_p_value is not None:
            text += f", p = {self.pearson_p_value:.3g}"
        if self.dispersion is not None:
            text += f", dispersion {self.dispersion:.3f}"
        return f"{text}\n{self.note}".strip()


def goodness_of_fit(fit: Any) -> GoodnessOfFit:
    """Compare a binomial or Poisson fit with the maximal model, which fits every row.

    The deviance is twice the gap between their log-likelihoods. Pearson's statistic adds
    up (observed - expected)**2 / variance. If the model is right and the counts are
    large, both are about chi-squared. The dispersion is Pearson's over its df.

    >>> formula = "r + I(n - r) ~ sex + np.log(dose)"
    >>> fit = smf.glm(formula, load("budworm"), family=sm.families.Binomial()).fit()
    >>> goodness_of_fit(fit)
    Deviance 6.757 on 9 df, p = 0.662
    Pearson X2 5.306, p = 0.807, dispersion 0.590
    """
    model = read_count_likelihood(fit)
    beta = read_estimates(fit, model)
    mean, deviance, df = model.means(beta), model.deviance(beta), model.resid_df
    squares = (model.r - model.n * mean) ** 2 / model.variances(mean)
    pearson = float(model.copies @ squares)

    note = _why_no_test(fit, model)
    use_deviance = not note and deviance_test_holds(model, mean)
    use_pearson = not note and pearson_test_holds(model, mean)
    if not note and not use_deviance:
        note = _USE_PEARSON if use_pearson else _TOO_SPARSE
    return GoodnessOfFit(
        deviance,
        pearson,
        df,
        p_value=float(stats.chi2.sf(deviance, df)) if use_deviance else None,
        pearson_p_value=float(stats.chi2.sf(pearson, df)) if use_pearson else None,
        dispersion=pearson / df if df else None,
        note=note,
    )


def _why_no_test(fit: Any, model: CountModel) -> str:
    if has_dependent_rows(fit):
        return (
            f"No p-value: the fit's covariance ({fit.cov_type}) says that the rows are "
            "dependent,\nso the deviance is not chi-squared."
        )
    if model.resid_df == 0:
        return "No p-value: the model is saturated, which leaves nothing to test."
    if model.family == "binomial" and ((model.r == 0) | (model.r == model.n)).all():
        return (
            "No p-value: the data are ungrouped (no row has both successes and failures),\n"
            "so the deviance is not chi-squared. Group the rows, or compare models."
        )
    return ""
