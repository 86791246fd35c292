"""Fit one logit model to thousands of simulated studies at once, for the recipes."""

from typing import NamedTuple

import numpy as np
from scipy.special import expit, xlogy


class Fits(NamedTuple):
    """Each field has a row for each study."""

    beta: np.ndarray
    V: np.ndarray
    p: np.ndarray
    deviance: np.ndarray  # with Firth's penalty, if there is one
    pearson: np.ndarray


def fit_many(
    X: np.ndarray,
    r: np.ndarray,
    n: np.ndarray | int = 1,
    *,
    hold: tuple[int, float] | None = None,
    firth: bool = False,
) -> Fits:
    """Fisher scoring for each row of r. X is one design matrix, or one for each row.

    `hold` is the number of a coefficient, and the value at which to fix it. A separated
    study stops after 30 steps, when its deviance is close to its limit.
    """
    size = X.shape[-1]
    beta, free = np.zeros((len(r), size)), list(range(size))
    if hold:
        beta[:, hold[0]] = hold[1]
        free.remove(hold[0])
    Xt = X.swapaxes(-1, -2)
    for _ in range(30):
        p = expit((X @ beta[..., None])[..., 0]).clip(1e-12, 1 - 1e-12)
        w, gaps = n * p * (1 - p), r - n * p
        information = (Xt * w[:, None]) @ X + 1e-10 * np.eye(size)
        if firth:
            leverages = w * (X @ np.linalg.inv(information) * X).sum(axis=-1)
            gaps = gaps + leverages * (0.5 - p)
        score = (Xt @ gaps[..., None])[:, free]
        step = np.linalg.solve(information[:, free][:, :, free], score)[..., 0]
        longest = np.abs(step).max(axis=1, keepdims=True)
        if longest.max() < 1e-5:
            break
        beta[:, free] += step / np.maximum(1, longest / 3)
    terms = xlogy(r, r / (n * p)) + xlogy(n - r, (n - r) / (n * (1 - p)))
    deviance = 2 * terms.sum(axis=1)
    if firth:
        deviance -= np.linalg.slogdet(information)[1]
    pearson = ((r - n * p) ** 2 / w).sum(axis=1)
    return Fits(beta, np.linalg.inv(information), p, deviance, pearson)
