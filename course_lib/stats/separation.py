"""Separation: data for which the likelihood has no peak."""

from typing import Any

from .._fits.likelihoods import read_likelihood
from .._maths.separation import data_are_separated


def is_separated(fit: Any) -> bool:
    """Whether a fit's data show complete or quasi-complete separation.

    They do if the coefficients can move in some direction that makes one observation
    more likely, and none less likely. The likelihood then rises for ever along it.
    A linear programme looks for such a direction, unless Newton's method finds a peak.

    Takes a binomial or `mnlogit` fit, or a Poisson one, where the same trouble comes from a
    set of zero counts that the model can fit exactly. Looks only at the data and the
    design, so the fit need not have converged.

    >>> patients, binomial = load("endometrial"), sm.families.Binomial()
    >>> is_separated(smf.glm("HG ~ NV + EH", patients, family=binomial).fit())
    True
    >>> is_separated(smf.glm("HG ~ EH", patients, family=binomial).fit())
    False
    """
    model = read_likelihood(fit, "binomial", "Poisson", "multinomial")
    return data_are_separated(model)
