"""The rows that a prediction is averaged over, and how much each one counts."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._maths.sampling import Design
from .coding import as_table
from .fitted import Fitted
from .settings import check_can_vary
from .validation import check_columns, finite_array


class Population(NamedTuple):
    """The `shares` add up to 1. `design` is None if the rows are not a sample."""

    rows: pd.DataFrame
    shares: np.ndarray
    offset: np.ndarray
    design: Design | None


def choose_population(
    fitted: Fitted, values: pd.Index, data: Any, weights: Any
) -> Population:
    """The fitted rows, or those of `data`, to which `values` will be given."""
    used, size, offset, design = fitted.sample
    own, covariates = fitted.coding.fitted_rows()[used], fitted.coding.covariates
    rows = own if data is None else as_table(data, "data")
    others = [name for name in covariates if name not in values.names]
    check_columns(rows, others, "data")

    # Weights of True and False, or of 1 and 0, choose some rows, which keep their sizes.
    weights = None if weights is None else _read_weights(weights, rows)
    sizes_given = weights is not None and weights.dtype != bool
    if data is not None:
        responses = [name for name in fitted.coding.responses if name in rows]
        sizes_matter = not sizes_given and len(rows) > 1 and np.ptp(size) > 0
        if offset.any() or (sizes_matter and responses):
            found = _find(rows[responses], own[responses])
            size, offset = size[found], offset[found]
        elif sizes_matter and _look_fitted(rows[others], own[others]):
            raise ValueError(
                "The fit's rows differ in their trials, exposure or weight. The rows of "
                "data look like some of them, but lack the response, so we cannot tell "
                "which. Keep all their columns. Or say how much each row counts, as in "
                "weights='n' or weights=1."
            )
        else:
            size, offset = np.ones(len(rows)), np.zeros(len(rows))
    if weights is not None:
        size = weights if sizes_given else size * weights
    check_can_vary(own[covariates], design.cluster, values, rows[size > 0])
    is_fixed = data is not None or (design.may_be_cells and _are_cells(own[covariates]))
    return Population(rows, size / size.sum(), offset, None if is_fixed else design)


def _are_cells(covariates: pd.DataFrame) -> bool:
    """Whether the rows cross-classify, as person-years by age and sex do.

    Most combinations then occur, and each equally often. A sample would not do that.
    """
    patterns = covariates.astype(object).value_counts()
    combinations = covariates.nunique().astype(float).prod()
    return patterns.nunique() == 1 and len(patterns) > combinations / 2


def _find(rows: pd.DataFrame, own: pd.DataFrame) -> np.ndarray:
    """The position of each row among the fitted ones."""
    if own.index.is_unique and rows.shape[1]:
        found = own.index.get_indexer(rows.index)
        if (found >= 0).all() and own.iloc[found].equals(rows):
            return found
    raise ValueError(
        "The fit's rows differ in their trials, exposure, weight or offset, and some rows "
        "of data are not among them. Select rows of the fitted table that have no missing "
        "value, and keep its index. Or, if the fit has no offset, say how much each row "
        "counts, as in weights='n'."
    )


def _look_fitted(rows: pd.DataFrame, own: pd.DataFrame) -> bool:
    """Whether these may be fitted rows, and not new individuals who count once each."""
    varying = [name for name in rows if rows[name].nunique() > 1]
    if not varying:
        return False  # every row gets the same prediction, so no weight matters
    if rows.index.equals(own.index):
        return True
    new, fitted = rows[varying].value_counts(), own[varying].value_counts()
    return bool((new <= fitted.reindex(new.index, fill_value=0)).all())


def _read_weights(weights: Any, rows: pd.DataFrame) -> np.ndarray:
    if isinstance(weights, str):
        check_columns(rows, [weights], "data")
        weights = rows[weights]
    elif isinstance(weights, pd.Series) and weights.index.is_unique:
        weights = weights.reindex(rows.index)
    elif np.ndim(weights) == 0:
        weights = [weights] * len(rows)
    numbers = finite_array(weights, "weights")
    if numbers.shape != (len(rows),) or numbers.min() < 0 or not numbers.any():
        raise ValueError(
            f"weights needs a number for each of the {len(rows)} rows. None may be "
            "negative, and they may not all be 0. If the fit left out rows, give a column "
            "of a table whose index has no repeats: see reset_index."
        )
    is_choice = pd.api.types.infer_dtype(weights) == "boolean" or set(numbers) == {0, 1}
    return numbers.astype(bool) if is_choice else numbers
