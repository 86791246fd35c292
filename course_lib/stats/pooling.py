"""Rubin's rules, which combine the results from several imputed tables."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy import optimize, special

from .._fits.origins import check_poolable, complete_df
from .._fits.tables import critical_value, interval_table, is_ratio
from .._fits.validation import check_level
from .._maths.profiles import profile_limit, signed_root


def pool(tables: Iterable[pd.DataFrame], *, level: float = 0.95) -> pd.DataFrame:
    """Combine tables of `estimate` and `se`, one from each imputation, row by row.

    The estimate is the mean of the M estimates. Its variance is the mean of their
    variances, plus (1 + 1/M) times the variance between them. This is R's
    `mice::pool.scalar`. Ratios are pooled on the log scale, and a probability gets its
    limits on the logit scale. `missing_information` is the fraction of the information
    about an estimate that the missing values took away.

    Firth's odds ratios get their limits from the M profiles, by the method called CLIP.
    A table is refused if its fit lost rows, or has a term that the imputation lacked.

    >>> results = [pd.DataFrame({"estimate": [b], "se": [0.2]}) for b in (0.9, 1, 1.1)]
    >>> pool(results).round(2)
       estimate    se  lower  upper    df  missing_information
    0       1.0  0.23   0.53   1.47  32.0                 0.29
    """
    check_level(level)
    tables = _checked(tables)
    M, corner = len(tables), tables[0].columns.name
    estimates, ses = (
        np.array([t[c] for t in tables], float) for c in ("estimate", "se")
    )
    if is_ratio(corner):
        estimates, ses = np.log(estimates), ses / estimates

    estimate = estimates.mean(axis=0)
    within = (ses**2).mean(axis=0)
    between = (1 + 1 / M) * estimates.var(axis=0, ddof=1)
    se = np.sqrt(within + between)
    share = between / np.maximum(se**2, 1e-300)
    with np.errstate(divide="ignore", over="ignore"):  # if no imputation changes it
        df = (M - 1) / share**2
    if np.isfinite(few := complete_df(tables)):  # Barnard and Rubin's correction
        df = 1 / (1 / df + (few + 3) / ((few + 1) * few * (1 - share)))

    if is_ratio(corner):
        estimate, se = np.exp(estimate), np.exp(estimate) * se
    t = critical_value(level, df)
    table = interval_table(corner, estimate, se, t, tables[0].index)
    if all("profiles" in one.attrs for one in tables):
        for row in np.flatnonzero(np.isfinite(se)).tolist():
            limits = [
                _pooled_limit(tables, row, p)
                for p in [(1 - level) / 2, (1 + level) / 2]
            ]
            table.iloc[row, 2:] = np.exp(limits)
    return table.assign(df=df, missing_information=share + (1 - share) * 2 / (df + 3))


def _pooled_limit(tables: list[pd.DataFrame], row: int, p: float) -> float:
    """Read each profile as a distribution function. Find where their mean reaches p."""
    profiles = []
    for table in tables:
        found = table.attrs["profiles"]
        profiles.append((found.landscape, found.position(table.iloc[row])))

    def excess(b: float) -> float:
        return special.ndtr([signed_root(*one, b) for one in profiles]).mean() - p

    # The pooled limit lies between the lowest and the highest of the tables' own.
    own = [profile_limit(*one, special.ndtri(p)) for one in profiles]
    margin = 1e-3 * (
        np.ptp(own) + tables[0]["se"].iloc[row] / tables[0]["estimate"].iloc[row]
    )
    return optimize.brentq(
        excess, min(own) - margin, max(own) + margin, xtol=1e-3 * margin
    )


def _checked(given: Iterable[pd.DataFrame]) -> list[pd.DataFrame]:
    tables = list(given) if np.iterable(given) else [given]
    if len(tables) < 2 or not all(
        isinstance(t, pd.DataFrame) and {"estimate", "se"} <= set(t) for t in tables
    ):
        raise ValueError(
            "pool needs a list of two or more tables, each with the columns 'estimate' "
            "and 'se'. Make one from each imputation's fit, as odds_ratios(fit) or "
            "standardise(fit, column, values).table."
        )
    check_poolable(tables)
    first = tables[0]
    for number, table in enumerate(tables, start=1):
        if (
            not table.index.equals(first.index)
            or table.columns.name != first.columns.name
        ):
            raise ValueError(
                f"Tables 1 and {number} hold different rows or quantities. Fit the same "
                "model to each imputed table, with the same levels of each factor."
            )
        values = table[["estimate", "se"]].astype(float)
        # A reference level has no standard error, in any of the tables.
        gaps_differ = not np.array_equal(
            values.isna(), first[["estimate", "se"]].isna()
        )
        if gaps_differ or np.isinf(values).any(axis=None) or (values["se"] < 0).any():
            raise ValueError(
                f"Table 1 or {number} has a missing or impossible value, so its fit "
                "failed. Find the cause: to leave it out would bias the result."
            )
    return tables
