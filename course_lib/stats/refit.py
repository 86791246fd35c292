"""Refit a multinomial logit model quickly, to reweighted rows or simulated classes.

This is Newton's method as in the lessons, arranged for thousands of small fits. It
starts one step on from the original fit, counts a repeated row once with a weight,
and forms the information as one matrix product. Arrays hold one class or term a row
and one observation a column.
"""

from typing import Any, NamedTuple

import numpy as np
from scipy.linalg.lapack import dpotrf, dpotrs

from .._fits.checks import check_unpenalised
from .._fits.likelihoods import read_estimates, read_likelihood
from .._maths.design import check_full_rank, rank, whitener
from .._maths.likelihood import ClassInformation, ClassModel
from .._maths.newton import NoEstimate
from .._maths.separation import SEPARATED, classes_are_separated


class Estimate(NamedTuple):
    """`params` is (terms, classes - 1) and `cov` runs class by class."""

    params: np.ndarray
    cov: np.ndarray


class Refitter:
    """Holds what every refit of one `mnlogit` model shares.

    `Refitter(fit)(y)` fits the same covariates to new class labels. It gives an
    `Estimate`, or raises `NoEstimate` with the reason.

    >>> voters = load("anes96")
    >>> refit = Refitter(smf.mnlogit("PID ~ selfLR", voters).fit(disp=False))
    >>> refit(6 - voters["PID"]).params[:, -1].round(2)
    array([ 8.94, -1.9 ])
    """

    def __init__(self, fit: Any) -> None:
        model = read_likelihood(fit, "multinomial")
        assert isinstance(model, ClassModel)
        check_unpenalised(fit)
        self.model = model
        X, self._classes, self._labels = model.X, model.classes, model.labels
        check_full_rank(X, model.terms)
        self._n_classes = len(model.labels)
        # Orthogonal columns make the refits indifferent to the covariates' units.
        self._T = whitener(X) * np.sqrt(len(X))
        self._X = np.ascontiguousarray((X @ self._T).T)
        self._Y = self._indicators(self._classes)

        # Look for separation first, since refitting would not cure it.
        params = np.nan_to_num(np.asarray(fit.params), posinf=0, neginf=0)
        start, ones = np.linalg.solve(self._T, params).T, np.ones(len(X))
        try:
            self._check_classes(self._classes, ones)
            self._B = _solve(self._X, self._Y, ones, self._classes, start)
        except NoEstimate as reason:
            if str(reason) == "separation":
                raise ValueError(SEPARATED) from None
            raise ValueError(
                f"The fit has no finite estimate ({reason}), whatever its summary "
                "says. Simplify the model, or merge or drop rare classes."
            ) from None
        read_estimates(fit, model)
        self._P = _probabilities(self._B @ self._X)[0]
        self._cov = np.linalg.inv(ClassInformation(self._X, ones)(self._P))

    def __call__(self, y: Any) -> Estimate:
        w = np.ones(len(self._classes))
        matches = np.reshape(np.asarray(y), (-1, 1)) == np.array(self._labels)
        if len(matches) != len(w) or not matches.any(axis=1).all():
            raise ValueError(f"y must be {len(w)} labels from {self._labels}.")
        classes = matches.argmax(axis=1)
        B = self._refit(classes, self._indicators(classes), w)
        information = ClassInformation(self._X, w)(_probabilities(B @ self._X)[0])
        T = np.kron(np.eye(len(B)), self._T)
        return Estimate(self._T @ B.T, T @ np.linalg.solve(information, T.T))

    def params(self, counts: np.ndarray) -> np.ndarray:
        """The estimates when row i counts counts[i] times: the bootstrap's inner loop."""
        return self._T @ self._refit(self._classes, self._Y, counts).T

    def _refit(self, classes: np.ndarray, Y: np.ndarray, w: np.ndarray) -> np.ndarray:
        self._check_classes(classes, w)
        score = (Y - self._P) @ (self._X * w).T
        step = self._cov @ score.ravel() * (len(w) / w.sum())
        rows = w.nonzero()[0]
        X, Y = self._X.take(rows, axis=1), Y.take(rows, axis=1)
        return _solve(X, Y, w[rows], classes[rows], self._B + step.reshape(score.shape))

    def _indicators(self, classes: np.ndarray) -> np.ndarray:
        return (classes == np.arange(1, self._n_classes)[:, None]).astype(float)

    def _check_classes(self, classes: np.ndarray, w: np.ndarray) -> None:
        if not np.bincount(classes, w, self._n_classes).all():
            raise NoEstimate("a class is absent")


def _solve(
    X: np.ndarray, Y: np.ndarray, w: np.ndarray, classes: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Return the estimate, (classes - 1, terms), or say exactly why there is none."""
    B = _newton(X, Y, w, start)
    if B is not None:
        return B
    if rank(X.T) < len(X):
        raise NoEstimate("the terms are collinear")
    if classes_are_separated(X.T, classes, len(Y) + 1):
        raise NoEstimate("separation")
    B = _newton(X, Y, w, np.zeros_like(start))  # the start may have been a poor one
    if B is None:
        raise NoEstimate("no convergence")
    return B


def _newton(
    X: np.ndarray, Y: np.ndarray, w: np.ndarray, B: np.ndarray
) -> np.ndarray | None:
    """Climb from B with step halving. Return None if the climb cannot be finished."""
    information, weighted = ClassInformation(X, w), (X * w).T.copy()
    totals = Y @ weighted  # the sufficient statistics
    P, log_sum = _probabilities(B @ X)
    loglik = np.vdot(B, totals) - w @ log_sum
    moved = np.inf  # how far the predictors have moved since the information was found
    for _ in range(100):
        if moved > 0.1:  # close to the peak, the old information is good enough
            root, failed = dpotrf(information(P))
            if failed:
                return None
            moved = 0.0
        score = totals - P @ weighted
        step = dpotrs(root, score.ravel())[0].reshape(B.shape)
        change = step @ X
        size = np.abs(change).max()
        moved += size
        # The error left after this step is about size * moved. Under separation the
        # steps never shrink, so a small one marks a true peak, unless the information
        # is so near singular that the step is rounding error.
        if size * moved < 4e-6:
            return B + step if root.diagonal().min() ** 2 > 1e-13 * w.sum() else None
        if size > 0.5 and np.vdot(step, score) < 1e-4 and _separates(change, Y):
            raise NoEstimate("separation")
        for _ in range(60):
            trial = B + step
            P, log_sum = _probabilities(trial @ X)
            reached = np.vdot(trial, totals) - w @ log_sum
            if reached >= loglik - 1e-12 * (1 + abs(loglik)):
                break
            step = step / 2
        else:
            return None
        B, loglik = trial, reached
    return None


def _separates(change: np.ndarray, Y: np.ndarray) -> bool:
    """Whether this change in the predictors favours every row's own class."""
    shortfall = change.max(axis=0, initial=0) - (Y * change).sum(axis=0)
    return bool(shortfall.max() < 1e-9 * np.abs(change).max())


def _probabilities(eta: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The probabilities of all classes but the baseline, and log(1 + sum(exp(eta)))."""
    # Taking out each column's largest value prevents overflow, but is seldom needed.
    top = eta.max(axis=0, initial=0) if eta.max() > 600 else None
    P = np.exp(eta if top is None else eta - top)
    total = P.sum(axis=0) + (1 if top is None else np.exp(-top))
    P *= 1 / total
    return P, np.log(total) if top is None else np.log(total) + top
