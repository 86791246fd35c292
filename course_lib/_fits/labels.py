"""Say in words what each coefficient of a formula compares."""

from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import patsy

from .coding import Coding
from .events import plain_name

#: These stand in place of a coefficient's name, in a row that has none.
REFERENCE, CURVE = "(reference)", "(curve)"


class Label(NamedTuple):
    term: str
    level: str
    coefficient: str


def label_ratios(
    table: pd.DataFrame, coding: Coding, comparisons: list[str]
) -> pd.DataFrame:
    """Turn a row for each parameter into a row for each term and level."""
    labels, k = label_terms(coding), len(coding.terms)
    pairs = [(label.term, label.level) for label in labels]
    index = pd.MultiIndex.from_tuples(pairs, names=["term", "level"])

    def equation(j: int) -> pd.DataFrame:
        rows = table.iloc[j * k : (j + 1) * k].set_axis(coding.terms)
        rows.loc[REFERENCE, "estimate"] = 1.0
        return rows.reindex([label.coefficient for label in labels]).set_axis(index)

    if not comparisons:
        return equation(0)
    equations = {name: equation(j) for j, name in enumerate(comparisons)}
    return pd.concat(equations, names=["class"])


def label_terms(coding: Coding) -> list[Label]:
    """A label for each coefficient but the intercept, and for each reference level."""
    if coding.spec is None:
        varies = np.ptp(coding.X, axis=0) > 0
        labels = [
            Label(t, "per unit", t) for t in np.array(coding.terms)[varies].tolist()
        ]
    else:
        terms = _Terms(coding, coding.spec)
        labels = [label for term in terms.all for label in terms.labels(term)]
    if not labels:
        raise ValueError("The model has only an intercept, so it compares nothing.")
    return list(dict.fromkeys(labels))


class _Terms:
    def __init__(self, coding: Coding, spec: patsy.DesignInfo) -> None:
        self._coding, self._spec = coding, spec
        self.all = [term for term in spec.terms if term.factors]

    def labels(self, term: patsy.Term) -> list[Label]:
        if any(map(self._is_curve, term.factors)):
            names = [", ".join(self._columns(factor)) for factor in term.factors]
            return [Label(":".join(names), "a curve: see standardise", CURVE)]
        name = ":".join(map(_name, term.factors))
        coefficients = self._spec.column_names[self._spec.slice(term)]
        levels = self._levels(term)
        # Without the smaller terms, as in a + a:x, these are plain ratios within groups.
        smaller = [patsy.Term(set(term.factors) - {factor}) for factor in term.factors]
        if all(other in self.all for other in smaller):
            levels = [f"{level} (interaction)" for level in levels]
        labels = [
            Label(name, level + self._condition(term), coefficient)
            for level, coefficient in zip(levels, coefficients, strict=True)
        ]
        if len(term.factors) == 1 and self._categories(term.factors[0]):
            reference = f"{self._reference(term.factors[0])} {REFERENCE}"
            labels.insert(0, Label(name, reference, REFERENCE))
        return labels

    def _levels(self, term: patsy.Term) -> list[str]:
        """In patsy's order of columns, where the first factor changes fastest."""
        levels = []
        for part in self._spec.term_codings[term]:
            each = [
                [self._level(factor, suffix) for suffix in matrix.column_suffixes]
                for factor in reversed(part.factors)
                if (matrix := part.contrast_matrices.get(factor))
            ]
            levels += [", ".join(x[::-1]) or "per unit" for x in product(*each)]
        return levels

    def _level(self, factor: Any, suffix: str) -> str:
        """patsy writes a class that is not text as Python code, as for pd.cut's."""
        written = suffix[1:-1].removeprefix("T.")
        same = [
            c
            for c in self._categories(factor)
            if not isinstance(c, str) and repr(c) == written
        ]
        return str(same[0]) if same else written

    def _condition(self, term: patsy.Term) -> str:
        """A term that is part of an interaction holds at one value of the others."""
        own = set(term.factors)
        larger = [other for other in self.all if own < set(other.factors)]
        partners = dict.fromkeys(f for t in larger for f in t.factors if f not in own)
        at = [f"{_name(factor)} = {self._reference(factor)}" for factor in partners]
        return f", at {' and '.join(at)}" if at else ""

    def _reference(self, factor: Any) -> Any:
        """The value at which the factor adds nothing."""
        if not (categories := self._categories(factor)):
            return 0
        for parts in self._spec.term_codings.values():
            for part in parts:
                if contrasts := part.contrast_matrices.get(factor):
                    for category, row in zip(categories, contrasts.matrix, strict=True):
                        if not row.any():
                            return category
                    if len(part.factors) == 1:
                        raise ValueError(
                            f"{factor.code} has no reference level, so its coefficients "
                            "are not ratios. Keep the intercept and the default coding."
                        )
        return categories[0]

    def _is_curve(self, factor: Any) -> bool:
        """As in spline(x), or in x + I(x**2)."""
        columns = self._columns(factor)
        alone = {term.factors[0] for term in self.all if len(term.factors) == 1}
        twins = [other for other in alone if self._columns(other) == columns]
        width = self._spec.factor_infos[factor].num_columns or 1
        return width > 1 or (bool(columns) and factor in twins and len(twins) > 1)

    def _columns(self, factor: Any) -> list[str]:
        return self._coding.columns_in(factor.code)

    def _categories(self, factor: Any) -> tuple:
        return self._spec.factor_infos[factor].categories or ()


def _name(factor: Any) -> str:
    return plain_name(factor.code)
