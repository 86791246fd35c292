"""What to tell someone whose fit a function cannot take: what that fit is good for."""

from typing import Any

import numpy as np
from statsmodels.genmod.generalized_estimating_equations import GEE

_BINOMIAL = "smf.glm(formula, data, family=sm.families.Binomial()).fit()"
_IMPUTED = (
    "Fit the model to each imputed table, make a table from each fit with odds_ratios, "
    "standardise or delta_band, and combine those tables with pool."
)
_COUNTS = (
    "Report it with odds_ratios, which gives its rate ratios, or with standardise."
)
_CLASSES = (
    "Report it with odds_ratios. For the probability of a class, give outcome= to "
    "standardise or delta_band."
)
_BY_LIKELIHOOD = "Compare two such fits by twice the difference of their llf."

#: By the name of a model's class, or of a `glm`'s family.
_ADVICE = {
    "FirthFit": "A Firth fit has a penalised likelihood. Test its terms with profile_ci, "
    "and report it with odds_ratios, delta_band or standardise.",
    "GEE": "A GEE has no likelihood, and its rows are not independent. Test its terms "
    "with its wald_test_terms(), and report it with odds_ratios or standardise.",
    "RandomInterceptFit": "Compare two random_intercept fits with anova, and report one "
    "with odds_ratios or standardise, which averages over the clusters.",
    "Poisson": _COUNTS,
    "NegativeBinomial": f"{_COUNTS} {_BY_LIKELIHOOD}",
    "SurveyFit": "A survey fit has no likelihood. Report it with odds_ratios, delta_band "
    "or standardise. To test a coefficient, see whether the interval of its odds "
    "ratio contains 1.",
    "MNLogit": f"Compare mnlogit fits with anova. {_CLASSES}",
    "OrderedModel": f"{_CLASSES} {_BY_LIKELIHOOD}",
    "ConditionalLogit": "A conditional fit has no intercept, so it gives no "
    f"probabilities. Report it with odds_ratios. {_BY_LIKELIHOOD}",
    "GLMGam": "A GAM has a penalised likelihood. For a curve that this library can "
    "report, put spline(x) in the formula of smf.glm.",
    "Gaussian": "That is linear regression, which you get if you leave out family=.",
    "MICE": _IMPUTED,
    "MI": _IMPUTED,
    "list": f"Give one fit at a time. Are these from multiple imputation? {_IMPUTED}",
    "DataFrame": "Give the fit itself, and not its data or a table of its results.",
}


def refusal(needed: str, kind: str) -> ValueError:
    """`kind` names the class of the model that was given, or of its family."""
    advice = _ADVICE.get(kind, f"An example is {_BINOMIAL}.")
    return ValueError(f"This needs {needed}, but was given {kind}. {advice}")


def check_gee_response(model: Any) -> None:
    """Refuse a GEE for counts of successes: all that follows from it would be wrong."""
    two_columns = type(model) is GEE and np.ndim(model.data.endog) == 2
    if two_columns and (np.sum(model.data.endog, axis=1) != 1).any():
        raise ValueError(
            "This GEE has a two-column response, such as 'r + I(n - r)', and "
            "statsmodels ignores its numbers of trials, so its estimates are wrong. "
            "Make one row for each trial with ungroup, and fit the GEE to those. Give it a "
            "new sm.families.Binomial(), because the old one remembers the trials."
        )
