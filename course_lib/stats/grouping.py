"""Covariate patterns: from one row a trial to r successes in n trials, and back."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from .._fits.validation import check_columns, check_counts


def group(
    data: pd.DataFrame, response: str, covariates: str | Sequence[str]
) -> pd.DataFrame:
    """Merge the rows that agree on every covariate.

    `response` names a column of 0 and 1, or of False and True. The result has one
    row for each pattern that occurs, sorted, with successes `r` and trials `n`.

    >>> group(load("birthwt"), "low", "smoke")
       smoke   r    n
    0      0  29  115
    1      1  30   74
    """
    names = _covariate_names(covariates, reserved=[response, "r", "n"])
    if not names:
        raise ValueError("Name at least one covariate to group by.")
    check_columns(data, [response, *names], "data")
    other = data[response][~data[response].astype(object).isin([0, 1])].tolist()
    if other:
        raise ValueError(
            f"The response {response!r} must be 0 or 1, but it holds {other[0]!r}. "
            f"Say which value is a success: data[{response!r}] == value."
        )
    patterns = data[names].assign(r=data[response].astype(int))
    counts = patterns.groupby(names, observed=True)["r"].agg(r="sum", n="size")
    return counts.reset_index()


def ungroup(
    data: pd.DataFrame,
    response: str = "y",
    covariates: str | Sequence[str] | None = None,
    *,
    r: str = "r",
    n: str = "n",
) -> pd.DataFrame:
    """Undo `group`: write each pattern n times, its r successes first.

    The new 0/1 column is called `response`. `r` and `n` name the columns of counts,
    and every other column is kept unless `covariates` picks some.

    >>> ungroup(pd.DataFrame({"dose": [1, 2], "r": [1, 1], "n": [2, 1]}))
       dose  y
    0     1  1
    1     1  0
    2     2  1
    """
    if not {r, n} <= set(data):
        raise ValueError(
            "Name the column of successes with r=, and the column of trials with n=. "
            f"The columns are {list(data)}; got r={r!r} and n={n!r}."
        )
    check_columns(data, [r, n], "data")
    if covariates is None:
        covariates = [name for name in data.columns if name not in (r, n)]
    names = _covariate_names(covariates, reserved=[response])
    check_columns(data, names, "data")
    successes, trials = check_counts(data[r], data[n])
    pattern = np.repeat(np.arange(len(data)), trials.astype(int))
    place_in_pattern = np.arange(len(pattern)) - (trials.cumsum() - trials)[pattern]
    rows = data[names].iloc[pattern].reset_index(drop=True)
    rows[response] = (place_in_pattern < successes[pattern]).astype(int)
    return rows


def empirical_logit(r: Any, n: Any) -> Any:
    """Return log((r + 0.5) / (n - r + 0.5)), which is finite even if r is 0 or n.

    Takes numbers, arrays or Series. A Series keeps its index.

    >>> empirical_logit([0, 10, 20], 20).round(2)
    array([-3.71,  0.  ,  3.71])
    """
    indexes = [x.index for x in (r, n) if isinstance(x, pd.Series)]
    if len(indexes) == 2 and not indexes[0].equals(indexes[1]):
        raise ValueError("r and n have different indexes. Take both from one table.")
    successes, trials = check_counts(r, n)
    if (trials == 0).any():
        raise ValueError("A pattern with n = 0 has no logit. Drop those rows first.")
    logit = np.log((successes + 0.5) / (trials - successes + 0.5))
    return pd.Series(logit, index=indexes[0]) if indexes else logit


def _covariate_names(covariates: str | Sequence[str], reserved: list[str]) -> list[str]:
    names = [covariates] if isinstance(covariates, str) else list(covariates)
    for name in set(names) & set(reserved):
        raise ValueError(
            f"A covariate cannot be called {name!r}: that name is taken by the "
            "response or its counts. Rename one of them."
        )
    return list(dict.fromkeys(names))
