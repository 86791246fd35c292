"""Multiple imputation by chained equations: complete a table several times."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, special

from .._fits.validation import check_columns, finite_array
from .._maths.newton import Point, climb

# A column with more classes than this probably holds names, dates or numbers as text.
MOST_CLASSES = 50
# A weak normal prior on each logistic slope keeps the draws finite under separation.
PRIOR_SD = 2.5


def impute(
    data: pd.DataFrame,
    M: int = 20,
    *,
    by: str | Sequence[str] | None = None,
    rounds: int = 10,
    rng: Any = None,
) -> list[pd.DataFrame]:
    """Return M copies of `data`, each with a random draw for every missing value.

    Each incomplete column is drawn from its regression on all the others, so include
    the outcome and leave out identifiers. Numbers get a linear regression. Text,
    categories and columns with two values get a logistic or multinomial one, and keep
    their own values. The coefficients are drawn first, then the values. With several
    incomplete columns, each copy goes through them `rounds` times.

    The regressions have no interactions or curves, and treat rows as independent.
    `by` names complete columns whose groups are imputed separately, which preserves
    interactions with them. `rng` is a NumPy generator or a seed. In R, this is `mice`
    with the methods "norm", "logreg" and "polyreg".

    >>> passengers = load("titanic_passengers")
    >>> tables = impute(passengers, M=5, by="sex", rng=1)
    >>> len(tables), len(passengers.dropna()), len(tables[0].dropna())
    (5, 1046, 1309)
    """
    by = [by] if isinstance(by, str) else list(by or [])
    _check(data, by, M, rounds)
    rng = np.random.default_rng(rng)
    groups = data.groupby(by, observed=True).indices if by else {"": range(len(data))}
    order = np.argsort(np.concatenate(list(groups.values())))
    parts = []
    for label, rows in groups.items():
        try:
            parts.append(_complete(data.iloc[rows], M, rounds, rng))
        except ValueError as error:
            if not by:
                raise
            raise ValueError(f"In the group {label} of {by}: {error}") from None
    return [pd.concat(pieces).iloc[order] for pieces in zip(*parts, strict=True)]


def _check(data: pd.DataFrame, by: list[str], M: int, rounds: int) -> None:
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ValueError("data must be a DataFrame with at least one row.")
    if not data.columns.is_unique:
        raise ValueError("Two columns of data have the same name. Rename or drop one.")
    for name, count in [("M", M), ("rounds", rounds)]:
        if not isinstance(count, int | np.integer) or count < 1:
            raise ValueError(f"{name} must be a whole number above 0; got {count!r}.")
    check_columns(data, by, "data")


def _complete(
    data: pd.DataFrame, M: int, rounds: int, rng: np.random.Generator
) -> list[pd.DataFrame]:
    columns = [_Column(data[name]) for name in data]
    incomplete = [column for column in columns if column.missing.any()]
    if len(incomplete) == 1:
        rounds = 1  # its regression uses no drawn values, so nothing has to settle
    tables = []
    for _ in range(M):
        for column in incomplete:
            recorded = column.values[~column.missing]
            column.values[column.missing] = rng.choice(recorded, column.missing.sum())
        for _ in range(rounds):
            for column in incomplete:
                others = [c.predictors() for c in columns if c is not column]
                column.draw(np.column_stack([np.ones(len(data)), *others]), rng)
        table = data.copy()
        for column in incomplete:
            table[column.name] = column.completed()
        tables.append(table)
    return tables


class _Column:
    """One column's current values: numbers, or positions in its list of classes."""

    def __init__(self, column: pd.Series) -> None:
        self.name, self.missing = column.name, column.isna().to_numpy()
        self.values, self.classes = pd.factorize(column)
        if self.missing.all():
            raise ValueError(f"Column {self.name!r} has no recorded value to use.")
        if pd.api.types.is_numeric_dtype(column) and len(self.classes) > 2:
            finite_array(column.dropna(), f"Column {self.name!r}")
            self.values = column.to_numpy(float, na_value=np.nan, copy=True)
            self.classes = None
        elif len(self.classes) > MOST_CLASSES:
            raise ValueError(
                f"Column {self.name!r} has {len(self.classes)} different values that "
                "are not numbers. Leave it out if it holds names or identifiers. "
                "Otherwise merge its classes, or convert it with pd.to_numeric."
            )

    def predictors(self) -> np.ndarray:
        """Its columns in another's regression, on a scale that suits the prior."""
        if self.classes is None:
            return (self.values - self.values.mean()) / self.values.std()
        return np.eye(len(self.classes))[self.values, 1:]

    def draw(self, A: np.ndarray, rng: np.random.Generator) -> None:
        recorded, seen, new = self.values[~self.missing], ~self.missing, self.missing
        if self.classes is not None:
            self.values[new] = _draw_classes(recorded, A[seen], A[new], rng)
        elif len(recorded) > np.linalg.matrix_rank(A[seen]) + 2:
            self.values[new] = _draw_numbers(recorded, A[seen], A[new], rng)
        else:
            raise ValueError(
                f"Column {self.name!r} has only {len(recorded)} recorded values, too "
                "few for its regression. Use fewer columns, or larger groups."
            )

    def completed(self) -> Any:
        if self.classes is None:
            return self.values.copy()
        return self.classes.take(self.values).array


def _draw_numbers(
    x: np.ndarray, A: np.ndarray, A_new: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """Regress x on A. Draw sigma, then the coefficients, then a value for each row."""
    solver = np.linalg.pinv(A, rtol=1e-10)  # also when a column repeats the others
    squares = np.sum((x - A @ (solver @ x)) ** 2)
    sigma = np.sqrt(squares / rng.chisquare(len(x) - np.linalg.matrix_rank(A)))
    # Least squares on x plus fresh noise has the covariance sigma^2 (A'A)^-1.
    gamma = solver @ rng.normal(x, sigma)
    return rng.normal(A_new @ gamma, sigma)


def _draw_classes(
    x: np.ndarray, A: np.ndarray, A_new: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The same for a multinomial regression, in which class 0 is the reference."""
    K, k = x.max() + 1, A.shape[1]
    if K == 1:
        return np.zeros(len(A_new), int)
    Y = np.eye(K)[x]
    precision = np.tile([0] + [PRIOR_SD**-2] * (k - 1), K - 1)

    def log_chances(rows: np.ndarray, gamma: np.ndarray) -> np.ndarray:
        eta = np.vstack([np.zeros(k), gamma.reshape(K - 1, k)]) @ rows.T
        return special.log_softmax(eta, axis=0).T

    def posterior(gamma: np.ndarray) -> Point:
        log_p = log_chances(A, gamma)
        p = np.exp(log_p[:, 1:])
        pA = (p[:, :, None] * A[:, None, :]).reshape(len(A), -1)
        information = linalg.block_diag(*np.split(pA.T @ A, K - 1)) - pA.T @ pA
        return Point(
            gamma,
            np.sum(Y * log_p) - precision @ gamma**2 / 2,
            ((Y[:, 1:] - p).T @ A).ravel() - precision * gamma,
            information + np.diag(precision),
        )

    peak = climb(posterior, np.zeros(len(precision)))
    root = np.linalg.cholesky(peak.information)
    gamma = peak.at + np.linalg.solve(root.T, rng.normal(size=len(peak.at)))
    below = np.exp(log_chances(A_new, gamma)).cumsum(axis=1)[:, :-1]
    return np.sum(rng.random((len(A_new), 1)) > below, axis=1)
