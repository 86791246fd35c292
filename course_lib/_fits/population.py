"""The rows that a prediction is averaged over, and how much each one counts."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .coding import as_table
from .fitted import Fitted
from .validation import check_columns, finite_array


class Population(NamedTuple):
    """The `shares` add up to 1."""

    rows: pd.DataFrame
    shares: np.ndarray
    offset: np.ndarray


def choose_population(
    fitted: Fitted, columns: list[str], data: Any, weights: Any
) -> Population:
    """The fitted rows, or those of `data`, which need no values in `columns`."""
    used, size, offset = fitted.sample
    own = fitted.coding.fitted_rows()[used]
    rows = own if data is None else as_table(data, "data")
    others = [name for name in fitted.coding.covariates if name not in columns]
    check_columns(rows, others, "data")
    if data is not None:
        responses = [name for name in fitted.coding.responses if name in rows]
        sizes_matter = weights is None and np.ptp(size) > 0 and responses
        if sizes_matter or offset.any():
            found = _find(rows[responses], own[responses])
            size, offset = size[found], offset[found]
        else:
            size, offset = np.ones(len(rows)), np.zeros(len(rows))
    if weights is not None:
        size = _read_weights(weights, rows)
    return Population(rows, size / size.sum(), offset)


def _find(rows: pd.DataFrame, fitted: pd.DataFrame) -> np.ndarray:
    """The position of each row among the fitted ones."""
    if fitted.index.is_unique and rows.shape[1]:
        found = fitted.index.get_indexer(rows.index)
        if (found >= 0).all() and fitted.iloc[found].equals(rows):
            return found
    raise ValueError(
        "The fit's rows differ in their trials, exposure or offset, and the rows of data "
        "are not among them. Select rows of the fitted table, and keep its index. Or, if "
        "a binomial fit has no offset, say how much each row counts, as in weights='n'."
    )


def _read_weights(weights: Any, rows: pd.DataFrame) -> np.ndarray:
    if isinstance(weights, str):
        check_columns(rows, [weights], "data")
        weights = rows[weights]
    elif isinstance(weights, pd.Series) and weights.index.is_unique:
        weights = weights.reindex(rows.index)
    weights = finite_array(weights, "weights")
    if weights.shape != (len(rows),) or weights.min() < 0 or not weights.any():
        raise ValueError(
            f"weights needs a number for each of the {len(rows)} rows. None may be "
            "negative, and they may not all be 0."
        )
    return weights


def read_values(column: Any, values: Any, covariates: list[str]) -> pd.Index:
    """The values to give everyone, named by their column or columns."""
    several = isinstance(column, list | tuple)
    for name in column if several else [column]:
        if not isinstance(name, str) or name not in covariates:
            raise ValueError(
                f"The fit's formula uses no column {name!r:.60}. It uses {covariates}."
            )
    if isinstance(values, str) or not np.iterable(values) or not (values := [*values]):
        raise ValueError("values must be a list with at least one value, as in [0, 1].")
    if pd.DataFrame(values).isna().any(axis=None):
        raise ValueError(f"values cannot hold a missing value; got {values!r:.200}.")
    if not several:
        return pd.Index(values, name=column)
    if any(not isinstance(v, list | tuple) or len(v) != len(column) for v in values):
        raise ValueError(
            f"Each value must be a tuple, with an item for each of {column}."
        )
    return pd.MultiIndex.from_tuples(values, names=column)
