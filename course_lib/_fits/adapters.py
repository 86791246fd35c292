"""One adapter for each kind of statsmodels fit, which turns it into a `Fitted`.

Each refuses a fit that has no finite estimate, or has not reached it.
"""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy import stats
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.discrete.discrete_model import MNLogit, NegativeBinomial
from statsmodels.genmod import families
from statsmodels.genmod.families import links
from statsmodels.genmod.generalized_estimating_equations import GEE
from statsmodels.genmod.generalized_linear_model import GLM
from statsmodels.miscmodels.ordinal_model import OrderedModel

from .._maths.design import check_full_rank, rank
from .._maths.likelihood import ClassModel, CountModel, Model
from .._maths.predictions import Multinomial, Ordered
from .._maths.sampling import Design
from .._maths.separation import SEPARATED, data_are_separated, rows_are_separated
from .checks import check_converged, check_unpenalised
from .clusters import own_clusters, read_design
from .coding import Coding
from .events import plain_name, read_event
from .fitted import Fitted, OwnFit, Sample
from .likelihoods import (
    plain_labels,
    read_column,
    read_count_likelihood,
    read_estimates,
    read_likelihood,
)
from .refusals import check_gee_response, refusal
from .validation import finite_array, why_class_was_lost

#: A negative binomial model has the same mean as a Poisson one.
_MEANS = {
    families.Binomial: "binomial",
    families.Poisson: "Poisson",
    families.NegativeBinomial: "Poisson",
}


def read_fit(fit: Any, df: float | None = None) -> Fitted:
    """Any fit that can be reported. `df` replaces its own degrees of freedom."""
    if df is not None and not df > 0:
        raise ValueError(f"df must be above 0; got {df}.")
    if isinstance(fit, OwnFit):
        fitted = fit.fitted
    else:
        fitted = _ADAPTERS.get(type(getattr(fit, "model", None)), _plain)(fit)
        if fit.use_t:
            own = getattr(fit, "df_resid_inference", fit.df_resid)
            fitted = replace(fitted, df=float(own))
    return fitted if df is None else replace(fitted, df=df)


def _plain(fit: Any) -> Fitted:
    """A binomial or Poisson fit by maximum likelihood. Refuses anything else."""
    if type(getattr(fit, "family", None)) is families.NegativeBinomial:
        return _with_family(fit)
    model = read_count_likelihood(fit)
    event = read_event(fit, model.family)
    _check_estimable(fit, model)
    params, design = read_estimates(fit, model), read_design(fit, model)
    return Fitted.of_counts(
        model.family, model, Coding.of(fit), event, params, _cov(fit), design
    )


def _with_family(fit: Any) -> Fitted:
    """A GEE, or a `glm` with the negative binomial family."""
    source = fit.model
    if type(source) not in (GEE, GLM):
        raise refusal("a binomial or Poisson fit", type(source).__name__)
    check_gee_response(source)
    family = type(source.family)
    if family not in _MEANS:
        raise refusal("a binomial or Poisson fit", family.__name__)
    return _by_its_mean(fit, family, source.family.link)


def _negative_binomial(fit: Any) -> Fitted:
    return _by_its_mean(fit, families.NegativeBinomial, links.Log())


def _by_its_mean(fit: Any, family: type, link: links.Link) -> Fitted:
    """A fit whose mean we know, but whose likelihood, if it has one, we do not use."""
    source = fit.model
    X = finite_array(source.exog, "The fit's design matrix")
    k = X.shape[1]  # smf.negativebinomial adds its alpha to the parameters
    weights = ["weights"] if type(source) is GEE else ["var_weights", "freq_weights"]
    n = np.prod([read_column(source, name, 1) for name in weights], axis=0)
    offset = read_column(source, "offset", 0) + read_column(source, "exposure", 0)
    terms, used = source.exog_names[:k], n > 0
    X, r, n, offset = X[used], (source.endog * n)[used], n[used], offset[used]
    copies = np.ones(len(X))
    model = CountModel(_MEANS[family], link, terms, X, r, n, copies, offset, used)
    event = read_event(fit, model.family)
    _check_estimable(fit, model)
    check_converged(fit)
    params, cov = np.asarray(fit.params)[:k], _cov(fit)[:k, :k]
    design = read_design(fit, model)
    return Fitted.of_counts(
        family.__name__, model, Coding.of(fit), event, params, cov, design
    )


def _multinomial(fit: Any) -> Fitted:
    model = read_likelihood(fit, "multinomial")
    assert isinstance(model, ClassModel)
    _check_no_class_is_empty(model.classes, model.labels)
    _check_estimable(fit, model)
    baseline, *others = model.labels
    response = _response(fit)
    return Fitted(
        "MNLogit",
        response,
        read_estimates(fit, model),
        _cov(fit),
        Coding.of(fit),
        _individuals(fit),
        Multinomial(),
        classes={label: f"{response} = {label}" for label in model.labels},
        comparisons=[f"{label} against {baseline}" for label in others],
    )


def _ordered(fit: Any) -> Fitted:
    source = fit.model
    labels = plain_labels(source.labels)
    _check_no_class_is_empty(source.endog, labels)
    # Each row must lie above the threshold under its class, and below the one over it.
    y, thresholds = source.endog, np.eye(source.k_levels)[:, :-1]
    X = source.exog - source.exog.mean(axis=0)
    below = np.hstack([-X, thresholds[y]])[y < source.k_levels - 1]
    above = np.hstack([X, -thresholds[y - 1]])[y > 0]
    _check_overlap(np.vstack([below, above]))
    check_converged(fit)
    response = _response(fit)
    return Fitted(
        "OrderedModel",
        f"a higher {response} ({labels[0]} to {labels[-1]})",
        np.asarray(fit.params),
        _cov(fit),
        Coding.of(fit),
        _individuals(fit),
        Ordered(source.distr),
        classes={label: f"{response} = {label}" for label in labels},
        ratio="odds ratio" if source.distr is stats.logistic else None,
    )


def _conditional(fit: Any) -> Fitted:
    source = fit.model
    # Each case must rank above each control in its set.
    sets = zip(source._exog_grp, source._endog_grp, strict=True)
    _check_overlap(np.vstack([case - X[y == 0] for X, y in sets for case in X[y == 1]]))
    check_converged(fit)
    return Fitted(
        "ConditionalLogit",
        read_event(fit),
        np.asarray(fit.params),
        _cov(fit),
        Coding.of(fit),
        _individuals(fit),
        predictor=None,
    )


_ADAPTERS = {
    GEE: _with_family,
    NegativeBinomial: _negative_binomial,
    MNLogit: _multinomial,
    OrderedModel: _ordered,
    ConditionalLogit: _conditional,
}


def _response(fit: Any) -> str:
    name = fit.model.data.ynames
    return plain_name(name) if isinstance(name, str) else "class"


def _individuals(fit: Any) -> Sample:
    offset = read_column(fit.model, "offset", 0)
    everyone = np.ones(len(offset), bool)
    design = own_clusters(fit, everyone) or Design.independent(np.ones(len(offset)))
    return Sample(everyone, np.ones(len(offset)), offset, design)


def _cov(fit: Any) -> np.ndarray:
    """The fit's own, robust or not. It is NaN if statsmodels could not find one."""
    if fit.normalized_cov_params is None and not hasattr(fit, "cov_params_default"):
        return np.full((fit.params.size,) * 2, np.nan)
    return np.asarray(fit.cov_params())


def _check_estimable(fit: Any, model: Model) -> None:
    check_unpenalised(fit)
    check_full_rank(model.X, model.terms)
    if data_are_separated(model):
        raise ValueError(SEPARATED)


def _check_no_class_is_empty(classes: np.ndarray, labels: list[Any]) -> None:
    for label, count in zip(
        labels, np.bincount(classes, minlength=len(labels)), strict=True
    ):
        if not count:
            advice = why_class_was_lost(label) or "Check its spelling, or remove it."
            raise ValueError(f"No fitted row is in the class {label!r}. {advice}")


def _check_overlap(A: np.ndarray) -> None:
    """A holds the signed rows that `_maths.separation` describes."""
    if rank(A) < A.shape[1]:
        raise ValueError(
            "A term is collinear with the others, or never varies within a matched set, "
            "so its coefficient is not determined. Drop it from the model."
        )
    if rows_are_separated(A):
        raise ValueError(SEPARATED)
