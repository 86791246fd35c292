"""Read an incomplete table as columns that can borrow values from recorded rows."""

from dataclasses import dataclass, field
from itertools import permutations

import numpy as np
import pandas as pd
from scipy import special

from .._fits.validation import finite_array, why_class_was_lost

#: A column with more classes than this probably holds names, or numbers as text.
MOST_CLASSES = 50
#: A column with more different numbers than this is cut into bands, of this width in
#: standard deviations of a normal distribution. A draw picks a band, and then a row in it.
MOST_CANDIDATES, BAND = 25, 0.3


@dataclass(eq=False)
class Column:
    """One column, and any copies of it. Row i now has the value of row donor[i].

    `codes` numbers the recorded values in order, and is -1 where one is missing.
    `numbers` is None for classes.
    """

    names: list[str]
    codes: np.ndarray
    numbers: np.ndarray | None
    donor: np.ndarray = field(init=False)

    def __post_init__(self) -> None:
        self.missing = self.codes < 0
        self.recorded = np.flatnonzero(~self.missing)
        self.donor = np.where(
            self.missing, self.recorded[0], np.arange(len(self.codes))
        )

    def normal_scores(self) -> np.ndarray:
        """The ranks of the recorded values, spread like a normal distribution."""
        counts = np.bincount(self.codes[self.recorded])
        middle = (counts.cumsum() - counts / 2) / counts.sum()
        return special.ndtri(middle)[self.codes]

    def candidates(self) -> np.ndarray:
        """For each recorded row, the number of its class, its value or its band."""
        if self.numbers is None or self.codes.max() < MOST_CANDIDATES:
            return self.codes[self.recorded]
        bands = np.round(self.normal_scores()[self.recorded] / BAND)
        return np.unique(bands, return_inverse=True)[1]


def read_columns(data: pd.DataFrame) -> tuple[list[Column], np.ndarray]:
    """The columns, with their rows sorted by value, and the order that sorts them.

    The draws are made in that order, so the order of the table makes no difference.
    """
    distinct: list[Column] = []
    for name in data:
        column = _read_column(data[name])
        original = next((c for c in distinct if _is_copy(column, c)), None)
        if original:
            original.names.append(name)
        else:
            distinct.append(column)
    order = np.lexsort([column.codes for column in distinct])
    return [_in_order(column, order) for column in distinct], order


def filled_in(
    data: pd.DataFrame, columns: list[Column], order: np.ndarray
) -> pd.DataFrame:
    """A copy of the table, in which each missing value is that of its donor."""
    table, back = data.copy(), np.argsort(order)
    for column in columns:
        if column.missing.any():
            for name in column.names:
                table[name] = (
                    data[name].iloc[order[column.donor[back]]].set_axis(data.index)
                )
    return table


def with_known_values(data: pd.DataFrame) -> pd.DataFrame:
    """Fill in what another column records exactly, in other units."""
    data = data.copy()
    numeric = [
        name for name in data.select_dtypes("number") if data[name].nunique() > 2
    ]
    arrays = {name: data[name].to_numpy(float, na_value=np.nan) for name in numeric}
    for name, other in permutations(numeric, 2):
        y, x = arrays[name], arrays[other]
        both, known = np.isfinite(x) & np.isfinite(y), np.isnan(y) & np.isfinite(x)
        if known.any() and both.sum() >= 10 and _on_a_line(x[both], y[both]):
            line = np.polynomial.Polynomial.fit(x[both], y[both], 1)
            data[name] = arrays[name] = np.where(known, line(x), y)
    return data


def _read_column(column: pd.Series) -> Column:
    name, missing = column.name, column.isna().to_numpy()
    if missing.all():
        raise ValueError(f"Column {name!r} has no recorded value to use.")
    if column.dtype.kind in "mM":  # dates and durations count from the earliest
        column = (column - column.min()) / pd.Timedelta(days=1)
    if pd.api.types.is_numeric_dtype(column):
        finite_array(column.dropna(), f"Column {name!r}")
        codes = pd.factorize(column, sort=True)[0]
        numbers = column.to_numpy(float, na_value=np.nan) if codes.max() > 1 else None
        return Column([name], codes, numbers)

    _check_no_class_was_lost(column)
    codes, classes = pd.factorize(column)
    if len(classes) > MOST_CLASSES:
        raise ValueError(
            f"Column {name!r} has {len(classes)} different values that are not numbers. "
            "Leave it out if it holds names or identifiers. If it holds dates as text, "
            "convert it with pd.to_datetime. If it holds numbers as text, correct the "
            "entries that are not numbers. Otherwise merge its classes."
        )
    alphabetical = np.argsort(np.argsort([str(label) for label in classes]))
    return Column([name], np.where(missing, -1, alphabetical[codes]), None)


def _check_no_class_was_lost(column: pd.Series) -> None:
    if isinstance(column.dtype, pd.CategoricalDtype) and column.hasnans:
        for label in column.cat.categories.difference(column.dropna().unique()):
            if advice := why_class_was_lost(label):
                raise ValueError(
                    f"Column {column.name!r} has a class {label!r}, but no row is in it. "
                    + advice
                )


def _is_copy(one: Column, other: Column) -> bool:
    """Whether each is the other relabelled or transformed, with the same gaps."""
    if (one.missing != other.missing).any():
        return False
    a, b = one.codes[one.recorded], other.codes[other.recorded]
    if one.numbers is not None and other.numbers is not None:
        same_order = (a == b).all() or (a == b.max() - b).all()
        x, y = one.numbers[one.recorded], other.numbers[other.recorded]
        return bool(same_order or _on_a_line(x, y))
    pairs = len(np.unique(a * (b.max() + 1) + b))
    return bool(pairs == a.max() + 1 == b.max() + 1)


def _on_a_line(x: np.ndarray, y: np.ndarray) -> bool:
    varied = len(np.unique(x)) > 2 and np.ptp(y) > 0
    return bool(varied and abs(np.corrcoef(x, y)[0, 1]) > 1 - 1e-12)


def _in_order(column: Column, order: np.ndarray) -> Column:
    numbers = None if column.numbers is None else column.numbers[order]
    return Column(column.names, column.codes[order], numbers)
