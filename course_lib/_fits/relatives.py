"""Find a column that was made from another, such as its square or a product with it.

A formula cannot know that `lwt2` was made from `lwt`, so we look at the values. Each
rule needs a pattern that is exact, and that chance would very rarely give.
"""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import gammaln

#: A column with more different values than this is not treated as a set of classes.
FEW = 12
#: Products are first looked for in this many rows, which is much quicker.
FIRST_LOOK = 1000
#: A product may leave this share of the variance, from being rounded in a spreadsheet.
EXACT = 1e-5


def made_from(
    table: pd.DataFrame, source: str, suspects: list[str], unit: np.ndarray
) -> Iterator[tuple[str, ...]]:
    """Each of the `suspects` that was made from `source`, with any other column used.

    Rows with the same `unit` are in one cluster, so they count as one piece of evidence.
    """
    others = [name for name in table if name != source and table[name].nunique() > 1]
    suspects = [name for name in others if name in suspects]
    for name in suspects:
        if is_function(table[name], table[source], unit):
            yield (name,)
    yield from _products(table, source, suspects, others)


def is_function(column: pd.Series, source: pd.Series, unit: np.ndarray) -> bool:
    """Whether the column is a curve in a number, or puts its values into bands."""
    if not _is_number(source):
        return False
    if len(column) > FIRST_LOOK and not _may_be_function(column, source):
        return False
    x, y = source.to_numpy(float), pd.factorize(column, sort=True)[0]
    order = np.argsort(x, kind="stable")
    x, y, unit = x[order], y[order], unit[order]
    new_x, steps = np.diff(x) != 0, np.diff(y)
    if (steps[~new_x] != 0).any():
        return False

    # Count the orders of the column's values that would look as regular as this one.
    first_of_unit = ~pd.DataFrame({"x": x, "unit": unit}).duplicated().to_numpy()
    counts = np.bincount(y[first_of_unit])
    turns = np.count_nonzero(np.diff(np.sign(steps[steps != 0])))
    if turns == 0:
        log_regular = np.log(2)
    elif not _is_number(column) and np.count_nonzero(steps) == len(counts) - 1:
        log_regular = gammaln(len(counts) + 1)  # each label has one band
    elif turns == 1:
        log_regular = np.log(2) + np.log(counts + 1).sum()
    else:
        return False
    log_all = gammaln(counts.sum() + 1) - gammaln(counts + 1).sum()
    return bool(log_regular - log_all < np.log(0.005))


def _may_be_function(column: pd.Series, source: pd.Series) -> bool:
    """A quick look at the first rows: is there one value for each x, and few turns?"""
    x, y = source.to_numpy(float)[:FIRST_LOOK], column.iloc[:FIRST_LOOK]
    order = np.argsort(x)
    steps = np.diff(pd.factorize(y, sort=True)[0][order])
    turns = np.count_nonzero(np.diff(np.sign(steps[steps != 0])))
    return bool(turns < 100 and not steps[np.diff(x[order]) == 0].any())


def forced_value(column: pd.Series, chosen: np.ndarray, unit: np.ndarray) -> list:
    """The one value that the column has in all the chosen rows, if it cannot be chance.

    A product with `smoke` is 0 for every non-smoker, and the indicator of one class is
    0 for everyone in another. The list is empty if there is no such value.
    """
    values = column[chosen].unique().tolist()
    if len(values) != 1:
        return []
    units = len(np.unique(unit))
    with_value = len(np.unique(unit[(column == values[0]).to_numpy(bool)]))
    drawn = np.arange(len(np.unique(unit[chosen])))
    chance = np.prod((with_value - drawn) / (units - drawn))
    return values if chance < 1e-4 else []


def _products(
    table: pd.DataFrame, source: str, suspects: list[str], partners: list[str]
) -> Iterator[tuple[str, str]]:
    """Columns that are an exact sum of products of `source` and one partner."""
    numbers = [name for name in suspects if _is_number(table[name])]
    if not numbers:
        return
    targets, names = [], []
    for name in numbers:
        values = table[name].to_numpy(float)
        forms = [values, np.log(values)] if values.min() > 0 else [values]
        targets += forms  # the log finds a ratio, such as BMI from weight
        names += [name] * len(forms)
    Y = np.column_stack(targets)
    some = np.unique(np.linspace(0, len(table) - 1, FIRST_LOOK).astype(int))
    few_rows = table.iloc[some]
    A = _basis(few_rows[source], square=True)

    for partner in partners:
        B = _basis(few_rows[partner], square=False)
        likely = left_over(_crossed(A, B), Y[some]) < EXACT
        likely &= np.array(names) != partner
        if not likely.any():
            continue
        B = _basis(table[partner], square=False)
        crossed = _crossed(_basis(table[source], square=True), B)
        # With few patterns, anything that is constant within them would fit exactly.
        if len(table[[source, partner]].drop_duplicates()) < crossed.shape[1] + 3:
            continue
        with_source, without = (left_over(X, Y[:, likely]) for X in (crossed, B))
        exact = (without > 1e-9) & (with_source < EXACT * without)
        for name in np.array(names, object)[likely][exact]:
            yield name, partner


def _basis(column: pd.Series, square: bool) -> np.ndarray:
    """A constant, and the forms in which the column often enters a product."""
    if not _is_number(column) or column.nunique() == 2:
        codes, labels = pd.factorize(column)
        if len(labels) > FEW:
            return np.ones((len(column), 1))
        return np.eye(len(labels))[codes]
    x = column.to_numpy(float)
    forms = [x]
    if square:
        forms.append((x - x.mean()) ** 2)
    if x.min() > 0:
        forms.append(np.log(x))
    scaled = [(form - form.mean()) / (form.std() or 1) for form in forms]
    return np.column_stack([np.ones(len(x)), *scaled])


def _crossed(A: np.ndarray, B: np.ndarray) -> np.ndarray:
    return (A[:, :, None] * B[:, None, :]).reshape(len(A), -1)


def left_over(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """The share of each column's variance that a regression on X leaves."""
    Y = Y - Y.mean(axis=0)
    residuals = Y - X @ np.linalg.lstsq(X, Y)[0]
    return (residuals**2).sum(axis=0) / np.maximum((Y**2).sum(axis=0), 1e-300)


def _is_number(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)
