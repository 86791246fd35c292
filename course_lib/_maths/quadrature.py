"""The likelihood of a random-intercept model, by adaptive Gauss-Hermite quadrature."""

from dataclasses import replace

import numpy as np
from scipy import optimize, sparse, special

from .likelihood import CountModel, Curve
from .newton import Point

#: The numbers of points to try, in turn, when the user leaves the choice to us.
QUADRATURE_POINTS = (25, 50, 100, 200)


class MarginalLikelihood:
    """The log-likelihood of theta = (beta, sd), with each cluster's z averaged out.

    Row i is in cluster[i]. A cluster's "hill" is the log of what we integrate over z:
    its rows' log-likelihood, minus z**2 / 2. Clusters run along an array's last axis.
    """

    def __init__(self, model: CountModel, cluster: np.ndarray) -> None:
        self.model, self.cluster = model, cluster
        #: values @ members adds up the rows of each cluster.
        self.members = sparse.diags_array(model.copies) @ membership(cluster)

    def rows(self, beta: np.ndarray, shift: np.ndarray) -> Curve:
        """Each row's log-likelihood and derivatives, with its cluster's shift added."""
        offset = self.model.offset + shift[..., self.cluster]
        return replace(self.model, offset=offset).rows(beta)

    def hills(self, beta: np.ndarray, sd: float, z: np.ndarray) -> Curve:
        """The height, slope and curvature of each cluster's hill at z."""
        height, slope, curvature = (a @ self.members for a in self.rows(beta, sd * z))
        return height - z**2 / 2, sd * slope - z, sd**2 * curvature + 1

    def modes(self, beta: np.ndarray, sd: float) -> np.ndarray:
        """The top of each hill, by Newton's method on all clusters at once."""
        z = np.zeros(self.members.shape[1])
        for _ in range(1000):
            _, slope, curvature = self.hills(beta, sd, z)
            step = slope / curvature
            # A step that moves the predictor by more than 1 could leap over the top.
            z += step / np.maximum(np.abs(sd * step), 1)
            if not np.abs(step).max() > 1e-8:
                break
        return z

    def evaluate(self, theta: np.ndarray, points: int) -> tuple[float, np.ndarray]:
        """The log-likelihood without its constant, and its slope in theta."""
        beta, sd = theta[:-1], theta[-1]
        nodes, weights = special.roots_hermitenorm(points)
        nodes, weights = nodes[:, None], weights[:, None] / weights.sum()

        # "Adaptive": centre the nodes on each hill's top, and scale them to its width.
        top = self.modes(beta, sd)
        width = self.hills(beta, sd, top)[2] ** -0.5
        z = top + width * nodes
        height, slope, _ = self.rows(beta, sd * z)
        terms = np.log(weights * width) + height @ self.members + (nodes**2 - z**2) / 2
        totals = special.logsumexp(terms, axis=0)

        # The slope is an average over the nodes, each with its share of the total.
        share, pull = np.exp(terms - totals), slope @ self.members
        residuals = self.model.copies * (share[:, self.cluster] * slope).sum(axis=0)
        score = np.append(residuals @ self.model.X, (share * z * pull).sum())
        # The nodes move with theta too. That matters only when there are few of them.
        top_rate, width_rate = self._drift(beta, sd, top, width)
        rise = share * (sd * pull - z)
        score += top_rate @ rise.sum(axis=0)
        score += width_rate @ ((rise * nodes).sum(axis=0) + 1 / width)
        return totals.sum(), score

    def point(self, theta: np.ndarray, points: int) -> Point:
        """Add the information, from the change in the slope over a small step."""
        height, score = self.evaluate(theta, points)
        bend = optimize.approx_fprime(
            theta, lambda t: self.evaluate(t, points)[1], 1e-6
        )
        return Point(theta, height, score, -(bend + bend.T) / 2)

    def _drift(
        self, beta: np.ndarray, sd: float, top: np.ndarray, width: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The slopes in theta of each hill's top and width: (parameters, clusters)."""
        _, slope, w = self.rows(beta, sd * top)
        above, below = (self.rows(beta, sd * top + h)[2] for h in (1e-4, -1e-4))
        w_slope = (above - below) / 2e-4
        eta_rate = np.vstack([self.model.X.T, top[self.cluster]])

        # The top moves so as to keep the hill's slope at zero.
        tilt = -sd * (w * eta_rate) @ self.members
        tilt[-1] += slope @ self.members
        top_rate = tilt * width**2

        # The curvature there is sd**2 * sum(w) + 1, which is 1 / width**2.
        eta_rate += sd * top_rate[:, self.cluster]
        curvature_rate = sd**2 * (w_slope * eta_rate) @ self.members
        curvature_rate[-1] += 2 * sd * w @ self.members
        return top_rate, -curvature_rate * width**3 / 2


def membership(cluster: np.ndarray) -> sparse.csr_array:
    """A (rows, clusters) matrix, with a 1 where the row belongs to the cluster."""
    return sparse.csr_array((np.ones(len(cluster)), (np.arange(len(cluster)), cluster)))
