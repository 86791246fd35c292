"""The values that `standardise` gives to everyone, and whether they are possible."""

from typing import Any

import numpy as np
import pandas as pd

from .coding import written_like
from .relatives import FEW, forced_value, made_from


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


def check_can_vary(
    own: pd.DataFrame, unit: np.ndarray, values: pd.Index, rows: pd.DataFrame
) -> None:
    """Refuse to change one column of `rows` while another, made from it, stays as it was.

    `own` holds the covariates of the fitted rows, and `unit` says which are in a cluster.
    """
    varied = list(values.names)
    own = own.dropna(axis=1)  # a term such as x.fillna(0) can leave gaps in a column
    others = [name for name in own if name not in varied]
    for source in own.columns.intersection(varied):
        for name, *_ in made_from(own, source, others, unit):
            raise ValueError(
                f"The column {name!r} was made from {source!r}, so it cannot stay the "
                f"same while {source!r} changes. {_advice(source, name)}"
            )
        if own[source].nunique() > FEW:
            continue
        given = pd.Series(values.get_level_values(source), name=source)
        for value in written_like(given, own[source]).unique().tolist():
            chosen = (own[source] == value).to_numpy(bool)
            for name in others:
                for forced in forced_value(own[name], chosen, unit):
                    if (written_like(rows[name], own[name]) != forced).any():
                        raise ValueError(
                            f"Every fitted row with {source} = {value} has {name} = "
                            f"{forced}, so other rows cannot be given that value alone. "
                            f"Was {name!r} made from {source!r}? {_advice(source, name)} "
                            f"Or give only the rows with {name} = {forced} as data=."
                        )


def _advice(source: str, name: str) -> str:
    return (
        f"Write the term in the formula instead, as in {source}:x, I({source}**2) or "
        "C(group), and fit again. Or set both columns, with a pair for each value: "
        f"standardise(fit, [{source!r}, {name!r}], [(..., ...), ...])."
    )
