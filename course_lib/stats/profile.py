"""Profile-likelihood intervals for the coefficients of a fit."""

from typing import Any

import numpy as np
import pandas as pd

from .._fits.landscapes import read_landscape
from .._fits.tables import corner, critical_value
from .._fits.validation import check_level
from .._maths.design import RESCALE
from .._maths.newton import NoEstimate
from .._maths.profiles import profile_limit


def profile_ci(fit: Any, level: float = 0.95) -> pd.DataFrame:
    """For each term, the values that a likelihood-ratio test would not reject.

    Hold one coefficient at a value b, and maximise log L over the others. The test
    rejects b if twice the fall from the top is more than z**2, the cut-off of
    chi-squared on one degree of freedom. So each limit is where the fall is z**2 / 2.

    Takes a binomial or Poisson fit, or a result of `firth`, for which it profiles the
    penalised likelihood. R's counterpart is `confint`, which interpolates where this
    solves. If separation lets a coefficient grow for ever, that limit is infinite.

    >>> fit = smf.logit("low ~ smoke", load("birthwt")).fit(disp=False)
    >>> profile_ci(fit).round(3)
    coefficient for low = 1  lower  upper
    term
    Intercept               -1.524 -0.679
    smoke                    0.079  1.335
    """
    check_level(level)
    landscape, unbounded, event = read_landscape(fit)
    z = critical_value(level)
    limits = np.where(unbounded, [-np.inf, np.inf], np.nan)
    for j, end in np.argwhere(~unbounded):
        try:
            limits[j, end] = profile_limit(landscape, j, z if end else -z)
        except NoEstimate:
            raise ValueError(
                f"The profile of {landscape.terms[j]!r} did not converge. {RESCALE}"
            ) from None
    table = pd.DataFrame(limits, index=landscape.terms, columns=["lower", "upper"])
    return table.rename_axis(index="term", columns=corner("coefficient", event))
