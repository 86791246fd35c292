"""Standardisation, or the g-formula: give everyone one value, predict, and average."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from .._fits.adapters import read_fit
from .._fits.origins import with_origin
from .._fits.population import choose_population
from .._fits.settings import read_values
from .._fits.tables import corner, critical_value, interval_table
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
    outcome: Any = None,
    weights: Any = None,
    level: float = 0.95,
    df: float | None = None,
) -> Standardised:
    """The mean probability or rate, if every row had each of `values` in `column`.

    The mean is over the individuals that were fitted, or over the rows of `data`.
    `weights` says how much each row counts, and weights of True and False choose a
    subgroup. For an ordered or multinomial fit, `outcome` names the class or classes.
    A rate is for one unit of exposure. For a `random_intercept` fit, the mean is also
    over the clusters' distribution. `column` can be a list, with tuples as values.

    A mean is uncertain for two reasons. The coefficients are estimates, for which we use
    the delta method. And the rows are only a sample, which adds the variance of a mean.
    Rows that are given as `data` are taken as the population, so they add none. Nor
    do the cells of a table of rates.

    The interval of a probability is made on the logit scale, and that of a rate or a
    ratio on the log scale. With `df`, as for a GEE on few clusters, it uses t.

    >>> fit = smf.logit("low ~ smoke + lwt", load("birthwt")).fit(disp=False)
    >>> standardise(fit, "smoke", [0, 1]).difference.round(3)
    difference for low = 1  estimate     se  lower  upper
    smoke
    1                          0.143  0.069  0.007  0.279
    """
    check_level(level)
    fitted = read_fit(fit, df)
    index = read_values(column, values, fitted.coding.covariates)
    rows, shares, offset, design = choose_population(fitted, index, data, weights)

    # Give everyone each value, and predict. Keep the gradient of the mean prediction.
    predictions, gradients = [], []
    for setting in index.to_frame().to_dict("records"):
        new = fitted.predict(rows.assign(**setting), outcome, offset, "data")
        predictions.append(new.mean)
        gradients.append((shares * new.steepness) @ new.gradient)
    P, G = np.column_stack(predictions), np.array(gradients)
    mean = shares @ P

    cov = G @ fitted.cov @ G.T
    if design:
        cov += design.covariance(shares[:, None] * (P - mean))

    def table(name: str, estimate: Any, slopes: Any, labels: pd.Index) -> pd.DataFrame:
        """The delta method again. `slopes` is the estimates' gradient in the means."""
        se = np.sqrt(np.maximum((slopes @ cov * slopes).sum(axis=1), 0))
        z, title = critical_value(level, fitted.df), corner(name, new.event)
        return with_origin(interval_table(title, estimate, se, z, labels), fitted)

    each = np.eye(len(mean))
    first, later = each[0], each[1:]
    ratio = mean[1:] / mean[0]
    return Standardised(
        table(fitted.quantity, mean, each, index),
        table("difference", mean[1:] - mean[0], later - first, index[1:]),
        table("ratio", ratio, (later - ratio[:, None] * first) / mean[0], index[1:]),
    )
