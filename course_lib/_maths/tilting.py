"""A regression that can only predict values that were recorded.

Candidate k is a recorded value, or a narrow band of them. For row i, its probability is
proportional to

    count[k] * exp(sum over j of theta[j] * S[k, own[j]] * W[j, i]).

S holds functions of the candidate, and W holds functions of the row's other columns. So
the other columns tilt the recorded distribution. With two candidates this is logistic
regression. With a normal distribution and straight lines, it is linear regression.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .newton import Point, climb


@dataclass(frozen=True)
class Tilting:
    """S is (candidates, functions). `own` is sorted, so that equal values are together.

    W is scaled so that each theta has a standard normal prior.
    """

    counts: np.ndarray
    S: np.ndarray
    own: np.ndarray

    @cached_property
    def _blocks(self) -> list[slice]:
        """For each column of S, the coefficients that multiply it."""
        ends = np.searchsorted(self.own, np.arange(self.S.shape[1] + 1))
        return [slice(*ends[a : a + 2]) for a in range(self.S.shape[1])]

    def _log_weights(self, theta: np.ndarray, W: np.ndarray) -> np.ndarray:
        """(candidates, rows), with 0 as the largest in each row."""
        slopes = np.array([theta[block] @ W[block] for block in self._blocks])
        eta = self.S @ slopes
        eta += np.log(self.counts)[:, None]
        eta -= eta.max(axis=0)
        return eta

    def posterior(self, theta: np.ndarray, W: np.ndarray, seen: np.ndarray) -> Point:
        """Its log and derivatives, given that row i has the candidate seen[i]."""
        eta = self._log_weights(theta, W)
        height = eta[seen, np.arange(len(seen))].sum() - theta @ theta / 2
        P = np.exp(eta, out=eta)
        total = P.sum(axis=0)
        P /= total

        # As in logistic regression, the score is observed minus expected, and the
        # information is a covariance under the model.
        expected = self.S.T @ P
        residuals = self.S.T[:, seen] - expected
        score, information = -theta, np.eye(len(theta))
        for a, block in enumerate(self._blocks):
            score[block] += W[block] @ residuals[a]
            covariances = (self.S[:, a:].T * self.S[:, a]) @ P
            covariances -= expected[a:] * expected[a]
            for covariance, other in zip(covariances, self._blocks[a:], strict=True):
                part = W[block] @ (W[other] * covariance).T
                information[block, other] += part
                if other != block:
                    information[other, block] += part.T
        return Point(theta, height - np.log(total).sum(), score, information)

    def fit(self, W: np.ndarray, seen: np.ndarray, start: Point | None) -> Point:
        """The posterior's peak. `start` is the peak for slightly different W, if any."""

        def surface(theta: np.ndarray) -> Point:
            return self.posterior(theta, W, seen)

        if start is None:
            return climb(surface, np.zeros(len(W)), close=0.01)
        # From about one standard error away in each coefficient, one step is enough.
        return climb(surface, start.at, close=len(W) / 2)

    def draw(self, peak: Point, W: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """Draw theta from the normal approximation, and then a candidate for each row."""
        precisions, axes = np.linalg.eigh(peak.information)
        # Where the recorded rows say nothing, as of a site that never measured this
        # column, the prior would give wild values. Such a site is drawn as an average one.
        informed = precisions > 1 + 1e-6 + 1e-13 * precisions.max()
        root = (axes[:, informed] / np.sqrt(precisions[informed])) @ axes[:, informed].T
        theta = peak.at + root @ rng.normal(size=len(W))

        below = np.exp(self._log_weights(theta, W)).cumsum(axis=0)
        return np.sum(below[:-1] < rng.random(W.shape[1]) * below[-1], axis=0)
