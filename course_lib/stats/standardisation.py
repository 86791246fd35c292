"""Standardisation, or the g-formula: give everyone one value, predict, and average."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._fits.adapters import read_fit
from .._fits.population import choose_population, read_values
from .._fits.tables import critical_value, interval_table
from .._fits.validation import check_level


@dataclass(frozen=True, repr=False)
class Standardised:
    """The mean at each value, and each later value compared with the first."""

    table: pd.DataFrame
    difference: pd.DataFrame
    ratio: pd.DataFrame

    def __repr__(self) -> str:
        tables = [self.table, self.difference, self.ratio]
        return "\n\n".join(repr(table.round(4)) for table in tables if len(table))


def standardise(
    fit: Any,
    column: Any,
    values: Any,
    data: Any = None,
    *,
    weights: Any = None,
    level: float = 0.95,
    df: float | None = None,
) -> Standardised:
    """The mean probability or rate, if every row had each of `values` in `column`.

    The mean is over the individuals that were fitted, or over the rows of `data`, and
    `weights` says how much each of those counts. A rate is for one unit of exposure.
    For a `random_intercept` fit, the mean is also over the clusters' distribution.
    `column` can be a list of columns, and each value is then a tuple.

    Standard errors come from the delta method, with the rows held fixed, as in R's
    `marginaleffects::avg_predictions`. The interval of a probability is made on the
    logit scale, and that of a rate or a ratio on the log scale. With `df`, as for a GEE
    on few clusters, the intervals use the t distribution.

    >>> fit = smf.logit("low ~ smoke + lwt", load("birthwt")).fit(disp=False)
    >>> standardise(fit, "smoke", [0, 1]).difference.round(3)
    difference  estimate     se  lower  upper
    smoke
    1              0.143  0.069  0.007  0.279
    """
    check_level(level)
    fitted = read_fit(fit, df)
    index = read_values(column, values, fitted.coding.covariates)
    rows, shares, offset = choose_population(fitted, list(index.names), data, weights)

    means, gradients = [], []
    for setting in index.to_frame().to_dict("records"):
        new = fitted.predict(rows.assign(**setting), None, offset, "data")
        means.append(shares @ new.mean)
        gradients.append((shares * new.steepness) @ new.gradient)
    mean, gradient = np.array(means), np.array(gradients)
    z, cov = critical_value(level, fitted.df), fitted.cov

    def table(name: str, estimate: Any, slopes: Any, rows: pd.Index) -> pd.DataFrame:
        se = np.sqrt(np.maximum((slopes @ cov * slopes).sum(axis=1), 0))
        return interval_table(name, estimate, se, z, rows)

    ratio = mean[1:] / mean[0]
    ratio_gradient = (gradient[1:] - ratio[:, None] * gradient[0]) / mean[0]
    return Standardised(
        table(fitted.quantity, mean, gradient, index),
        table("difference", mean[1:] - mean[0], gradient[1:] - gradient[0], index[1:]),
        table("ratio", ratio, ratio_gradient, index[1:]),
    )
