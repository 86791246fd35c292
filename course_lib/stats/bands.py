"""A fitted probability along new data, and its delta-method band."""

from typing import Any

import numpy as np
import pandas as pd

from .._fits.adapters import read_fit
from .._fits.checks import check_band, check_not_poisson, check_rounding
from .._fits.origins import with_origin
from .._fits.tables import band_table, corner, critical_value
from .._fits.validation import check_level


def delta_band(
    fit: Any,
    newdata: Any,
    outcome: Any = None,
    scale: str = "link",
    level: float = 0.95,
    *,
    offset: Any = None,
    df: float | None = None,
) -> pd.DataFrame:
    """A pointwise band for the probability of the event, at each row of `newdata`.

    For an ordered or multinomial fit, `outcome` is the label of a class, or a list of
    labels. A fit with an offset needs `offset` for the new rows too. The fit's own
    covariance is used, robust or not. For a `random_intercept` fit, the probability is
    the mean over the clusters' distribution.

    With scale="link" the interval is built on the scale of the fit's link and mapped
    back. For logistic fits and for classes that is log(p / (1 - p)), which "logit" also
    names. With scale="probability" it is p plus or minus z se, clipped to [0, 1].
    Either way `se` is the probability's. With `df`, z comes from the t distribution.

    >>> fit = smf.logit("low ~ lwt", load("birthwt")).fit(disp=False)
    >>> delta_band(fit, {"lwt": [100, 150]}).round(3)
    probability of low = 1  estimate     se  lower  upper
    row
    0                          0.400  0.053  0.302  0.506
    1                          0.248  0.042  0.175  0.338
    """
    check_level(level)
    check_not_poisson(fit)
    fitted = read_fit(fit, df)
    check_band(fitted, scale)
    new, V = fitted.predict(newdata, outcome, offset), fitted.cov

    # The delta method: if eta has the gradient g in the parameters, its variance is g'Vg.
    p, eta, g = new.mean, new.eta, new.gradient
    variance = (g @ V * g).sum(axis=1)
    check_rounding(variance, g, V)
    eta_se = np.sqrt(variance)
    se = np.abs(new.steepness) * eta_se  # the chain rule, from eta to p

    z = critical_value(level, fitted.df)
    if scale == "probability":
        limits = [p - z * se, p + z * se]
    else:
        limits = [new.inverse(eta - z * eta_se), new.inverse(eta + z * eta_se)]
    lower, upper = np.clip(np.sort(limits, axis=0), 0, 1)
    table = band_table(corner("probability", new.event), p, se, lower, upper, new.index)
    return with_origin(table, fitted)
