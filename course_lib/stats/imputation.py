"""Multiple imputation by chained equations: complete a table several times."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from patsy import EvalEnvironment
from threadpoolctl import threadpool_limits

from .._fits.support import RECORD
from .._fits.validation import check_columns
from .._imputing.chain import must_settle, plan_round
from .._imputing.columns import filled_in, read_columns, with_known_values
from .._imputing.formulas import Formula, read_formula
from .._imputing.record import describe
from .._imputing.terms import all_terms


def impute(
    data: pd.DataFrame,
    M: int = 20,
    *,
    formula: str | None = None,
    by: str | Sequence[str] | None = None,
    rounds: int = 4,
    rng: Any = None,
) -> list[pd.DataFrame]:
    """Return M copies of `data`, each with a random draw for every missing value.

    Give the response, the covariates, and any column that predicts the missing values
    or their loss. Leave out identifiers. Give the model that you will fit as `formula`,
    so that the draws agree with its curves and interactions.

    A missing value is replaced by a recorded value v of its column, so it is always
    possible. The chance of v is its frequency, multiplied by exp(a sum of terms). Each
    term is a coefficient, times a function of v, times a function of the row's other
    columns. By Bayes' rule, a logistic model for a response y multiplies the chance by
    exp(y * log-odds at v). So the formula's terms, times y, are among the terms.

    The coefficients are drawn first, and then the values. With several incomplete
    columns, each is drawn in turn from the others, `rounds` times for each copy. Rows
    are treated as independent. `by` names complete columns whose groups are imputed
    separately. `rng` is a NumPy generator or a seed. In R, see `mice` and `smcfcs`.

    >>> passengers = load("titanic_passengers")
    >>> tables = impute(passengers, M=5, formula="survived ~ sex * spline(age)", rng=1)
    >>> len(tables), len(passengers.dropna()), len(tables[0].dropna())
    (5, 1046, 1309)
    """
    by = [by] if isinstance(by, str) else list(by or [])
    _check(data, by, M, rounds)
    names, rng = EvalEnvironment.capture(1), np.random.default_rng(rng)
    groups = _groups(data, by)
    back = np.argsort(np.concatenate(list(groups.values())))
    known = pd.concat([with_known_values(data.iloc[rows]) for rows in groups.values()])
    known = known.iloc[back]
    model = None if formula is None else read_formula(formula, known, names)

    parts = []
    for label, rows in groups.items():
        part_of_model = model.for_rows(rows) if model else None
        try:
            parts.append(_complete(known.iloc[rows], part_of_model, M, rounds, rng))
        except ValueError as error:
            if not by:
                raise
            raise ValueError(f"In the group {label} of {by}: {error}") from None
    tables = [pd.concat(pieces).iloc[back] for pieces in zip(*parts, strict=True)]
    record = describe(known, by, model)
    for table in tables:
        table.attrs[RECORD] = record
    return tables


def _complete(
    data: pd.DataFrame,
    formula: Formula | None,
    M: int,
    rounds: int,
    rng: np.random.Generator,
) -> list[pd.DataFrame]:
    columns, order = read_columns(data)
    terms = all_terms(columns, formula.for_rows(order) if formula else None)
    steps, warm_up = plan_round(columns, terms, first=False), []
    if must_settle(steps):
        steps = steps * rounds
        warm_up = plan_round(columns, terms, first=True) + steps

    tables = []
    with threadpool_limits(1):  # the matrices are too small for a second thread
        for step in warm_up:
            step.draw(rng)
        for _ in range(M):
            for step in steps:
                step.draw(rng)
            tables.append(filled_in(data, columns, order))
    return tables


def _groups(data: pd.DataFrame, by: list[str]) -> dict[Any, np.ndarray]:
    """The positions of each group's rows, with the groups in alphabetical order."""
    if not by:
        return {"": np.arange(len(data))}
    positions = data.groupby(by, observed=True).indices
    return {label: positions[label] for label in sorted(positions, key=str)}


def _check(data: pd.DataFrame, by: list[str], M: int, rounds: int) -> None:
    if not isinstance(data, pd.DataFrame) or data.empty:
        raise ValueError("data must be a DataFrame with at least one row.")
    if not data.columns.is_unique:
        raise ValueError("Two columns of data have the same name. Rename or drop one.")
    for name, count in [("M", M), ("rounds", rounds)]:
        if not isinstance(count, int | np.integer) or count < 1:
            raise ValueError(f"{name} must be a whole number above 0; got {count!r}.")
    check_columns(data, by, "data")
