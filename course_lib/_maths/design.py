"""Linear algebra on design matrices that does not depend on the covariates' units."""

import numpy as np

RESCALE = (
    "A covariate is too extreme, or too far from zero, for accurate arithmetic. Centre "
    "and rescale it, as with standardize(x), before taking any power, and fit again."
)


def whitener(X: np.ndarray, tolerance: float = 1e-11) -> np.ndarray:
    """Return T such that X @ T has orthonormal columns and spans what X spans.

    X is (rows, columns) and T is (columns, rank). Coefficients g of X @ T become
    coefficients T @ g of X.
    """
    # Columns of equal length keep a covariate in tiny units from passing for zero.
    lengths = np.linalg.norm(X, axis=0)
    lengths[lengths == 0] = 1
    _, d, Vt = np.linalg.svd(X / lengths, full_matrices=False)
    keep = d > tolerance * d.max(initial=0)
    return Vt[keep].T / d[keep] / lengths[:, None]


def rank(X: np.ndarray) -> int:
    """The number of linearly independent columns of X."""
    return whitener(X).shape[1]


def is_badly_scaled(X: np.ndarray) -> bool:
    """Whether statsmodels, which takes X as it comes, may lose a column to rounding."""
    d = np.linalg.svd(X, compute_uv=False)
    return bool(d[rank(X) - 1] < 1e-14 * d[0])


def check_rank_is_clear(X: np.ndarray) -> None:
    """Refuse columns that look collinear only because they are far from zero."""
    if rank(X) < X.shape[1]:
        shifted_rank = whitener(X - X[0], tolerance=1e-13).shape[1]
        if shifted_rank >= rank(np.column_stack([np.ones(len(X)), X])):
            raise ValueError(f"Some terms are collinear to within rounding. {RESCALE}")


def check_full_rank(X: np.ndarray, terms: list[str]) -> None:
    """Name the first term that the terms before it already determine."""
    if rank(X) < len(terms):
        check_rank_is_clear(X)
        term = next(t for j, t in enumerate(terms) if rank(X[:, : j + 1]) <= j)
        raise ValueError(
            f"The term {term!r} is collinear with the terms before it, so its "
            "coefficient is not determined. Drop it from the model."
        )
