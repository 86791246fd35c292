"""Checks on input that several of the statistical functions share."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd


def check_level(level: float) -> None:
    if not 0 < level < 1:
        raise ValueError(f"level must lie between 0 and 1, such as 0.95; got {level}.")


def check_columns(data: pd.DataFrame, needed: Iterable[Any], what: str) -> None:
    """Insist that `data` has each needed column, with no value missing."""
    for name in needed:
        if name not in data.columns:
            raise ValueError(
                f"{what} has no column {name!r}. Its columns are {list(data.columns)}."
            )
        if missing := np.count_nonzero(data[name].array.isna()):
            raise ValueError(
                f"Column {name!r} of {what} has {missing} missing value(s). "
                "Fill them in, or drop those rows with dropna()."
            )


def why_class_was_lost(label: Any) -> str:
    """Advice for a class that no row has, if pandas reads its label as missing."""
    if str(label).lower() not in ("none", "na", "n/a", "null", "nan"):
        return ""
    return (
        "pandas reads that word in a file as a missing value. Read the file again with "
        "keep_default_na=False, na_values=[''], so that those rows keep their class."
    )


def finite_array(values: Any, what: str) -> np.ndarray:
    """Return `values` as an array of floats, all of them finite."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(
            f"{what} must hold numbers only, with none missing ({error})."
        ) from None
    if bad := np.count_nonzero(~np.isfinite(array)):
        raise ValueError(
            f"{what} holds {bad} missing (NaN) or infinite value(s). "
            "Correct or drop them first."
        )
    return array


def check_counts(r: Any, n: Any) -> tuple[np.ndarray, np.ndarray]:
    """Return successes and trials as arrays of whole numbers with 0 <= r <= n."""
    r, n = finite_array(r, "r"), finite_array(n, "n")
    if r.ndim and n.ndim and r.shape != n.shape:
        raise ValueError(f"r has shape {r.shape} but n has {n.shape}. They must match.")
    r, n = np.broadcast_arrays(r, n)
    whole = np.isclose([r, n], np.round([r, n]), rtol=1e-12, atol=1e-6).all(axis=0)
    for bad, problem in [
        ((r < 0) | (n < 0), "Counts cannot be negative"),
        (~whole, "Counts must be whole numbers, not proportions"),
        (r.round() > n.round(), "Successes r cannot exceed trials n"),
    ]:
        if bad.any():
            i = np.flatnonzero(bad)[0]
            advice = " Code a yes-or-no response as 1 and 0." if (n == 1).all() else ""
            raise ValueError(
                f"{problem}, but position {i} has r = {r.flat[i]:g} and "
                f"n = {n.flat[i]:g}. r counts the successes among n trials.{advice}"
            )
    return r.round(), n.round()
