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
from scipy import special

from .newton import Point, climb

#: With more recorded rows than MANY_ROWS, the normal approximation needs no correction.
TRIES, MANY_ROWS = 5, 5000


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

    def _height(
        self, theta: np.ndarray, W: np.ndarray, seen: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The log of the posterior, and the probabilities, (candidates, rows)."""
        eta = self._log_weights(theta, W)
        height = eta[seen, np.arange(len(seen))].sum() - theta @ theta / 2
        P = np.exp(eta, out=eta)
        total = P.sum(axis=0)
        P /= total
        return height - np.log(total).sum(), P

    def posterior(self, theta: np.ndarray, W: np.ndarray, seen: np.ndarray) -> Point:
        """Its log and derivatives, given that row i has the candidate seen[i]."""
        height, P = self._height(theta, W, seen)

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
        return Point(theta, height, score, information)

    def fit(self, W: np.ndarray, seen: np.ndarray, start: Point | None) -> Point:
        """The posterior's peak. `start` is the peak for slightly different W, if any."""

        def surface(theta: np.ndarray) -> Point:
            return self.posterior(theta, W, seen)

        if start is None:
            return climb(surface, np.zeros(len(W)), close=0.01)
        # From about one standard error away in each coefficient, one step is enough.
        return climb(surface, start.at, close=len(W) / 2)

    def draw_theta(
        self, peak: Point, W: np.ndarray, seen: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """A draw from the posterior, by way of its normal approximation."""
        precisions, axes = np.linalg.eigh(peak.information)
        # Where the recorded rows say nothing, as of a site that never measured this
        # column, the prior would give wild values. Such a site is drawn as an average one.
        informed = precisions > 1 + 1e-6 + 1e-13 * precisions.max()
        axes, precisions = axes[:, informed], precisions[informed]
        z = rng.normal(size=(TRIES, len(W))) @ axes
        thetas = peak.at + (z / np.sqrt(precisions)) @ axes.T
        if len(seen) > MANY_ROWS:
            return thetas[0]

        # In a small table, the approximation can make an extreme value far too likely.
        # So choose among a few draws, by the ratio of the posterior to the approximation.
        heights = np.array([self._height(theta, W, seen)[0] for theta in thetas])
        log_ratios = heights + (z**2).sum(axis=1) / 2
        return thetas[rng.choice(TRIES, p=special.softmax(log_ratios))]

    def draw(
        self, theta: np.ndarray, W: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """A candidate for each row."""
        below = np.exp(self._log_weights(theta, W)).cumsum(axis=0)
        return np.sum(below[:-1] < rng.random(W.shape[1]) * below[-1], axis=0)
