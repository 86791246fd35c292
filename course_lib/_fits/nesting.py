"""Confirm that fits are nested, so that their deviances can be compared."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from .._maths.design import whitener
from .._maths.likelihood import ClassModel, CountModel
from .._maths.quadrature import QUADRATURE_POINTS
from .checks import check_likelihood_ratios
from .fitted import OwnFit
from .likelihoods import least_deviance, read_likelihood


class _Model(NamedTuple):
    name: str
    kind: str
    response: np.ndarray
    basis: np.ndarray  # orthonormal columns that span the design matrix
    offset: np.ndarray
    resid_df: int
    resid_deviance: float


def read_nested(fits: tuple) -> list[_Model]:
    """From the smallest model up. Each must be a special case of the next."""
    if len(fits) < 2:
        raise ValueError("anova compares two or more fits: anova(smaller, larger).")
    describe = _describe
    if any(map(_is_mixed, fits)):
        _check_mixed(fits)
        describe = _describe_mixed
    models = [describe(fit, f"model {i}") for i, fit in enumerate(fits, start=1)]
    models.sort(key=lambda model: -model.resid_df)
    for smaller, larger in pairwise(models):
        _check_nested(smaller, larger)
    return models


def _is_mixed(fit: Any) -> bool:
    return isinstance(fit, OwnFit) and fit.fitted.kind == "RandomInterceptFit"


def _describe(fit: Any, default_name: str) -> _Model:
    model = read_likelihood(fit, "binomial", "Poisson", "multinomial")
    check_likelihood_ratios(fit)
    name = str(getattr(fit.model, "formula", default_name)).split("~")[-1].strip()
    df, deviance = model.resid_df, least_deviance(fit, model)
    if isinstance(model, ClassModel):
        Q = model.X @ whitener(model.X)
        # Numbering the classes as they first occur makes the baseline irrelevant.
        classes, zeros = pd.factorize(model.classes)[0], np.zeros(len(Q))
        return _Model(name, model.family, classes, Q, zeros, df, deviance)
    return _describe_counts(name, model, df, deviance)


def _describe_mixed(fit: Any, default_name: str) -> _Model:
    name = (fit.fitted.coding.formula or default_name).split("~")[-1].strip()
    return _describe_counts(name, fit.counts, fit.counts.resid_df - 1, fit.deviance)


def _describe_counts(name: str, model: CountModel, df: int, deviance: float) -> _Model:
    kind, Q = f"{model.family} ({model.link_name})", model.X @ whitener(model.X)
    counts = np.array([model.r, model.n, model.copies])
    return _Model(name, kind, counts, Q, model.offset, df, deviance)


def _check_mixed(fits: tuple) -> None:
    if not all(map(_is_mixed, fits)):
        raise ValueError(
            "anova compares a random_intercept fit only with another one. To test for "
            "the intercepts themselves, take twice the gain in llf over the plain fit, "
            "and halve its chi-squared p-value on 1 df, since an SD cannot be negative."
        )
    for one, other in pairwise(fits):
        groups = [pd.factorize(fit.clusters)[0] for fit in (one, other)]
        if len(groups[0]) == len(groups[1]) and (groups[0] != groups[1]).any():
            raise ValueError("The fits have different clusters. Compare them by AIC.")
        if (
            one.points != other.points
            and min(one.points, other.points) < QUADRATURE_POINTS[0]
        ):
            raise ValueError(
                f"The fits use {one.points} and {other.points} points, so their "
                "likelihoods have different errors. Leave points= out of both."
            )


def _check_nested(smaller: _Model, larger: _Model) -> None:
    pair = f"{smaller.name!r} and {larger.name!r}"
    if smaller.kind != larger.kind:
        raise ValueError(
            f"{pair} are not nested: one is {smaller.kind} and the other is "
            f"{larger.kind}. Give both the same link and family."
        )
    if not np.array_equal(smaller.response, larger.response):
        raise ValueError(
            f"{pair} were not fitted to the same rows and response ({len(smaller.basis)} "
            f"and {len(larger.basis)} rows). statsmodels drops rows with missing values: "
            "drop them yourself, then fit every model to that one table."
        )
    # Whatever the smaller model can add to the linear predictor, the larger must too.
    shift = smaller.offset - larger.offset
    needed = np.column_stack([smaller.basis, shift / max(np.linalg.norm(shift), 1)])
    left_over = needed - larger.basis @ np.linalg.lstsq(larger.basis, needed)[0]
    if np.linalg.norm(left_over, axis=0).max() > 1e-5:
        raise ValueError(
            f"{pair} are not nested: neither is a special case of the other. "
            "Compare them by AIC."
        )
    if smaller.resid_df == larger.resid_df:
        raise ValueError(f"{pair} are the same model. Leave one of them out.")
