"""Whether an imputation can support the model that was fitted to its tables.

A relationship that the imputation model lacks is missing from the drawn values, so the
fit would underestimate it. `impute` leaves a record on each table. In it, a term is a
list of the functions of columns that it includes, each by the name that is made here.
"""

from typing import Any

import numpy as np
import pandas as pd
import patsy

from .coding import Coding, plain_flags
from .relatives import FEW, is_function, left_over

RECORD = "imputation"
_WRITE_IT = (
    "Write the term in the formula, as in x:z, I(x**2) or pd.cut(x, [0, 50, 100]). Give "
    "that formula both to impute and to the fit."
)


def log_of(column: Any) -> str:
    return f"the log of {column}"


def any_function_of(column: Any) -> str:
    return f"any function of {column}"


def functions_in(X: np.ndarray, column: pd.Series) -> list[str]:
    """The simple functions of the column that are sums of multiples of X's columns."""
    shapes = _shapes(column)
    return [name for name, shape in shapes.items() if _spans(X, shape)]


def was_imputed(coding: Coding) -> bool:
    return RECORD in getattr(coding.table, "attrs", {})


def why_unsupported(coding: Coding, has_classes: bool) -> str:
    """The reason, or "" if there is none. `has_classes` is for a multinomial fit."""
    if not was_imputed(coding) or coding.spec is None:
        return ""
    record = coding.table.attrs[RECORD]
    table = plain_flags(coding.table)
    old = [name for name in record["columns"] if name in table]
    sources: dict[str, str] = {}
    for name in coding.responses + coding.covariates:
        sources[name] = name if name in old else _source(table, name, old)
        if not sources[name]:
            return (
                f"The model uses {name!r}, but impute had no such column. Give impute "
                "every column of the model, with the response, and rename none "
                f"afterwards. If you made this one from others: {_WRITE_IT}"
            )
    for made, *parents in record["relatives"]:
        if {made, *parents} <= set(coding.covariates):
            return (
                f"The column {made!r} was made from {' and '.join(map(repr, parents))}, "
                f"but was imputed as a column of its own. Leave it out. {_WRITE_IT}"
            )

    responses = sorted({sources[name] for name in coding.responses})
    held = record["terms"]
    if responses == record["response"]:
        held = held + record["formula_terms"]
    advice = (
        "so the drawn values would weaken it. Impute again, with "
        f"formula={coding.formula!r}."
    )
    if any(
        name != source for name, source in sources.items() if name in coding.covariates
    ):
        advice = f"and the model has a column that was made afterwards. {_WRITE_IT}"
    if has_classes and not any(any_function_of(responses[0]) in term for term in held):
        return f"impute took the classes of {responses[0]!r} for numbers, {advice}"

    imputed = set(record["imputed"])
    for term in coding.spec.terms:
        columns, needs = set(), []
        for factor in term.factors:
            own = {sources[name] for name in coding.columns_in(factor.code)}
            columns |= own
            if not own <= set(record["by"]):
                needs.append(_names(factor, coding.spec, table, own))
        at_risk = imputed & (columns | set(responses))
        if at_risk and not any(all(n & set(had) for n in needs) for had in held):
            return f"The imputation's formula did not have the term {term.name()}, {advice}"
    return ""


def _source(table: pd.DataFrame, name: str, old: list[str]) -> str:
    """The column from which a new one was made after the imputation, if any."""
    X, everyone = _as_matrix(table[name]), np.arange(len(table))
    for source in old:
        if table[source].hasnans:
            continue
        if any(_spans(shape, X) for shape in _shapes(table[source]).values()):
            return source
        if is_function(table[name], table[source], everyone):
            return source
    return ""


def _names(
    factor: patsy.EvalFactor, spec: patsy.DesignInfo, table: pd.DataFrame, sources: set
) -> set[str]:
    """The names of the functions of which any one would include this factor."""
    names = {factor.code.replace(" ", "")}
    if len(sources) == 1:
        (source,) = sources
        info = spec.factor_infos[factor]
        values = factor.eval(info.state, table)
        if info.type == "categorical":  # C(x) keeps x in a box
            X = _indicators(values.data if hasattr(values, "contrast") else values)
        else:
            X = np.asarray(values, float).reshape(len(table), -1)
        names.add(any_function_of(source))
        names |= {n for n, shape in _shapes(table[source]).items() if _spans(shape, X)}
    return names


def _shapes(column: pd.Series) -> dict[str, np.ndarray]:
    shapes = {}
    if pd.api.types.is_numeric_dtype(column):
        shapes[str(column.name)] = _as_matrix(column)
        if column.min() > 0:
            shapes[log_of(column.name)] = np.log(_as_matrix(column))
    is_text = not shapes and column.dtype.kind not in "mM"
    if is_text or column.nunique() <= FEW:
        shapes[any_function_of(column.name)] = _indicators(column)
    return shapes


def _as_matrix(column: pd.Series) -> np.ndarray:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(float)[:, None]
    return _indicators(column)


def _indicators(values: Any) -> np.ndarray:
    return pd.get_dummies(pd.Series(values), dtype=float).to_numpy()


def _spans(X: np.ndarray, Y: np.ndarray) -> bool:
    """Whether each column of Y is a constant plus multiples of the columns of X."""
    X = X - X.mean(axis=0)
    return bool((left_over(X / np.maximum(X.std(axis=0), 1e-300), Y) < 1e-10).all())
