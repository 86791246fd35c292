"""The likelihood of a fit, made ready to be profiled."""

from dataclasses import replace
from typing import Any

import numpy as np

from .._maths.design import RESCALE, check_full_rank, whitener
from .._maths.newton import NoEstimate, climb
from .._maths.profiles import Landscape
from .._maths.separation import unbounded_terms
from .checks import check_concave, check_likelihood_ratios
from .events import read_event
from .fitted import OwnFit
from .likelihoods import read_count_likelihood, read_estimates


def read_landscape(fit: Any) -> tuple[Landscape, np.ndarray, str]:
    """Also says whether each term can run to -inf and to +inf, and names the event."""
    if isinstance(fit, OwnFit) and (landscape := fit.fitted.landscape):
        return (
            landscape,
            np.zeros((len(landscape.terms), 2), dtype=bool),
            fit.fitted.event,
        )
    model = read_count_likelihood(fit)
    event = read_event(fit, model.family)
    check_concave(model, "profile_ci")
    check_likelihood_ratios(fit)
    check_full_rank(model.X, model.terms)
    T, unbounded = whitener(model.X), unbounded_terms(model)
    start = np.zeros(len(T))
    if not unbounded.any():
        start = np.linalg.solve(T, read_estimates(fit, model))
    surface = replace(model, X=model.X @ T).point
    try:
        peak = climb(surface, start)
    except NoEstimate:
        raise ValueError(f"The likelihood's top was not found. {RESCALE}") from None
    return Landscape(model.terms, T, surface, [peak], restarts=[]), unbounded, event
