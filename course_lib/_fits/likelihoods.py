"""Read a plain statsmodels fit: one that is the maximum of a likelihood that we know.

`read_likelihood` copies out the model and its data, and refuses what the library does not
model. `read_estimates` gives the coefficients, once it has confirmed that they are the
maximum of our likelihood, and that our likelihood is the fit's own.
"""

from contextlib import suppress
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.discrete.discrete_model import Logit, MNLogit, Poisson, Probit
from statsmodels.genmod import families
from statsmodels.genmod.generalized_linear_model import GLM

from .._maths.design import RESCALE, check_rank_is_clear, is_badly_scaled, whitener
from .._maths.likelihood import (
    CONCAVE_LINKS,
    OTHER_LINKS,
    ClassModel,
    CountModel,
    Model,
)
from .._maths.newton import NoEstimate, climb, is_finite, newton_step
from .checks import check_unpenalised
from .refusals import check_gee_response, refusal
from .validation import check_counts, finite_array
from .weights import USE_SURVEY, check_weights_are_counts

_FAMILIES = {
    families.Binomial: "binomial",
    Logit: "binomial",
    Probit: "binomial",
    families.Poisson: "Poisson",
    Poisson: "Poisson",
    MNLogit: "multinomial",
}


def read_likelihood(fit: Any, *allowed: str) -> Model:
    """The model and data of a fit, which must be of one of the allowed families."""
    source: Any = getattr(fit, "model", fit)
    check_gee_response(source)
    # Exact types only: GEE and GLMGam are kinds of GLM, but lack its likelihood.
    kind = type(source.family) if type(source) is GLM else type(source)
    family = _FAMILIES.get(kind)
    if family not in allowed:
        raise refusal(f"a plain {' or '.join(allowed)} fit", kind.__name__)
    if source is fit:
        raise ValueError("This needs a fit, but was given a model before its .fit().")
    if source.exog is None:
        raise ValueError("The fit's data have been removed. Fit the model again.")
    X = finite_array(source.exog, "The fit's design matrix")
    if family == "multinomial":
        return _read_classes(source, X)
    return _read_counts(source, X, family)


def read_count_likelihood(fit: Any) -> CountModel:
    model = read_likelihood(fit, "binomial", "Poisson")
    assert isinstance(model, CountModel)
    return model


def read_estimates(fit: Any, model: Model) -> np.ndarray:
    """The coefficients as a vector. Those of an `mnlogit` fit run class by class.

    An optimiser's own report can be wrong either way, so it is not consulted. A
    separated fit passes if it has all but reached the likelihood's ceiling.
    """
    check_unpenalised(fit)
    check_rank_is_clear(model.X)
    beta = np.ravel(np.asarray(fit.params, dtype=float), order="F")
    if not np.isfinite(beta).all():
        raise ValueError(
            "The fit holds NaN or infinite coefficients. Either the search overshot "
            "(centre and rescale any extreme covariate, or refit with method='bfgs', "
            "maxiter=1000), or the data are separated (is_separated will tell)."
        )
    if isinstance(model, CountModel) and not model.is_concave:
        _check_range(model, beta)
    if not _is_maximum(model, beta):
        if is_badly_scaled(model.X):
            raise ValueError(f"The fit is short of the likelihood's peak. {RESCALE}")
        raise ValueError(
            "The fit did not converge: it stopped short of the peak of the likelihood. "
            "Refit by the default method with maxiter=200, and rescale any covariate "
            "that is very large or very small."
        )
    ours, theirs = model.deviance(beta), _own_deviance(fit)
    if not np.isclose(ours, theirs, rtol=1e-6, atol=1e-3):
        raise ValueError(
            f"The fit's likelihood gives a deviance of {theirs:.6g}, but its data and "
            f"coefficients give {ours:.6g}. Either the data changed after the fit, or a "
            "row is so extreme that statsmodels rounded its probability to 0 or 1."
        )
    return beta


def read_column(source: Any, name: str, default: float) -> np.ndarray:
    """A model's weights, trials or offset, as a number for each row."""
    # Logit and Poisson keep any weights that they are given, but never use them.
    ignored = name.endswith("weights") and not isinstance(source, GLM)
    values = None if ignored else getattr(source, name, None)
    column = finite_array(default if values is None else values, name)
    return np.ones(len(source.exog)) * column


def plain_labels(labels: Any) -> list[Any]:
    """A formula turns the class 2 into 2.0. Turn it back."""
    return [
        int(label) if isinstance(label, float) and label.is_integer() else label
        for label in pd.Index(labels).tolist()
    ]


def least_deviance(fit: Any, model: Model) -> float:
    """The model's deviance at its maximum, for a use that needs no coefficients."""
    if model.is_concave and is_badly_scaled(model.X):
        # statsmodels may have lost a column, as it does of a cubic in calendar year.
        check_rank_is_clear(model.X)
        T = whitener(model.X)
        tidy = replace(model, X=model.X @ T)
        with suppress(NoEstimate):
            peak = climb(tidy.point, np.zeros(model.equations * T.shape[1])).at
            if _is_maximum(model, (peak.reshape(model.equations, -1) @ T.T).ravel()):
                return tidy.deviance(peak)
    return model.deviance(read_estimates(fit, model))


def _read_classes(source: Any, X: np.ndarray) -> ClassModel:
    Y = np.asarray(source.wendog, dtype=float)
    if not (np.isin(Y, [0, 1]).all() and (Y.sum(axis=1) == 1).all()):
        raise ValueError(
            "Each row of an mnlogit fit must be in exactly one class. Drop the rows "
            "with a missing label before you fit, and give counts as one row a case."
        )
    response = pd.DataFrame(source.data.orig_endog)
    if response.shape[1] == 1:  # labels, not one indicator column for each class
        response = pd.get_dummies(response.iloc[:, 0])
    labels = plain_labels(response.columns)
    return ClassModel(list(source.exog_names), X, Y.argmax(axis=1), labels)


def _read_counts(source: Any, X: np.ndarray, family: str) -> CountModel:
    link = source.link if isinstance(source, Logit | Probit) else source.family.link
    known = CONCAVE_LINKS[family] + OTHER_LINKS[family]
    if type(link).__name__.lower() not in known:
        raise ValueError(
            f"The link {type(link).__name__} is not one that the library knows for a "
            f"{family} model: {', '.join(known)}."
        )

    n = read_column(source, "n_trials", 1) * read_column(source, "var_weights", 1)
    copies = read_column(source, "freq_weights", 1)
    # An exposure is stored as its log.
    offset = read_column(source, "offset", 0) + read_column(source, "exposure", 0)
    y = finite_array(source.endog, "The response (is there a row with n = 0?)")
    if family == "Poisson":
        r = _poisson_counts(y * n)
    else:
        if np.ndim(source.data.endog) == 1 and np.isin(y, [0, 1]).all():
            check_weights_are_counts(X, y, n * copies)
        if (n == 1).all() and ((y > 0) & (y < 1)).any():
            # One trial cannot end in a fraction, so these freq_weights count trials.
            n, copies = copies, n
        r, n = _binomial_counts(source, y, n)
    if (copies < 0).any() or not np.allclose(copies, copies.round(), rtol=0):
        raise ValueError(
            f"freq_weights must be whole numbers that count rows. {USE_SURVEY}"
        )
    used = (n > 0) & (copies > 0)
    columns = (values[used] for values in (X, r, n, copies, offset))
    X, r, n, copies, offset = columns
    terms = list(source.exog_names)
    return CountModel(family, link, terms, X, r, n, copies, offset, used)


def _binomial_counts(
    source: Any, share: np.ndarray, n: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    if np.ndim(source.data.endog) == 2:
        successes, failures = np.asarray(source.data.endog).T
        check_counts(successes, successes + failures)
    try:
        return check_counts(share * n, n)
    except ValueError as error:
        raise ValueError(
            f"{error} Write the response as 'r + I(n - r) ~ ...', or give exact "
            f"proportions with var_weights=n. {USE_SURVEY}"
        ) from None


def _poisson_counts(r: np.ndarray) -> np.ndarray:
    if (r < 0).any() or not np.allclose(r, r.round(), rtol=1e-12, atol=1e-6):
        raise ValueError(
            "A Poisson response must be whole numbers, 0 or more. To model a rate, give "
            f"the count as the response and its denominator as exposure=. {USE_SURVEY}"
        )
    return r.round()


def _check_range(model: CountModel, beta: np.ndarray) -> None:
    mean = model.link.inverse(model.X @ beta + model.offset)
    top = 1 if model.family == "binomial" else np.inf
    if mean.min() < 0 or mean.max() > top:
        raise ValueError(
            f"With the {model.link_name} link, the fitted values run from "
            f"{mean.min():.4g} to {mean.max():.4g}, outside the range of a "
            f"{model.family} mean. Use the default link."
        )


def _is_maximum(model: Model, beta: np.ndarray) -> bool:
    """Whether one more step of Newton's method would barely change the deviance."""
    # A wild outlier makes the steps so short that a slope can pass for the top.
    model = model.without_certain_rows(beta)
    if not model.X.any():
        return True
    # Orthonormal columns bring out a direction that the fit lost to rounding.
    Q = model.X @ whitener(model.X)
    eta = model.X @ beta.reshape(model.equations, -1).T
    here = replace(model, X=Q).point(np.linalg.lstsq(Q, eta)[0].ravel("F"))
    return (
        is_finite(here)
        and here.score @ newton_step(here.score, here.information) < 1e-3
    )


def _own_deviance(fit: Any) -> float:
    source = fit.model
    with np.errstate(all="ignore"):
        if type(source) is Poisson:
            return 2 * (
                stats.poisson.logpmf(source.endog, source.endog).sum() - fit.llf
            )
        if type(source) is not GLM:
            return -2 * fit.llf
        # A Binomial() that several models share remembers only the last one's trials.
        family = copy(source.family)
        family.n = source.n_trials
        weights = source.var_weights, source.freq_weights
        return family.deviance(source.endog, fit.mu, *weights)
