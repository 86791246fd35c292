"""The models that the library knows, each with its data and its log-likelihood."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import special
from statsmodels.genmod.families import links

from .design import rank
from .newton import Point

#: For each row: a logarithm, its slope in the linear predictor, and minus its curvature.
Curve = tuple[np.ndarray, np.ndarray, np.ndarray]


def _logit(eta: np.ndarray) -> Curve:
    p, q = special.expit(eta), special.expit(-eta)
    return np.minimum(eta, 0) + np.log(np.maximum(p, q)), q, p * q


def _probit(eta: np.ndarray) -> Curve:
    ratio = np.sqrt(2 / np.pi) / special.erfcx(-eta / np.sqrt(2))
    return special.log_ndtr(eta), ratio, ratio * (eta + ratio)


def _cloglog(eta: np.ndarray) -> Curve:
    rate = np.exp(np.clip(eta, -300, 300))
    p = -np.expm1(-rate)
    slope = rate * np.exp(-rate) / p
    return np.log(p) + np.minimum(eta + 300, 0), slope, slope * (rate / p - 1)


def _loglog(eta: np.ndarray) -> Curve:
    rate = np.exp(np.minimum(-eta, 300))
    return -rate, rate, rate


#: log p as a function of eta, and log(1 - p) as a function of -eta. These forms stay
#: accurate where p rounds to 0 or 1.
_LOG_PROBABILITIES = {
    "logit": (_logit, _logit),
    "probit": (_probit, _probit),
    "cloglog": (_cloglog, _loglog),
    "loglog": (_loglog, _cloglog),
}
#: With these links the likelihood has one peak at most, and no edge to fall over.
CONCAVE_LINKS = {"binomial": list(_LOG_PROBABILITIES), "Poisson": ["log"]}
OTHER_LINKS = {
    "binomial": ["cauchy", "log", "logc", "identity"],
    "Poisson": ["identity", "sqrt"],
}


@dataclass(frozen=True)
class CountModel:
    """A binomial or Poisson model, in which row i stands for copies[i] equal rows.

    Row i has r[i] events, and n[i] * link.inverse(X[i] @ beta + offset[i]) are
    expected. `n` counts the trials, or weights a Poisson rate. `used` marks these
    rows among the fit's, of which some may have had no weight.
    """

    family: str
    link: links.Link
    terms: list[str]
    X: np.ndarray
    r: np.ndarray
    n: np.ndarray
    copies: np.ndarray
    offset: np.ndarray
    used: np.ndarray

    equations = 1  # how many coefficients each term has

    @property
    def link_name(self) -> str:
        return type(self.link).__name__.lower()

    @property
    def is_concave(self) -> bool:
        return self.link_name in CONCAVE_LINKS[self.family]

    @property
    def resid_df(self) -> int:
        return round(self.copies.sum()) - rank(self.X)

    def means(self, beta: np.ndarray) -> np.ndarray:
        """Each row's probability or rate, kept off the ends of its range."""
        with np.errstate(over="ignore"):  # a huge logit rightly gives 0 or 1
            mean = self.link.inverse(self.X @ beta + self.offset)
        return np.clip(mean, 1e-300, 1 - 1e-16 if self.family == "binomial" else None)

    def variances(self, mean: np.ndarray) -> np.ndarray:
        """The variance of each row's count."""
        return self.n * mean * (1 - mean if self.family == "binomial" else 1)

    def point(self, beta: np.ndarray) -> Point:
        """The log-likelihood at beta, without its constant, and its derivatives."""
        with np.errstate(all="ignore"):  # callers turn back from what is not finite
            height, slope, curvature = self.rows(beta)
            score = (self.copies * slope) @ self.X
            information = (self.X.T * (self.copies * curvature)) @ self.X
            return Point(beta, float(self.copies @ height), score, information)

    def deviance(self, beta: np.ndarray) -> float:
        """Twice the height by which the maximal model beats this one at beta."""
        with np.errstate(all="ignore"):
            gaps = self._log_likelihoods(self.r / self.n) - self.rows(beta)[0]
        return max(float(2 * self.copies @ gaps), 0.0)

    def without_certain_rows(self, beta: np.ndarray) -> "CountModel":
        """Leave out the rows whose outcomes beta predicts with all but certainty."""
        mean = self.means(beta)
        keep = np.maximum(self.variances(mean), np.abs(self.r - self.n * mean)) > 1e-6
        names = ("X", "r", "n", "copies", "offset")
        return replace(self, **{name: getattr(self, name)[keep] for name in names})

    def _log_likelihoods(self, mean: np.ndarray) -> np.ndarray:
        if self.family == "Poisson":
            return special.xlogy(self.r, mean) - self.n * mean
        return special.xlogy(self.r, mean) + special.xlog1py(self.n - self.r, -mean)

    def rows(self, beta: np.ndarray) -> Curve:
        """The log-likelihood of one copy of each row, with its derivatives in eta."""
        r, n, eta = self.r, self.n, self.X @ beta + self.offset
        if not self.is_concave:  # the expected curvature, as in Fisher scoring
            mean, gain = self.means(beta), n * self.link.inverse_deriv(eta)
            weight = gain / self.variances(mean)
            return self._log_likelihoods(mean), weight * (r - n * mean), weight * gain
        if self.family == "Poisson":
            expected = n * np.exp(eta)
            return r * eta - expected, r - expected, expected
        success, failure = _LOG_PROBABILITIES[self.link_name]
        (log_p, dp, ddp), (log_q, dq, ddq), f = success(eta), failure(-eta), n - r
        return r * log_p + f * log_q, r * dp - f * dq, r * ddp + f * ddq


@dataclass(frozen=True)
class ClassModel:
    """A multinomial logit model. Row i is in the class labels[classes[i]].

    The first class is the baseline, and coefficients run class by class.
    """

    terms: list[str]
    X: np.ndarray
    classes: np.ndarray
    labels: list[Any]

    family = "multinomial"
    is_concave = True

    @property
    def equations(self) -> int:
        return len(self.labels) - 1

    @property
    def resid_df(self) -> int:
        return (len(self.X) - rank(self.X)) * self.equations

    def point(self, beta: np.ndarray) -> Point:
        """The log-likelihood at beta, and its derivatives."""
        P = np.exp(self._log_probabilities(beta))[:, 1:].T
        Y = self.classes == np.arange(1, len(self.labels))[:, None]
        information = ClassInformation(self.X.T, np.ones(len(self.X)))(P)
        score = ((Y - P) @ self.X).ravel()
        return Point(beta, -self.deviance(beta) / 2, score, information)

    def deviance(self, beta: np.ndarray) -> float:
        return float(-2 * self._log_likelihoods(beta).sum())

    def without_certain_rows(self, beta: np.ndarray) -> "ClassModel":
        """Leave out the rows whose classes beta predicts with all but certainty."""
        keep = self._log_likelihoods(beta) < -1e-6
        return replace(self, X=self.X[keep], classes=self.classes[keep])

    def _log_likelihoods(self, beta: np.ndarray) -> np.ndarray:
        return self._log_probabilities(beta)[np.arange(len(self.X)), self.classes]

    def _log_probabilities(self, beta: np.ndarray) -> np.ndarray:
        eta = self.X @ beta.reshape(-1, self.X.shape[1]).T
        return special.log_softmax(np.insert(eta, 0, 0, axis=1), axis=1)


Model = CountModel | ClassModel


class ClassInformation:
    """Called with P, gives the matrix with blocks sum(w p_j ([j = k] - p_k) x x').

    X is (terms, rows), and P is (classes - 1, rows).
    """

    def __init__(self, X: np.ndarray, w: np.ndarray) -> None:
        self._X = X * np.sqrt(w)
        self._rows = self._X.T.copy()

    def __call__(self, P: np.ndarray) -> np.ndarray:
        classes, terms = len(P), len(self._X)
        A = (P[:, None, :] * self._X).reshape(classes * terms, -1)
        information = -(A @ A.T)
        blocks = information.reshape(classes, terms, classes, terms)
        diagonal = np.einsum("jajb->jab", blocks)  # a view: adding to it writes through
        diagonal += (A @ self._rows).reshape(classes, terms, terms)
        return information
