"""Whether a fit was made in a way that suits a method."""

from typing import Any

import numpy as np
from statsmodels.genmod import families
from statsmodels.genmod.families import links
from statsmodels.genmod.generalized_linear_model import GLM

from .._maths.design import RESCALE
from .._maths.likelihood import CONCAVE_LINKS, CountModel
from .fitted import Fitted
from .refusals import refusal

_GIVES_PROBABILITIES = "a binomial fit, or another that gives probabilities"


def check_converged(fit: Any) -> None:
    """For a model whose likelihood, if it has one, is known only to statsmodels."""
    if isinstance(fit.model, GLM):
        converged, advice = getattr(fit, "converged", True), "maxiter=200"
    else:
        check_unpenalised(fit)
        score = fit.model.score(np.asarray(fit.params))
        converged = 0 <= score @ np.asarray(fit.cov_params()) @ score < 1e-3
        advice = "method='newton'"
    if not converged:
        raise ValueError(
            f"The fit did not converge. Refit with {advice}, and rescale any covariate "
            "that is very large or very small. If that fails, simplify the model."
        )


def check_unpenalised(fit: Any) -> None:
    """Refuse the results of `fit_regularized` and `fit_constrained`."""
    signs = ("nnz_params", "regularized", "constraints")
    if not hasattr(fit, "cov_params") or any(hasattr(fit, sign) for sign in signs):
        raise ValueError(
            "This fit is penalised or constrained, so its estimates are not the maximum "
            "of the likelihood. Refit with .fit()."
        )


def check_likelihood_ratios(fit: Any) -> None:
    """Refuse a fit whose maker has said that the model's variance does not hold."""
    check_unpenalised(fit)
    if fit.scale != 1:
        raise ValueError(
            f"This fit has scale {fit.scale:.3g}, so it has no likelihood to compare. "
            "Test its terms with its wald_test_terms(), and take intervals from its "
            "conf_int(), or from odds_ratios or standardise."
        )
    if fit.cov_type != "nonrobust":
        raise ValueError(
            f"This fit has a robust covariance ({fit.cov_type}), which a likelihood "
            "ratio would ignore. Test its terms with its wald_test_terms(), and take "
            "intervals from its conf_int(), or from odds_ratios or standardise."
        )


def has_dependent_rows(fit: Any) -> bool:
    """Whether the fit's covariance allows for clusters or for serial correlation."""
    return not fit.cov_type.lower().startswith(("nonrobust", "hc", "fixed"))


def check_concave(model: CountModel, what: str) -> None:
    if not model.is_concave:
        raise ValueError(
            f"{what} cannot refit a {model.family} model with the {model.link_name} "
            "link, whose likelihood may have an edge or several peaks. It takes these "
            f"links: {', '.join(CONCAVE_LINKS[model.family])}."
        )


def check_not_poisson(fit: Any) -> None:
    """Say this before any fault of the fit, since repairing that would not help."""
    family = getattr(getattr(fit, "model", None), "family", None)
    if type(family) is families.Poisson:
        raise refusal(_GIVES_PROBABILITIES, "Poisson")


def check_band(fitted: Fitted, scale: str) -> None:
    """A band is for a probability, on a scale that the fit has."""
    if fitted.quantity != "probability" or fitted.predictor is None:
        raise refusal(_GIVES_PROBABILITIES, fitted.kind)
    scales = ["link", "probability"]
    if type(fitted.predictor.link) is links.Logit:
        scales.append("logit")
    if scale not in scales:
        raise ValueError(f"For this fit, scale must be one of {scales}; got {scale!r}.")


def check_rounding(variance: np.ndarray, gradient: np.ndarray, cov: np.ndarray) -> None:
    """Refuse a variance that is a small difference between huge numbers."""
    rounding = 1e-16 * (np.abs(gradient) @ np.sqrt(np.abs(np.diag(cov)))) ** 2
    if (rounding > 1e-4 * variance).any():
        raise ValueError(f"The fit's covariance is spoilt by rounding. {RESCALE}")


def ratio_name(fitted: Fitted) -> str:
    if fitted.ratio is None:
        raise ValueError(
            "With this fit's link, exp(coefficient) is not a ratio. Report it with "
            "standardise. Or refit it with the default link, or with distr='logit' for "
            "an OrderedModel."
        )
    return fitted.ratio
