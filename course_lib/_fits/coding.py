"""Turn new data into rows of a design matrix, as a fit turned its own data."""

import ast
import re
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd
import patsy

from .validation import check_columns, finite_array

#: What these give for a row does not depend on the other rows. patsy remembers the rest.
_ROW_BY_ROW = {"C", "I", "Q", "Treatment", "center", "standardize", "spline"}
_ROW_BY_ROW |= {"np.log", "np.log2", "np.log10", "np.sqrt"}


@dataclass(frozen=True)
class Coding:
    """How the design matrix X was made.

    A fit with a formula has patsy's `spec`, the `table` that it was given, and the
    positions of the rows that were `dropped` from it for their missing values. `lost`
    counts all the rows that the fit left out for that reason.
    """

    X: np.ndarray
    terms: list[str]
    spec: patsy.DesignInfo | None = None
    table: Any = None
    dropped: tuple[int, ...] = ()
    formula: str = ""
    lost: int = 0

    @classmethod
    def of(cls, fit: Any) -> "Coding":
        model, data = fit.model, fit.model.data
        X, terms = model.exog, model.exog_names[: model.exog.shape[1]]
        if not hasattr(model, "formula"):
            return cls(X, terms, lost=len(getattr(data, "missing_row_idx", ())))
        # statsmodels renamed this in version 0.15.
        spec = data.model_spec if hasattr(data, "model_spec") else data.design_info
        if not isinstance(spec, patsy.DesignInfo):
            raise ValueError("Refit the model with statsmodels' default engine, patsy.")
        dropped = tuple(getattr(data, "missing_row_idx", ()))
        coding = cls(X, terms, spec, data.frame, dropped, str(model.formula))
        if hasattr(model, "cov_struct"):
            coding = replace(coding, dropped=_dropped_by_gee(coding, model))
        coding.check_comparisons()
        return replace(coding, lost=len(coding.dropped))

    @cached_property
    def covariates(self) -> list[str]:
        """The columns of the table that the right side of the formula uses."""
        if self.spec is None:
            raise ValueError(
                "This fit has no formula, so nothing says how its columns depend on each "
                "other. Refit it with one, as in smf.glm(formula, data, family=...)."
            )
        return self.columns_in(*(factor.code for factor in self.spec.factor_infos))

    @cached_property
    def responses(self) -> list[str]:
        terms = patsy.ModelDesc.from_formula(self.formula).lhs_termlist
        return self.columns_in(*(factor.code for t in terms for factor in t.factors))

    @cached_property
    def fitted_columns(self) -> dict[str, pd.Series]:
        return {
            name: _plain_flag(pd.Series(self.table[name])) for name in self.covariates
        }

    @cached_property
    def is_row_by_row(self) -> bool:
        """Whether the formula is sure to code each row from that row's values alone."""
        codes = [factor.code for factor in self.spec.factor_infos] if self.spec else []
        return all(_uses_one_row(code, self.covariates) for code in codes)

    def columns_in(self, *codes: str) -> list[str]:
        mentioned = {name for code in codes for name in variables_in(code)}
        return [name for name in self.table if name in mentioned]

    def check_comparisons(self) -> None:
        """Refuse a term such as I(x > 100), if it took a missing x for False."""
        parts = patsy.ModelDesc.from_formula(self.formula)
        for term in parts.lhs_termlist + parts.rhs_termlist:
            for factor in term.factors:
                for name in self.columns_in(*_compared(factor.code)):
                    gaps = np.delete(
                        np.asarray(pd.isna(self.table[name])), list(self.dropped)
                    )
                    if gaps.any():
                        raise ValueError(
                            f"The term {factor.code} takes the {gaps.sum()} missing values "
                            f"of {name!r} as False. Drop those rows with dropna(), or fill "
                            "them in with impute, and fit again."
                        )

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


def _dropped_by_gee(coding: Coding, model: Any) -> tuple[int, ...]:
    """A GEE also drops a row with no group, and keeps no list of the rows."""
    table = pd.DataFrame(coding.table)
    if table.index.is_unique:
        return tuple(np.flatnonzero(~table.index.isin(model.data.row_labels)))
    needed = [*coding.responses, *coding.covariates, model._groups_name]
    return tuple(np.flatnonzero(table.filter(needed).isna().any(axis=1)))


def written_like(new: pd.Series, old: pd.Series) -> pd.Series:
    """Write new values as the fitted column writes them: "1" or True can mean 1."""
    if new.dtype == old.dtype:
        return new
    if pd.api.types.is_numeric_dtype(old) and not pd.api.types.is_bool_dtype(old):
        if pd.api.types.is_numeric_dtype(new) and not pd.api.types.is_bool_dtype(new):
            return new
        return pd.Series(finite_array(new, f"The new column {new.name!r}"), new.index)
    classes = old.dropna().unique().tolist()
    known = {str(value): value for value in classes} | {
        value: value for value in classes
    }
    codes, given = pd.factorize(new)
    if unknown := [value for value in given if value not in known]:
        raise ValueError(
            f"The column {new.name!r} has no class {unknown[0]!r} in the fitted rows. "
            f"Its classes are {classes!r:.200}."
        )
    matched = pd.Series([known[value] for value in given], dtype=old.dtype)
    return matched.take(codes).set_axis(new.index)


def as_table(data: Any, what: str) -> pd.DataFrame:
    """A dict of single values is one row."""
    if isinstance(data, dict):
        one_row = not any(np.ndim(column) for column in data.values())
        data = pd.DataFrame([data] if one_row else data)
    if not np.ndim(data) == 2 or not len(data):
        raise ValueError(f"{what} must be one table, with at least one row.")
    return pd.DataFrame(data)


def plain_flags(table: pd.DataFrame) -> pd.DataFrame:
    """Replace pandas' nullable True and False, which patsy cannot read."""
    table = table.copy(deep=False)
    for name in table.select_dtypes("boolean"):
        table[name] = _plain_flag(table[name])
    return table


def _plain_flag(column: pd.Series) -> pd.Series:
    if not isinstance(column.dtype, pd.BooleanDtype):
        return column
    return column.astype(object if column.hasnans else bool)


def _apply_formula(
    coding: Coding, spec: patsy.DesignInfo, newdata: pd.DataFrame, what: str
) -> np.ndarray:
    # Ask for the columns first. Left alone, patsy would quietly fill a gap with any
    # Python variable of the same name.
    bare = [factor.code for factor in spec.factor_infos if factor.code.isidentifier()]
    check_columns(newdata, dict.fromkeys(coding.covariates + bare), what)
    if not spec.factor_infos:
        return np.ones((len(newdata), 1))
    old = coding.fitted_columns
    new = {name: written_like(_plain_flag(newdata[name]), old[name]) for name in old}
    X = _build(spec, _as_categories(spec, new), "raise", "matrix")
    X = finite_array(X, f"{what}'s design matrix")
    if coding.is_row_by_row:
        return X

    # A row must be coded in one way, whatever rows come with it. So the old and the
    # new rows, coded together, must give what each gave alone.
    both = pd.concat([pd.DataFrame(old), pd.DataFrame(new)], ignore_index=True)
    together = _build(spec, both, "drop", "dataframe")
    together = together.reindex(both.index.difference(coding.dropped))
    if not coding.same(together, np.vstack([coding.X, X])):
        raise ValueError(
            f"The formula would code {what} differently from the fit's own data. Either "
            "a term such as I(x - x.min()) depends on the other rows, or something that "
            "it uses has changed since the fit. Use center(x) or standardize(x), or "
            "write the number itself, as in I(x - 14), and fit again."
        )
    return X


def _as_categories(spec: patsy.DesignInfo, columns: dict[str, pd.Series]) -> dict:
    """patsy reads classes one row at a time, unless they come as a Categorical."""
    quick: dict[str, Any] = dict(columns)
    for factor, info in spec.factor_infos.items():
        name = factor.code.removeprefix("C(").removesuffix(")")
        uses = sum(name in variables_in(other.code) for other in spec.factor_infos)
        if info.type == "categorical" and name in columns and uses == 1:
            codes = pd.Index(info.categories).get_indexer(columns[name])
            if codes.min() >= 0:  # otherwise patsy says which class is new
                quick[name] = pd.Categorical.from_codes(codes, list(info.categories))
    return quick


def _uses_one_row(code: str, columns: list[str]) -> bool:
    """Whether a term is sure to code each row from that row's values alone."""
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Call) and ast.unparse(node.func) not in _ROW_BY_ROW:
            return False
        if isinstance(node, ast.Subscript):
            return False
        if isinstance(node, ast.Attribute) and ast.unparse(node) not in _ROW_BY_ROW:
            return False
    return set(variables_in(code)) <= {*columns, *_ROW_BY_ROW, "np"}


def _compared(code: str) -> list[str]:
    """The comparisons in a term, unless the term deals with missing values."""
    if re.search(r"\b(isna|notna|isnull|notnull|fillna|isnan|nan_to_num)\(", code):
        return []
    nodes = ast.walk(ast.parse(code))
    return [ast.unparse(node) for node in nodes if isinstance(node, ast.Compare)]


@cache
def variables_in(code: str) -> list[Any]:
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


def _build(spec: patsy.DesignInfo, table: Any, missing: str, form: str) -> Any:
    try:
        with np.errstate(all="ignore"):  # the caller reports log(0) and its like
            return patsy.build_design_matrices([spec], table, missing, form)[0]
    except patsy.PatsyError as error:
        raise ValueError(f"A new value does not suit the formula: {error}") from None
