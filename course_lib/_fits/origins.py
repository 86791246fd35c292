"""What `pool` must know about the fit behind a table. It travels in the table's `attrs`."""

from typing import Any

import numpy as np
import pandas as pd

from .._maths.profiles import Landscape
from .fitted import Fitted
from .support import was_imputed, why_unsupported


class Profiles:
    """The likelihood behind a table of ratios, and the table's numbers for each term."""

    def __init__(self, landscape: Landscape, table: pd.DataFrame) -> None:
        self.landscape = landscape
        self._rows = table[["estimate", "se"]].to_numpy().tolist()

    def __deepcopy__(self, memo: Any) -> "Profiles":
        return self  # pandas copies attrs at every step, and this never changes

    def position(self, row: pd.Series) -> int:
        """A row is known by its numbers, since its label may have been changed."""
        numbers = row[["estimate", "se"]].tolist()
        if numbers not in self._rows:
            raise ValueError(
                "These Firth odds ratios were changed, so their profiles cannot "
                "be found. Pool the tables as odds_ratios gives them."
            )
        return self._rows.index(numbers)


def with_origin(
    table: pd.DataFrame, fitted: Fitted, profiled: pd.DataFrame | None = None
) -> pd.DataFrame:
    """`profiled` has a row for each coefficient, if the limits came from a profile."""
    table.attrs = {"df": fitted.df, "cannot_pool": _why_not_pooled(fitted)}
    if profiled is not None and fitted.landscape:
        table.attrs["profiles"] = Profiles(fitted.landscape, profiled)
    return table


def complete_df(tables: list[pd.DataFrame]) -> float:
    """The degrees of freedom that the analysis would have with no missing values."""
    return min(table.attrs.get("df", np.inf) for table in tables)


def check_poolable(tables: list[pd.DataFrame]) -> None:
    for number, table in enumerate(tables, start=1):
        if reason := table.attrs.get("cannot_pool") or _why_spoilt(table):
            raise ValueError(f"Table {number} cannot be pooled. {reason}")


def _why_spoilt(table: pd.DataFrame) -> str:
    """Whether a table of ours has lost what pooling needs."""
    if not {"lower", "upper"} <= set(table):
        return ""
    known = table[["estimate", "se", "lower", "upper"]].astype(float).dropna()
    estimate, se, lower, upper = known.to_numpy().T
    if "df" in table.attrs and (upper > lower).any() and (se == se.round(6)).all():
        return "It was rounded. Pool the tables as they come, and round afterwards."
    off_centre = np.abs(lower + upper - 2 * estimate) > 0.01 * (upper - lower)
    if table.columns.name is None and off_centre.any():
        return (
            "Its limits were made on another scale, but its corner no longer says which. "
            "That happens when a table is saved as text, or joined to one of another "
            "kind. Pool first, and save or join afterwards."
        )
    return ""


def _why_not_pooled(fitted: Fitted) -> str:
    if lost := fitted.coding.lost:
        return (
            f"Its fit lost {lost} rows, so the result could be biased. Either a column was "
            "not imputed, or a term has no value, as for the log of a negative number. If "
            "you mean to leave rows out, drop them yourself before you fit."
        )
    counts_people = fitted.quantity == "rate" or " = " in fitted.event
    if (
        was_imputed(fitted.coding)
        and counts_people
        and fitted.sample.design.copies.max() > 1
    ):
        return (
            "Its rows are counts of individuals, and impute gave each row only one draw. "
            "Make a row for each individual first, as in "
            "data.loc[data.index.repeat(data['count'])], and impute those."
        )
    return why_unsupported(fitted.coding, has_classes=bool(fitted.comparisons))
