"""Read a formula and a table, for the models that the library fits itself."""

import re
from typing import Any

import numpy as np
import pandas as pd
import patsy
from statsmodels.genmod.families import links

from .._maths.design import check_full_rank
from .._maths.likelihood import CountModel
from .coding import Coding, as_table, plain_flags, variables_in
from .events import name_event, plain_name, recoding_advice
from .validation import check_columns, check_counts, finite_array
from .weights import check_weights_are_counts


def read_logistic(
    formula: str, data: pd.DataFrame, weights: Any, names: patsy.EvalEnvironment
) -> tuple[CountModel, Coding, str]:
    """A logistic model, its coding and event. `names` holds the user's variables."""
    data = plain_flags(as_table(data, "data"))
    if isinstance(weights, str):
        check_columns(data, [weights], "data")
        weights = data[weights]
    if isinstance(weights, pd.Series) and not weights.index.equals(data.index):
        raise ValueError(
            "weights and data have different indexes. Take both from one table."
        )
    try:
        y, X = patsy.dmatrices(formula, data, eval_env=names, NA_action="raise")
    except (patsy.PatsyError, SyntaxError, TypeError) as error:
        raise explain_formula(error, formula, data) from None
    columns, event = _read_response(y, data)
    terms, spec = X.design_info.column_names, X.design_info
    X = finite_array(X, "The design matrix")
    coding = Coding(X, terms, spec, data.copy(), (), formula)
    coding.check_comparisons()
    r, n = _counts(X, columns, weights)
    used = n > 0
    X, r, n = X[used], r[used], n[used]
    check_full_rank(X, terms)
    copies, offset = np.ones(len(X)), np.zeros(len(X))
    model = CountModel("binomial", links.Logit(), terms, X, r, n, copies, offset, used)
    return model, coding, event


def columns_of(formula: str, data: pd.DataFrame) -> list[str]:
    """The columns of the table that either side of a formula uses."""
    try:
        parts = patsy.ModelDesc.from_formula(formula)
        terms = parts.lhs_termlist + parts.rhs_termlist
        used = {name for t in terms for f in t.factors for name in variables_in(f.code)}
    except (patsy.PatsyError, SyntaxError) as error:
        raise explain_formula(error, formula, data) from None
    return [name for name in data if name in used]


def explain_formula(error: Exception, formula: str, data: pd.DataFrame) -> ValueError:
    """Say why patsy failed, since its own message often points to the wrong cause."""
    quoted = [
        name
        for name in data
        if re.search(rf"""Q\(['"]{re.escape(str(name))}['"]""", formula)
    ]
    for name in map(str, data):
        if name in formula and name not in quoted and not re.fullmatch(r"\w+", name):
            return ValueError(
                f'A formula cannot read the name {name!r}. Write Q("{name}"), or rename it.'
            )
    if "missing values" not in str(error):
        return ValueError(f"Cannot use the formula on these data: {error}")
    used = [name for name in data if name in quoted + re.findall(r"\w+", formula)]
    if incomplete := [name for name in used if data[name].hasnans]:
        return ValueError(
            f"The columns {incomplete} have missing values. Drop those rows with "
            "dropna(), or fill them in with impute."
        )
    return ValueError(
        f"A term has no value in some rows, as for the log of a negative number: {error}"
    )


def _read_response(y: patsy.DesignMatrix, data: pd.DataFrame) -> tuple[np.ndarray, str]:
    """One column, or successes and failures, and the name of the event."""
    columns, names = np.asarray(y), y.design_info.column_names
    for factor, info in y.design_info.factor_infos.items():
        if info.categories == (False, True):
            return columns[:, 1:], f"{plain_name(factor.code)} = True"
        if info.type == "categorical":
            labels = [str(label) for label in info.categories]
            raise ValueError(
                f"The response has the labels {labels}, so we cannot be sure which is the "
                f"event. {recoding_advice(factor.code, labels, data)}"
            )
    if columns.shape[1] == 1:
        return columns, name_event(names[0], columns)
    return columns, plain_name(names[0])


def _counts(
    X: np.ndarray, columns: np.ndarray, weights: Any
) -> tuple[np.ndarray, np.ndarray]:
    if columns.shape[1] > 2:
        raise ValueError("The response needs one column, or two: 'r + I(n - r) ~ x'.")
    w = np.ones(len(columns)) if weights is None else finite_array(weights, "weights")
    if w.shape != (len(columns),):
        raise ValueError(
            f"weights needs one value for each of the {len(columns)} rows."
        )
    if columns.shape[1] == 1 and np.isin(columns, [0, 1]).all():
        check_weights_are_counts(X, columns[:, 0], w)
    trials = columns.sum(axis=1) if columns.shape[1] == 2 else 1
    return check_counts(w * columns[:, 0], w * trials)
