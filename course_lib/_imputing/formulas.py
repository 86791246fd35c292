"""Read the formula of the analysis, and work out its factors where they are recorded."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import patsy

from .._fits.coding import plain_flags, variables_in
from .._fits.formulas import columns_of, explain_formula

#: A response with at most this many values may be fitted as classes, so we allow for that.
MOST_RESPONSE_CLASSES = 10


@dataclass(frozen=True, eq=False)
class Factor:
    """A part of a term, such as spline(age). `values` is (rows, columns), and 0 in a gap.

    A factor that has classes has a column of 0 and 1 for each.
    """

    code: str
    columns: list[str]
    values: np.ndarray
    has_classes: bool


@dataclass(frozen=True)
class Formula:
    response: list[Factor]
    terms: list[list[Factor]]

    @property
    def factors(self) -> list[Factor]:
        return [*self.response, *(factor for term in self.terms for factor in term)]

    def for_rows(self, rows: np.ndarray) -> "Formula":
        part = {f: replace(f, values=f.values[rows]) for f in self.factors}
        terms = [[part[factor] for factor in term] for term in self.terms]
        return Formula([part[factor] for factor in self.response], terms)


def read_formula(
    formula: str, data: pd.DataFrame, names: patsy.EvalEnvironment
) -> Formula:
    if not isinstance(formula, str) or not formula.rpartition("~")[0].strip():
        raise ValueError(
            "formula must be the model that you will fit, with its response, as in "
            f"formula='y ~ x + spline(z)'; got {formula!r}."
        )
    columns_of(formula, data)  # explains a formula that cannot be read
    parts = patsy.ModelDesc.from_formula(formula)
    left = [factor for term in parts.lhs_termlist for factor in term.factors]
    right = [term.factors for term in parts.rhs_termlist if term.factors]
    try:
        response = [_as_response(_evaluate(factor, data, names)) for factor in left]
        factors = {f: _evaluate(f, data, names) for term in right for f in term}
    except (patsy.PatsyError, TypeError) as error:
        raise explain_formula(error, formula, data.dropna()) from None
    return Formula(response, [[factors[factor] for factor in term] for term in right])


def _evaluate(
    factor: patsy.EvalFactor, data: pd.DataFrame, names: patsy.EvalEnvironment
) -> Factor:
    columns = [name for name in data if name in variables_in(factor.code)]
    if not columns:
        raise ValueError(
            f"The formula's term {factor.code} uses no column of data. Give impute every "
            f"column of the model. The columns are {list(data)}."
        )
    recorded = data[columns].notna().all(axis=1).to_numpy()
    alone = patsy.ModelDesc([], [patsy.Term([factor])])
    with np.errstate(all="ignore"):  # log(0) is reported below
        X = patsy.dmatrix(
            alone, plain_flags(data.loc[recorded, columns]), names, "raise"
        )
    if not np.isfinite(X).all():
        raise ValueError(
            f"The term {factor.code} is infinite in some rows, as for log(0)."
        )
    values = np.zeros((len(data), X.shape[1]))
    values[recorded] = X
    has_classes = X.design_info.factor_infos[factor].type == "categorical"
    return Factor(factor.code, columns, values, has_classes)


def _as_response(factor: Factor) -> Factor:
    labels, codes = np.unique(factor.values[:, 0], return_inverse=True)
    if factor.has_classes or len(labels) > MOST_RESPONSE_CLASSES + 1:  # a gap adds one
        return factor
    return replace(factor, values=np.eye(len(labels))[codes], has_classes=True)
