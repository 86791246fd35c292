"""Detect separation, where the likelihood has no peak, by linear programming.

Write each observation as a row a of a matrix A, signed so that a @ d > 0 when moving
the coefficients along d makes that observation more likely. The data are separated
if some d has A @ d >= 0 with at least one entry above 0: the likelihood then rises
along d for ever.
"""

from dataclasses import replace

import numpy as np
from scipy.optimize import linprog
from statsmodels.genmod.families import links

from .design import rank, whitener
from .likelihood import CountModel, Model
from .newton import NoEstimate, climb, is_peak

SEPARATED = (
    "The data are separated, so the fit has no finite estimate, whatever its summary "
    "says. Refitting will not cure separation. Simplify the model, or merge rare "
    "classes or levels. For a binary outcome in independent rows, you can use firth."
)


def data_are_separated(model: Model) -> bool:
    if isinstance(model, CountModel):
        return counts_are_separated(model)
    if _has_peak(model):
        return False
    return classes_are_separated(model.X, model.classes, len(model.labels))


def counts_are_separated(model: CountModel) -> bool:
    # Separation belongs to the data, so the link and the offset make no difference.
    link = links.Logit() if model.family == "binomial" else links.Log()
    if _has_peak(replace(model, link=link, offset=np.zeros(len(model.X)))):
        return False
    A, _ = _signed_rows(model)
    return can_rise(A, A.sum(axis=0))


def unbounded_terms(model: CountModel) -> np.ndarray:
    """For each term, whether it can run to -inf and to +inf. Shape (terms, 2)."""
    if not counts_are_separated(model):
        return np.zeros((len(model.terms), 2), dtype=bool)
    A, T = _signed_rows(model)
    return np.array([[can_rise(A, -t), can_rise(A, t)] for t in _unit_rows(T)])


def classes_are_separated(X: np.ndarray, classes: np.ndarray, n_classes: int) -> bool:
    """The multinomial case: each row must favour its own class over every other."""
    Z = _unit_rows(X @ _rescaler(X))
    unit = np.eye(n_classes)[:, 1:]  # the baseline class has no coefficients
    row, other = np.nonzero(classes[:, None] != np.arange(n_classes))
    contrast = unit[classes[row]] - unit[other]
    A = (contrast[:, :, None] * Z[row, None, :]).reshape(len(row), -1)
    return can_rise(A, A.sum(axis=0))


def rows_are_separated(A: np.ndarray) -> bool:
    """For signed rows in any units. A must have full rank."""
    # If a few of the rows already block every direction, then all the rows do.
    few = A[:: len(A) // 1000 + 1]
    if len(few) < len(A) and rank(few) == A.shape[1] and not rows_are_separated(few):
        return False
    A = _unit_rows(A @ whitener(A))
    return can_rise(A, A.sum(axis=0))


def can_rise(A: np.ndarray, objective: np.ndarray) -> bool:
    """Whether some direction d with A @ d >= 0 has objective @ d > 0."""
    tight = {"primal_feasibility_tolerance": 1e-10}
    best = linprog(-objective, -A, np.zeros(len(A)), bounds=(-1, 1), options=tight)
    if not best.success:
        raise ValueError(
            f"The search for separation failed ({best.message}). "
            "Centre the covariates, and drop any that are nearly collinear."
        )
    return bool(-best.fun > 1e-6)


def _has_peak(model: Model) -> bool:
    """Whether Newton's method finds a peak, which saves a slow linear programme."""
    Q = model.X @ whitener(model.X)
    if Q.shape != model.X.shape:  # a lost column might be the one that separates
        return False
    try:
        end = climb(replace(model, X=Q).point, np.zeros(model.equations * Q.shape[1]))
    except NoEstimate:
        return False
    return is_peak(end, Q)


def _signed_rows(model: CountModel) -> tuple[np.ndarray, np.ndarray]:
    """Return A, and the matrix that turns a direction for A into coefficients."""
    T = _rescaler(model.X)
    Z = _unit_rows(model.X @ T)
    # A pattern with both outcomes appears with both signs, which pins its a @ d to 0.
    # So does any Poisson count above zero.
    could_be_more = (model.r < model.n) | (model.family == "Poisson")
    return np.unique(np.vstack([Z[model.r > 0], -Z[could_be_more]]), axis=0), T


def _rescaler(X: np.ndarray) -> np.ndarray:
    """Return T such that X @ T is free of the covariates' units, origins and outliers.

    The solver's tolerances are absolute, so they mean nothing until this is done.
    """
    T = np.eye(X.shape[1])
    constant = np.flatnonzero((np.ptp(X, axis=0) == 0) & (X[0] != 0))
    for j, column in enumerate(X.T):
        if len(constant) and j not in constant:
            centre = np.quantile(column, 0.5, method="lower")
            T[constant[0], j] = -centre / X[0, constant[0]]
            column = column - centre
        if column.any():
            T[:, j] /= np.quantile(np.abs(column[column != 0]), 0.5, method="lower")
    return T @ whitener(_unit_rows(X @ T))


def _unit_rows(A: np.ndarray) -> np.ndarray:
    lengths = np.linalg.norm(A, axis=1, keepdims=True)
    return A / np.where(lengths > 0, lengths, 1)
