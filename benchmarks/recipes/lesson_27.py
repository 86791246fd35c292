"""Lesson 27's recipes: tuning a penalty, sample splitting, screening, and folds.

Each study has 150 rows and 40 normal predictors with correlation 0.2, and about 30% of
its rows are events. The truth is sparse (3 large slopes) or dense (40 small ones), and
5,000 new rows give each fit's true score. An interval for the accuracy is judged against
the final fit's accuracy on such rows, after the same folds have chosen its penalty.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit
from sklearn import set_config
from sklearn.linear_model import LogisticRegression

Array = np.ndarray
set_config(assume_finite=True, skip_parameter_validation=True)
rng = np.random.default_rng(27)
SPARSE, DENSE = np.array([1.2, -1, 0.8] + [0] * 37), np.tile([0.28, -0.28], 20)
FOLD = np.arange(150) % 10
OPTIONS = {
    "lasso": dict(
        l1_ratio=1, solver="liblinear", intercept_scaling=1000, random_state=0
    ),
    "ridge": dict(solver="newton-cholesky"),
}
GRIDS = {"lasso": [0.08, 0.04, 0.02, 0.01], "ridge": [1, 0.3, 0.1, 0.03]}


def draw(n: int, slopes: Array) -> tuple[Array, Array]:
    X = 0.8**0.5 * rng.normal(size=(n, 40)) + 0.2**0.5 * rng.normal(size=(n, 1))
    return X, rng.binomial(1, expit(X @ slopes - 1.2))


def fit(X: Array, y: Array, strength: float, method: str) -> tuple[float, Array]:
    """The intercept and the slopes, in the predictors' own units."""
    centre, sd = X.mean(axis=0), X.std(axis=0)
    model = LogisticRegression(C=1 / (len(y) * strength), **OPTIONS[method])
    slopes = model.fit((X - centre) / sd, y).coef_[0] / sd
    return model.intercept_[0] - centre @ slopes, slopes


def held_out(
    X: Array, y: Array, strength: float, method: str, fold: Array = FOLD, keep: int = 40
) -> Array:
    eta = np.empty(len(y))
    for test in (fold == turn for turn in range(10)):
        top = screen(X[~test], y[~test], keep)
        intercept, slopes = fit(X[~test][:, top], y[~test], strength, method)
        eta[test] = intercept + X[test][:, top] @ slopes
    return eta


def screen(X: Array, y: Array, keep: int) -> Array:
    return np.argsort(-np.abs((y - y.mean()) @ X / X.std(axis=0)))[:keep]


def loss(y: Array, eta: Array) -> float:
    return np.mean(np.logaddexp(0, eta) - y * eta)


def tuning(truth: Array) -> dict[str, float]:
    (X, y), (new_X, new_y), found = draw(150, truth), draw(5000, truth), {}
    for method, grid in GRIDS.items():
        scores = [loss(y, held_out(X, y, s, method)) for s in grid]
        fits = [fit(X, y, s, method) for s in grid]
        true = [loss(new_y, a + new_X @ b) for a, b in fits]
        found[f"{method}, cross-validated"] = min(scores)
        found[f"{method}, true"] = true[np.argmin(scores)]
        found[f"{method}, best possible"] = min(true)
    return found


def quick_ridge(X: Array, y: Array, strength: float) -> Array:
    """`fit` by Newton's method, for thousands of studies. The intercept comes first."""
    penalty = np.diag(np.r_[0, len(y) * strength * X.var(axis=0)])
    X, beta = np.c_[np.ones(len(y)), X], np.zeros(len(penalty))
    for _ in range(5):
        p = expit(X @ beta)
        information = (X.T * p * (1 - p)) @ X + penalty
        beta += np.linalg.solve(information, X.T @ (y - p) - penalty @ beta)
    return beta


def intervals_cover(slopes: Array, copies: int) -> list[bool]:
    """The usual interval and the corrected one, for the accuracy and for a gain in loss.

    Each individual gives `copies` similar rows, and each fold is a block of rows.
    """
    X, y = (np.repeat(values, copies, axis=0) for values in draw(150 // copies, slopes))
    new_X, new_y = draw(5000, slopes)
    if copies > 1:
        X, new_X = (rows + 0.5 * rng.normal(size=rows.shape) for rows in (X, new_X))
    grid, eta = [1, 0.1, 0.02], np.empty((3, 150))
    for test in np.arange(150) // 15 == np.arange(10)[:, None]:
        betas = np.array([quick_ridge(X[~test], y[~test], s) for s in grid])
        eta[:, test] = betas[:, :1] + betas[:, 1:] @ X[test].T
    betas = np.array([quick_ridge(X, y, s) for s in grid])
    new = betas[:, :1] + betas[:, 1:] @ new_X.T

    losses = np.logaddexp(0, eta) - y * eta
    best, covered = losses.mean(axis=1).argmin(), []
    for scores, truth in [
        ((eta[best] > 0) == y, np.mean((new[best] > 0) == new_y)),
        (losses[0] - losses[1], loss(new_y, new[0]) - loss(new_y, new[1])),
    ]:
        margin = stats.t.ppf(0.975, 9) * scores.reshape(10, -1).mean(axis=1).std(ddof=1)
        for factor in (1 / 10, 1 / 10 + 1 / 9):
            covered.append(abs(scores.mean() - truth) < margin * np.sqrt(factor))
    return covered


def noise_p_values(split: bool) -> Array:
    X, y = draw(300, SPARSE)
    select, test = (slice(150), slice(150, None)) if split else (slice(150), slice(150))
    kept = fit(X[select], y[select], 0.05, "lasso")[1] != 0
    refit = sm.Logit(y[test], sm.add_constant(X[test][:, kept])).fit(disp=False)
    return refit.pvalues[1:][SPARSE[kept] == 0]


def screening() -> dict[str, float]:
    (X, y), (new_X, new_y) = draw(150, SPARSE), draw(2000, SPARSE)
    X = np.hstack([X, rng.normal(size=(150, 460))])
    new_X = np.hstack([new_X, rng.normal(size=(2000, 460))])
    top = screen(X, y, 10)
    intercept, slopes = fit(X[:, top], y, 0.1, "ridge")
    return {
        "screened before": loss(y, held_out(X[:, top], y, 0.1, "ridge")),
        "screened inside": loss(y, held_out(X, y, 0.1, "ridge", keep=10)),
        "true": loss(new_y, intercept + new_X[:, top] @ slopes),
    }


def neighbours() -> dict[str, float]:
    """Each of 50 individuals gives three similar rows, one after another."""
    X, y = (np.repeat(values, 3, axis=0) for values in draw(50, SPARSE))
    new_X, new_y = draw(5000, SPARSE)
    X, new_X = (values + 0.5 * rng.normal(size=values.shape) for values in (X, new_X))
    intercept, slopes = fit(X, y, 0.05, "lasso")
    return {
        "mixed folds": loss(y, held_out(X, y, 0.05, "lasso")),
        "block folds": loss(y, held_out(X, y, 0.05, "lasso", np.arange(150) // 15)),
        "true": loss(new_y, intercept + new_X @ slopes),
    }


def report(title: str, studies: list[dict[str, float]]) -> None:
    for label, value in pd.DataFrame(studies).mean().items():
        print(f"{title}: {label}: log loss {value:.3f}")


report("sparse truth", [tuning(SPARSE) for _ in range(40)])
report("dense truth", [tuning(DENSE) for _ in range(40)])
report("500 predictors", [screening() for _ in range(60)])
report("similar neighbours", [neighbours() for _ in range(100)])
for title, slopes, copies in [
    ("dense truth", DENSE, 1),
    ("sparse truth", SPARSE, 1),
    ("no signal", 0 * DENSE, 1),
    ("similar neighbours", SPARSE, 3),
]:
    shares = np.mean([intervals_cover(slopes, copies) for _ in range(1000)], axis=0)
    print(f"{title}: usual and corrected intervals cover the accuracy in {shares[:2]}")
    print(f"{title}: and the gain in log loss in {shares[2:]}")
for label, split in [("the same rows", False), ("the other half", True)]:
    p = np.concatenate([noise_p_values(split) for _ in range(400)])
    print(f"selected noise with p < 0.05, tested on {label}: {np.mean(p < 0.05):.3f}")
