"""What `pool` must know about the fit behind a table. It travels in the table's `attrs`."""

from typing import Any

import numpy as np
import pandas as pd

from .._maths.profiles import Landscape
from .fitted import Fitted
from .support import why_unsupported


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
                "These Firth odds ratios were rounded or changed, so their profiles cannot "
                "be found. Pool the tables as odds_ratios gives them, and round afterwards."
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
        if reason := table.attrs.get("cannot_pool"):
            raise ValueError(f"Table {number} cannot be pooled. {reason}")


def _why_not_pooled(fitted: Fitted) -> str:
    if lost := fitted.coding.lost:
        return (
            f"Its fit lost {lost} rows, so the result could be biased. Either a column was "
            "not imputed, or a term has no value, as for the log of a negative number. If "
            "you mean to leave rows out, drop them yourself before you fit."
        )
    return why_unsupported(fitted.coding, has_classes=bool(fitted.comparisons))
