"""Many fits at once, with the covariances that lessons 10, 12, 20 and 21 compare.

`smf.gee` would take minutes for a thousand studies. The scripts of lessons 12 and 20
check them against statsmodels. Studies run along the first axis of every array.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special, stats


@dataclass(frozen=True)
class Fits:
    """Estimates, fitted counts, and three covariances of the estimates."""

    beta: np.ndarray
    expected: np.ndarray
    dispersion: np.ndarray
    usual: np.ndarray
    plain: np.ndarray
    reduced: np.ndarray


def fit_all(
    X: np.ndarray, r: np.ndarray, n: np.ndarray, cluster: np.ndarray, log: bool = False
) -> Fits:
    """Logistic fits to r out of n or, with `log`, Poisson fits with exposure n."""
    X = np.broadcast_to(X, (*r.shape, X.shape[-1]))
    beta = np.zeros((len(r), X.shape[-1]))
    if log:
        beta[:, 0] = np.log((r.sum(axis=1) + 0.5) / np.sum(n, axis=-1))
    for _ in range(30):
        eta = (X @ beta[..., None])[..., 0]
        expected = n * (np.exp(eta) if log else special.expit(eta))
        w = expected if log else expected * special.expit(-eta)
        information = (X * w[..., None]).mT @ X
        step = np.linalg.solve(information, X.mT @ (r - expected)[..., None])[..., 0]
        if np.abs(step).max() < 1e-8:
            break
        beta += step.clip(-2, 2)

    starts = np.flatnonzero(np.diff(cluster, prepend=-1))  # clusters are in order
    scores = np.add.reduceat(X * (r - expected)[..., None], starts, axis=1)
    own = np.add.reduceat(np.einsum("sn,sni,snj->snij", w, X, X), starts, axis=1)
    usual = np.linalg.inv(information)
    # One step of Fisher scoring towards the fit without each cluster.
    moves = np.linalg.solve(information[:, None] - own, scores[..., None])[..., 0]
    dispersion = ((r - expected) ** 2 / w).sum(axis=1) / (X.shape[1] - X.shape[2])
    plain = usual @ scores.mT @ scores @ usual
    return Fits(beta, expected, dispersion, usual, plain, moves.mT @ moves)


def coverage(error: np.ndarray, variance: np.ndarray, df: float = np.inf) -> str:
    """The share of 95% t intervals that hold the truth."""
    return f"{np.mean(np.abs(error) < stats.t.ppf(0.975, df) * np.sqrt(variance)):.1%}"
