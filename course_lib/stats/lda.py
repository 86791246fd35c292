"""Reduced-rank linear discriminant analysis, with the conventions of R's MASS::lda."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from .._fits.validation import check_columns, finite_array


@dataclass(frozen=True)
class ReducedRankLDA:
    """A fit to K classes and p inputs.

    classes      (K,)       the labels, sorted or in their categorical order
    priors       (K,)       each class's share of the training rows
    mean         (p,)       the mean of the training rows
    scalings     (p, rank)  the canonical directions, with unit within-class variance
    centroids    (K, rank)  the class means in canonical coordinates
    proportions  (rank,)    each direction's share of all the between-class variance
    columns      the inputs' names, if X was a DataFrame
    """

    classes: np.ndarray
    priors: np.ndarray
    mean: np.ndarray
    scalings: np.ndarray
    centroids: np.ndarray
    proportions: np.ndarray
    columns: list[Any] | None

    def transform(self, X: Any) -> np.ndarray:
        """Canonical variables, (rows, rank). A DataFrame is matched by column name."""
        if self.columns is not None and isinstance(X, pd.DataFrame):
            check_columns(X, self.columns, "X")
            X = X[self.columns]
        X = finite_array(X, "X")
        if X.ndim != 2 or X.shape[1] != len(self.mean):
            raise ValueError(
                f"X must have shape (rows, {len(self.mean)}), but it has {X.shape}."
            )
        return (X - self.mean) @ self.scalings

    def predict(self, X: Any) -> np.ndarray:
        """The most probable class: the nearest centroid, allowing for the priors."""
        intercepts = np.log(self.priors) - (self.centroids**2).sum(axis=1) / 2
        scores = self.transform(X) @ self.centroids.T + intercepts
        return self.classes[scores.argmax(axis=1)]


def reduced_rank_lda(X: Any, y: Any, rank: int) -> ReducedRankLDA:
    """Find the `rank` directions that best separate the classes y. X is (N, p).

    Each direction is signed so that the first class's centroid is negative on it. If
    that centroid is zero, the next class decides.

    >>> birds = load("penguins").dropna()
    >>> sizes = birds[["bill_length_mm", "bill_depth_mm"]]
    >>> lda = reduced_rank_lda(sizes, birds["species"], rank=1)
    >>> lda.transform(sizes).shape, lda.predict(sizes)[0]
    ((333, 1), 'Adelie')
    """
    columns = list(X.columns) if isinstance(X, pd.DataFrame) else None
    if columns and isinstance(y, pd.Series) and not X.index.equals(y.index):
        raise ValueError("X and y have different indexes. Take both from one table.")
    X = finite_array(X, "X")
    if X.ndim != 2 or np.shape(y) != (len(X),):
        raise ValueError(
            "X must be (rows, inputs) and y must have one label a row, but their "
            f"shapes are {X.shape} and {np.shape(y)}."
        )
    codes, classes = pd.factorize(pd.Series(y), sort=True)
    if (codes < 0).any():
        raise ValueError("y has missing labels. Drop those rows first.")
    if len(classes) < 2:
        raise ValueError("y must hold at least two classes.")

    priors, mean = np.bincount(codes) / len(X), X.mean(axis=0)
    X = X - mean
    means = np.array([X[codes == k].mean(axis=0) for k in range(len(classes))])
    sphere = _sphere(X - means[codes], len(X) - len(classes), X.std(axis=0), columns)

    # The principal axes of the sphered class means, each class weighted by its size.
    weighted = np.sqrt(priors)[:, None] * means @ sphere
    _, d, Vt = np.linalg.svd(weighted, full_matrices=False)
    most = min(len(classes) - 1, np.count_nonzero(d > 1e-8 * max(d[0], 1)))
    if not isinstance(rank, Integral) or not 1 <= rank <= most:
        raise ValueError(
            f"rank must be a whole number from 1 to {most}, the number of dimensions "
            f"that the class means span; got {rank!r}."
        )
    scalings = sphere @ Vt[:rank].T
    centroids = means @ scalings
    decider = (np.abs(centroids) > 1e-9 * d[:rank]).argmax(axis=0)
    signs = -np.sign(centroids[decider, np.arange(rank)])
    return ReducedRankLDA(
        classes=np.asarray(classes),
        priors=priors,
        mean=mean,
        scalings=scalings * signs,
        centroids=centroids * signs,
        proportions=d[:rank] ** 2 / (d**2).sum(),
        columns=columns,
    )


def _sphere(
    residuals: np.ndarray, df: int, total_sd: np.ndarray, columns: list[Any] | None
) -> np.ndarray:
    """Return S such that residuals @ S has the identity as its pooled covariance."""
    singular = "The within-class covariance is singular"
    names = np.array(columns or range(len(total_sd)), dtype=object)
    if df < len(names):
        raise ValueError(
            f"{singular}: {len(names)} inputs need at least that many more rows than "
            f"classes, and there are {df} more. Use fewer inputs."
        )
    sd = np.sqrt((residuals**2).sum(axis=0) / df)
    if (flat := sd <= 1e-10 * total_sd).any():
        raise ValueError(
            f"{singular}: inputs {names[flat].tolist()} are constant within every "
            "class. Drop them."
        )
    _, d, Vt = np.linalg.svd(residuals / sd / np.sqrt(df), full_matrices=False)
    if d[-1] < 1e-7:
        raise ValueError(
            f"{singular}: inputs {names[np.abs(Vt[-1]) > 1e-4].tolist()} are "
            "collinear. Drop one of them."
        )
    return Vt.T / d / sd[:, None]
