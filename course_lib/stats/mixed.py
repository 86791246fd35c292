"""A random intercept for each cluster, fitted by maximum likelihood.

Every row of a cluster has sd * z added to its linear predictor, where z is standard
normal. We never see z, so the cluster's likelihood is an average over it, which
adaptive Gauss-Hermite quadrature turns into a short sum.
"""

from dataclasses import dataclass, replace
from functools import partial
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, optimize, sparse, special

from .._fits.checks import check_concave
from .._fits.clusters import read_clusters
from .._fits.coding import Coding
from .._fits.events import read_event
from .._fits.fitted import Fitted, OwnFit
from .._fits.likelihoods import read_count_likelihood, read_estimates
from .._fits.tables import critical_value
from .._fits.validation import check_level
from .._maths.design import check_full_rank, whitener
from .._maths.likelihood import CountModel
from .._maths.newton import NoEstimate, Point, climb
from .._maths.predictions import OverClusters
from .._maths.quadrature import QUADRATURE_POINTS, MarginalLikelihood, membership
from .._maths.sampling import Design
from .._maths.separation import counts_are_separated


@dataclass(frozen=True, repr=False)
class RandomInterceptFit(OwnFit):
    """Estimates that compare rows within a cluster, or clusters with equal intercepts.

    `effects` holds each cluster's most probable intercept, minus the overall one. `cov`
    and `bse` allow for `sd` being estimated. `llf` keeps the likelihood's constant.
    The fields after `points` are for `anova`.
    """

    sd: float
    llf: float
    effects: pd.Series
    points: int
    counts: CountModel
    clusters: np.ndarray

    @property
    def deviance(self) -> float:
        """Measured from the maximal model without clusters, as a plain fit's is."""
        beta = self.params.to_numpy()
        without = self.counts.point(beta).height + _constant(self.counts)
        return self.counts.deviance(beta) + 2 * (without - self.llf)

    def conf_int(self, *, level: float = 0.95) -> pd.DataFrame:
        """Wald intervals for the coefficients."""
        check_level(level)
        half = critical_value(level) * self.bse
        return pd.DataFrame({"lower": self.params - half, "upper": self.params + half})

    def __repr__(self) -> str:
        return (
            f"{super().__repr__()}\n\n"
            f"SD {self.sd:.3f} among {len(self.effects)} clusters, "
            f"log-likelihood {self.llf:.3f} by {self.points}-point quadrature"
        )


def random_intercept(
    fit: Any, clusters: Any, *, points: int | None = None
) -> RandomInterceptFit:
    """Refit a binomial or Poisson model with a normal intercept for each cluster.

    This is R's `lme4::glmer` with `(1 | clusters)` and `nAGQ = points`. `clusters` is a
    column's name or a label for each row. One point is Laplace's approximation. By
    default there are enough that twice as many change the log-likelihood by under 0.01.

    If the clusters differ no more than chance would make them, `sd` is exactly 0 and
    the coefficients are those of `fit`.

    >>> formula = "incidence + I(size - incidence) ~ C(period)"
    >>> fit = smf.glm(formula, load("cbpp"), family=sm.families.Binomial()).fit()
    >>> herds = random_intercept(fit, "herd")
    >>> round(herds.sd, 2), herds.params.round(2).tolist()
    (0.65, [-1.4, -0.99, -1.13, -1.58])
    """
    if points is not None and not (isinstance(points, Integral) and 1 <= points <= 200):
        raise ValueError(f"points must be a whole number from 1 to 200; got {points}.")
    model = read_count_likelihood(fit)
    event = read_event(fit, model.family)
    codes, labels = read_clusters(fit, clusters)
    present, cluster = np.unique(codes[model.used], return_inverse=True)
    _check_estimable(model, cluster)

    # With uncorrelated columns of unit size, one step length suits every coefficient.
    T = whitener(model.X) * np.sqrt(len(model.X))
    likelihood = MarginalLikelihood(replace(model, X=model.X @ T), cluster)
    plain = np.linalg.solve(T, read_estimates(fit, model))
    peak, points = _maximise(likelihood, np.append(plain, 1), points)

    # The likelihood is the same at -sd as at sd, so a climb can only creep up on zero.
    flat = likelihood.point(np.append(plain, 0), points=1)
    if flat.height > peak.height - 1e-8:
        beta, sd, height = plain, 0.0, flat.height
        joint = linalg.block_diag(np.linalg.inv(flat.information[:-1, :-1]), 0)
    else:
        beta, sd, height = peak.at[:-1], abs(peak.at[-1]), peak.height
        joint = np.linalg.inv(peak.information)
    back = linalg.block_diag(T, np.sign(peak.at[-1]))
    joint = back @ joint @ back.T
    cov = joint[:-1, :-1]
    theta = np.append(T @ beta, sd)
    fitted = Fitted.of_counts(
        "RandomInterceptFit",
        model,
        Coding.of(fit),
        event,
        theta,
        joint,
        Design.clustered(cluster),
    )
    return RandomInterceptFit(
        params=pd.Series(T @ beta, model.terms),
        bse=pd.Series(np.sqrt(np.diag(cov)), model.terms),
        cov=pd.DataFrame(cov, model.terms, model.terms),
        sd=float(sd),
        llf=float(height + _constant(model)),
        effects=pd.Series(sd * likelihood.modes(beta, sd), labels[present]),
        points=points,
        counts=model,
        clusters=cluster,
        fitted=replace(fitted, predictor=OverClusters(model.link, model.family)),
    )


def _maximise(
    likelihood: MarginalLikelihood, start: np.ndarray, points: int | None
) -> tuple[Point, int]:
    """The peak of the likelihood, and the number of points that found it."""
    with np.errstate(all="ignore"):  # a climb turns back from what is not finite
        for count in QUADRATURE_POINTS if points is None else [points]:
            try:
                peak = climb(partial(likelihood.point, points=count), start)
            except NoEstimate:
                break
            finer, _ = likelihood.evaluate(peak.at, 2 * count)
            if points is not None or abs(finer - peak.height) < 0.01:
                return peak, count
            start = peak.at
    raise NoEstimate(
        "The SD of the intercepts is too large to compute with: within "
        "clusters, the responses are almost perfectly predictable. Use smf.gee on "
        "ungrouped rows, or analyse one summary of each cluster."
    )


def _check_estimable(model: CountModel, cluster: np.ndarray) -> None:
    check_concave(model, "random_intercept")
    check_full_rank(model.X, model.terms)
    if cluster.max() == 0:
        raise ValueError("Only one cluster has any trials. An SD needs at least two.")
    if counts_are_separated(model):
        raise NoEstimate(
            "The data are separated, so a coefficient is infinite with or without a "
            "random intercept. Simplify the model."
        )
    if model.family == "binomial":
        _check_overlap(model, cluster)


def _check_overlap(model: CountModel, cluster: np.ndarray) -> None:
    """Refuse responses that a threshold for each cluster would predict perfectly.

    The likelihood then has a ridge, along which the SD and the coefficients grow
    together without end, and quadrature's errors would put false peaks on it.
    """
    successes, failures = model.r > 0, model.r < model.n
    if not set(cluster[successes]) & set(cluster[failures]):
        raise NoEstimate(
            "No cluster holds both a success and a failure, so the SD of the intercepts "
            "cannot be estimated. Check that the rows of a cluster share one label."
        )
    # Look for a predictor of 1 or more at each success, and -1 or less at each failure.
    X = sparse.hstack([model.X @ whitener(model.X), membership(cluster)], format="csr")
    A = sparse.vstack([-X[successes], X[failures]])
    rows, columns = A.shape
    if optimize.linprog(
        np.zeros(columns), A, -np.ones(rows), bounds=(None, None)
    ).success:
        raise NoEstimate(
            "Within every cluster the covariates separate the successes from the "
            "failures, so the SD of the intercepts may be infinite. Simplify the model, "
            "or use smf.gee on ungrouped rows."
        )


def _constant(model: CountModel) -> float:
    """The part of the log-likelihood that no parameter affects."""
    r, n = model.r, model.n
    if model.family == "Poisson":
        return model.copies @ (r * np.log(n) - special.gammaln(r + 1))
    return -model.copies @ (np.log(n + 1) + special.betaln(r + 1, n - r + 1))
