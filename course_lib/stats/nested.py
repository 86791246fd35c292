"""Likelihood-ratio tests between nested models."""

from typing import Any

import pandas as pd
from scipy import stats

from .._fits.nesting import read_nested


def anova(*fits: Any) -> pd.DataFrame:
    """The analysis of deviance for nested fits, as R's `anova(..., test="Chisq")`.

    If the smaller of two models is true, the drop in deviance between them is about
    chi-squared. Its degrees of freedom are the number of extra coefficients.

    Takes binomial, Poisson, `mnlogit` or `random_intercept` fits, and lists them from
    the smallest model up. `df`, `deviance` and `p_value` compare a row with the one
    above it, so the first row has NaN there.

    >>> births = load("birthwt")
    >>> smaller = smf.logit("low ~ lwt", births).fit(disp=False)
    >>> larger = smf.logit("low ~ lwt + smoke", births).fit(disp=False)
    >>> anova(smaller, larger).round(3)
                 resid_df  resid_deviance   df  deviance  p_value
    lwt               187         228.691  NaN       NaN      NaN
    lwt + smoke       186         224.341  1.0      4.35    0.037
    """
    models = read_nested(fits)
    table = pd.DataFrame(
        [(model.resid_df, model.resid_deviance) for model in models],
        index=[model.name for model in models],
        columns=["resid_df", "resid_deviance"],
    )
    table["df"] = -table["resid_df"].diff()
    table["deviance"] = -table["resid_deviance"].diff()
    table["p_value"] = stats.chi2.sf(table["deviance"], table["df"])
    return table
