"""Turn new data into rows of a design matrix, as a fit turned its own data."""

import ast
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .validation import check_columns, finite_array


@dataclass(frozen=True)
class Coding:
    """How the design matrix X was made.

    A fit with a formula has patsy's `spec`, the `table` that it was given, and the
    positions of the rows that were `dropped` from it for their missing values.
    """

    X: np.ndarray
    terms: list[str]
    spec: patsy.DesignInfo | None = None
    table: Any = None
    dropped: tuple[int, ...] = ()
    formula: str = ""

    @classmethod
    def of(cls, fit: Any) -> "Coding":
        model, data = fit.model, fit.model.data
        X, terms = model.exog, model.exog_names[: model.exog.shape[1]]
        if not hasattr(model, "formula"):
            return cls(X, terms)
        # statsmodels renamed this in version 0.15.
        spec = data.model_spec if hasattr(data, "model_spec") else data.design_info
        if not isinstance(spec, patsy.DesignInfo):
            raise ValueError("Refit the model with statsmodels' default engine, patsy.")
        dropped = tuple(getattr(data, "missing_row_idx", ()))
        coding = cls(X, terms, spec, data.frame, dropped, str(model.formula))
        if hasattr(
            model, "cov_struct"
        ):  # a GEE drops rows, and keeps no record of them
            used = pd.DataFrame(data.frame)[coding.responses + coding.covariates]
            return replace(
                coding, dropped=tuple(np.flatnonzero(used.isna().any(axis=1)))
            )
        return coding

    @property
    def covariates(self) -> list[str]:
        """The columns of the table that the right side of the formula uses."""
        if self.spec is None:
            raise ValueError(
                "This fit has no formula, so nothing says how its columns depend on each "
                "other. Refit it with one, as in smf.glm(formula, data, family=...)."
            )
        return self.columns_in(*(factor.code for factor in self.spec.factor_infos))

    @property
    def responses(self) -> list[str]:
        terms = patsy.ModelDesc.from_formula(self.formula).lhs_termlist
        return self.columns_in(*(factor.code for t in terms for factor in t.factors))

    def columns_in(self, *codes: str) -> list[str]:
        mentioned = {name for code in codes for name in _names(code)}
        return [name for name in self.table if name in mentioned]

    def fitted_rows(self) -> pd.DataFrame:
        """The rows of the table from which X was made."""
        table = pd.DataFrame(self.table)
        rows = table[~np.isin(np.arange(len(table)), self.dropped)]
        if len(rows) != len(self.X) or not self.same(self.apply(rows, "data"), self.X):
            raise ValueError("The fit's table has changed since the fit. Fit it again.")
        return rows

    def same(self, one: Any, other: Any) -> bool:
        """Whether two design matrices differ by no more than rounding."""
        rounding = 1e-12 * np.abs(self.X).max(axis=0)
        return one.shape == other.shape and np.allclose(one, other, 1e-9, rounding)

    def apply(self, newdata: Any, what: str = "newdata") -> pd.DataFrame:
        """The design matrix of `newdata`, with its index. Messages call it `what`."""
        newdata = as_table(newdata, what)
        if self.spec is not None:
            X = _apply_formula(self, self.spec, newdata, what)
        elif list(newdata.columns) == list(range(len(self.terms))):  # ready-made
            X = newdata
        else:
            names = np.array(self.terms, dtype=object)
            intercept = (self.X == 1).all(axis=0)
            check_columns(newdata, names[~intercept], what)
            X = newdata.reindex(columns=names)
            X[names[intercept]] = 1.0
        return pd.DataFrame(finite_array(X, f"{what}'s design matrix"), newdata.index)


def as_table(data: Any, what: str) -> pd.DataFrame:
    """A dict of single values is one row."""
    if isinstance(data, dict):
        one_row = not any(np.ndim(column) for column in data.values())
        data = pd.DataFrame([data] if one_row else data)
    if not np.ndim(data) == 2 or not len(data):
        raise ValueError(f"{what} must be a table with at least one row.")
    return pd.DataFrame(data)


def plain_flags(table: pd.DataFrame) -> pd.DataFrame:
    """Replace pandas' nullable True and False, which patsy cannot read."""
    flags = table.select_dtypes("boolean").columns
    return table.astype({c: object if table[c].hasnans else bool for c in flags})


def _apply_formula(
    coding: Coding, spec: patsy.DesignInfo, newdata: pd.DataFrame, what: str
) -> np.ndarray:
    # Ask for the columns first. Left alone, patsy would quietly fill a gap with any
    # Python variable of the same name.
    factors = [factor.code for factor in spec.factor_infos]
    bare = [code for code in factors if code.isidentifier()]
    columns = coding.covariates
    check_columns(newdata, columns + bare, what)
    newdata = plain_flags(newdata)
    X = finite_array(_build(spec, newdata, "raise"), f"{what}'s design matrix")
    if bare == factors:
        return X

    # A row must be coded in one way, whatever rows come with it. So the old and the
    # new rows, coded together, must give what each gave alone.
    old = plain_flags(pd.DataFrame({name: coding.table[name] for name in columns}))
    both = pd.concat([old, newdata[columns]], ignore_index=True)
    together = _build(spec, both, "drop").reindex(both.index.difference(coding.dropped))
    if not coding.same(together, np.vstack([coding.X, X])):
        raise ValueError(
            f"The formula would code {what} differently from the fit's own data. Either "
            "a term such as I(x - x.min()) depends on the other rows, or something that "
            "it uses has changed since the fit. Use center(x) or standardize(x), or make "
            "the term a column of the data, and fit again."
        )
    return X


def _names(code: str) -> list[Any]:
    """The variables in a term of a formula, with any that are quoted as Q("a b")."""
    nodes = list(ast.walk(ast.parse(code)))
    quoted = [
        node.args[0].value
        for node in nodes
        if isinstance(node, ast.Call)
        and ast.unparse(node.func) == "Q"
        and isinstance(node.args[0], ast.Constant)
    ]
    return [node.id for node in nodes if isinstance(node, ast.Name)] + quoted


def _build(spec: patsy.DesignInfo, table: pd.DataFrame, missing: str) -> pd.DataFrame:
    try:
        with np.errstate(all="ignore"):  # the caller reports log(0) and its like
            return patsy.build_design_matrices([spec], table, missing, "dataframe")[0]
    except patsy.PatsyError as error:
        raise ValueError(f"A new value does not suit the formula: {error}") from None
