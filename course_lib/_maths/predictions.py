"""How each kind of model predicts, and how that changes with its parameters.

A predictor gives each row's mean on the scale of its `link`, and the gradient of that
in the parameters, with shape (rows, parameters). `chosen` marks the classes whose
probability is wanted, in a model that has classes.
"""

from dataclasses import dataclass, field
from typing import Any, Protocol

import numpy as np
from scipy import special
from statsmodels.genmod.families import links

TINY = 1e-300


class Predictor(Protocol):
    @property
    def link(self) -> links.Link: ...

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]: ...


def inverse_link(link: links.Link, eta: np.ndarray) -> np.ndarray:
    with np.errstate(over="ignore"):  # a huge predictor rightly gives 0 or 1
        return link.inverse(eta)


def steepness(link: links.Link, eta: np.ndarray) -> np.ndarray:
    """The slope of the mean in the linear predictor."""
    with np.errstate(all="ignore"):  # far out, it is 0 but comes as inf / inf
        return np.nan_to_num(link.inverse_deriv(eta))


@dataclass(frozen=True)
class Linear:
    """link(mean) = x @ params + offset, so the gradient is x."""

    link: links.Link

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        return X @ params + offset, X


@dataclass(frozen=True)
class Recentred:
    """A logistic model whose level is estimated apart from its slopes.

    The last parameter is the log-odds at the covariates `centre`.
    """

    centre: np.ndarray
    link: links.Link = field(default_factory=links.Logit)

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        gradient = np.column_stack([X - self.centre, np.ones(len(X))])
        return gradient @ params + offset, gradient


@dataclass(frozen=True)
class OverClusters:
    """The mean over clusters, whose intercepts are normal. Their SD is the last parameter.

    `within` is the link of the model within one cluster.
    """

    within: links.Link
    family: str

    @property
    def link(self) -> links.Link:
        return links.Logit() if self.family == "binomial" else links.Log()

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        eta, sd = X @ params[:-1] + offset, params[-1]
        grid = np.linspace(-10, 10, 201)
        mean, slope, sd_slope = np.zeros((3, len(eta)))
        for z, chance in zip(grid, special.softmax(-(grid**2) / 2), strict=True):
            slope_here = chance * steepness(self.within, eta + sd * z)
            mean += chance * inverse_link(self.within, eta + sd * z)
            slope += slope_here
            sd_slope += z * slope_here
        gradient = np.column_stack([slope[:, None] * X, sd_slope])
        return self.link(mean), self.link.deriv(mean)[:, None] * gradient


@dataclass(frozen=True)
class Multinomial:
    """The first class is the baseline, and the parameters run class by class."""

    link: links.Link = field(default_factory=links.Logit)

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        eta = np.column_stack([np.zeros(len(X)), X @ params.reshape(-1, X.shape[1]).T])
        # The odds are the sum of exp(eta) over the chosen classes, divided by that over
        # the others. Their log stays accurate where the probability rounds to 0 or 1.
        ours, others = np.where(chosen, eta, -np.inf), np.where(chosen, -np.inf, eta)
        log_odds = special.logsumexp(ours, axis=1) - special.logsumexp(others, axis=1)
        by_class = special.softmax(ours, axis=1) - special.softmax(others, axis=1)
        return log_odds, (by_class[:, 1:, None] * X[:, None, :]).reshape(len(X), -1)


@dataclass(frozen=True)
class Ordered:
    """P(class k or lower) = F(threshold k - x @ beta), where F is `distribution.cdf`.

    The parameters are beta, the first threshold, and the logs of the gaps to the others.
    """

    distribution: Any
    link: links.Link = field(default_factory=links.Logit)

    def __call__(
        self, params: np.ndarray, X: np.ndarray, offset: Any, chosen: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        beta, first, log_gaps = np.split(params, [X.shape[1], X.shape[1] + 1])
        gaps = np.exp(log_gaps)
        thresholds = np.cumsum([*first, *gaps])
        z = thresholds - (X @ beta + offset)[:, None]

        # A class lies between two thresholds. Measure it from the nearer tail, so that
        # a very small probability is not lost in a difference of two numbers near 1.
        below = np.pad(
            self.distribution.cdf(z), [(0, 0), (1, 1)], constant_values=(0, 1)
        )
        above = np.pad(
            self.distribution.sf(z), [(0, 0), (1, 1)], constant_values=(1, 0)
        )
        classes = np.where(below[:, :-1] < 0.5, np.diff(below), -np.diff(above))
        p = np.maximum(classes @ chosen, TINY)
        q = np.maximum(classes @ ~chosen, TINY)

        # Raising a threshold moves probability from the class above it to the one below.
        by_threshold = -np.diff(chosen.astype(float)) * self.distribution.pdf(z)
        from_here_up = by_threshold[:, ::-1].cumsum(axis=1)[:, ::-1]
        slopes = np.hstack([-from_here_up[:, :1] * X, from_here_up * [1, *gaps]])
        return np.log(p / q), slopes / (p * q)[:, None]
