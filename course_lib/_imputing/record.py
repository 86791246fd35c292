"""Note on each imputed table what its imputation model held, for `_fits.support`."""

from typing import Any

import numpy as np
import pandas as pd

from .._fits.relatives import FIRST_LOOK, made_from
from .._fits.support import any_function_of, functions_in, log_of
from .formulas import Factor, Formula


def describe(
    data: pd.DataFrame, by: list[str], formula: Formula | None
) -> dict[str, Any]:
    """Plain lists of text, so that a table can be saved with them in any format."""
    terms = []
    for name in data:
        functions = [str(name), log_of(name)]
        if not pd.api.types.is_numeric_dtype(data[name]) or data[name].nunique() <= 3:
            functions.append(any_function_of(name))
        terms.append(functions)
    formula_terms, response = [], []
    if formula:
        response = sorted({name for f in formula.response for name in f.columns})
        for term in [formula.response, *formula.terms]:
            formula_terms.append([name for f in term for name in _functions(f, data)])
    return {
        "columns": [str(name) for name in data],
        "imputed": [str(name) for name in data if data[name].hasnans],
        "by": by,
        "terms": terms,
        "response": response,
        "formula_terms": formula_terms,
        "relatives": _relatives(data),
    }


def _relatives(data: pd.DataFrame) -> list[list[str]]:
    """Each incomplete column that was made from others, followed by those others."""
    complete = data.dropna().iloc[:FIRST_LOOK]
    incomplete = [name for name in data if data[name].hasnans]
    if complete.empty:
        return []
    return [
        [str(name), str(source), *map(str, partner)]
        for source in data
        for name, *partner in made_from(
            complete, source, incomplete, np.arange(len(complete))
        )
    ]


def _functions(factor: Factor, data: pd.DataFrame) -> list[str]:
    """The factor's code, and the simple functions of its column that it includes."""
    code = factor.code.replace(" ", "")
    if len(factor.columns) > 1:
        return [code]
    column = data[factor.columns[0]]
    recorded = column.notna().to_numpy()
    X = np.asarray(factor.values[recorded])
    return [code, *functions_in(X, column[recorded])]
