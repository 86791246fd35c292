"""Lesson 8's recipes: an interval between two classes, and a test of one covariate.

There are four classes, or eleven, with one skewed covariate and one that is noise. The
rows are independent, or come from speakers who have their own intercepts. A speaker has
one value of the noise, or else their rows vary around it and follow the other covariate.
For speakers, the lesson's test gives random signs to their scores. Each figure is from
1,000 studies of independent rows, or 3,000 of speakers.
"""

import numpy as np
import statsmodels.api as sm
from scipy import special, stats

rng = np.random.default_rng(8)
BETA = np.array([[0, -0.5, 0.3, -1], [0, 0.6, -0.4, 0.9]])
CONTRAST = np.array([0, -1, 0, 0, 0, 0, 0, 1, 0])  # the slope of class 3 against 1


def fit(X: np.ndarray, Y: np.ndarray) -> tuple:
    """The coefficients (a row for each class), covariance and log-likelihood."""
    q, k = Y.shape[1] - 1, X.shape[1]
    beta = np.zeros((q, k))
    same_class = np.kron(np.eye(q), np.ones((k, k)))
    for _ in range(50):
        P = special.softmax(np.column_stack([np.zeros(len(X)), X @ beta.T]), axis=1)
        A = (P[:, 1:, None] * X[:, None]).reshape(len(X), -1)
        V = np.linalg.inv(np.tile(A.T @ X, q) * same_class - A.T @ A)
        step = V @ ((Y - P)[:, 1:].T @ X).ravel()
        beta = beta + step.reshape(q, k)
        if np.abs(step).max() < 1e-5:
            return beta, V, np.log(P[Y == 1]).sum()
    raise RuntimeError("The estimates were still moving after 50 steps.")


def simulate(speaker: np.ndarray, sd: float, within: float, beta: np.ndarray) -> tuple:
    N, C = len(speaker), speaker.max() + 1
    noise = rng.normal(size=C)[speaker] + within * rng.normal(size=N)
    x = rng.exponential(size=N)
    X = np.column_stack([np.ones(N), x, noise + within * x])
    eta = X[:, : len(beta)] @ beta + rng.normal(0, sd, (C, beta.shape[1]))[speaker]
    return X, rng.multinomial(1, special.softmax(eta, axis=1))


def ratio_test_rejects(X: np.ndarray, Y: np.ndarray) -> bool:
    drop = 2 * (fit(X, Y)[2] - fit(X[:, :2], Y)[2])
    return stats.chi2.sf(drop, Y.shape[1] - 1) < 0.05


def independent_study() -> list[bool]:
    X, Y = simulate(np.arange(300), 0, 0, BETA)
    beta, V, _ = fit(X, Y)
    error = abs(CONTRAST @ beta.ravel() - (BETA[1, 3] - BETA[1, 1]))
    variances = np.array([CONTRAST @ V @ CONTRAST, CONTRAST**2 @ np.diag(V)])
    return [ratio_test_rejects(X, Y), *(error < 1.96 * np.sqrt(variances))]


def clustered_study(sizes: list[int], within: float, truth: np.ndarray) -> list[bool]:
    speaker = np.repeat(np.arange(len(sizes)), sizes)
    X, Y = simulate(speaker, 0.5, within, truth)
    small = X[:, :2]
    eta = np.column_stack([np.zeros(len(X)), small @ fit(small, Y)[0].T])
    extra = X[:, 2] - small @ np.linalg.lstsq(small, X[:, 2])[0]
    by_row = (Y - special.softmax(eta, axis=1)) * extra[:, None]
    scores = np.eye(len(sizes))[speaker].T @ by_row
    signs = rng.choice([-1, 1], (2000, len(sizes)))
    signs[0] = 1
    lengths = np.linalg.norm(signs @ scores, axis=1)
    return [ratio_test_rejects(X, Y), np.mean(lengths >= lengths[0]) < 0.05]


X, Y = simulate(np.arange(300), 0, 0, BETA)
theirs = sm.MNLogit(Y.argmax(axis=1), X).fit(disp=False)
assert np.allclose(fit(X, Y)[1], theirs.cov_params(), atol=1e-5)

size, covers, without = np.mean([independent_study() for _ in range(1000)], axis=0)
print(f"independent rows: the likelihood-ratio test rejects {size:.1%}")
print(f"  the interval covers {covers:.1%}, or {without:.1%} without the covariance")

for name, sizes, within, truth in [
    ("8 speakers of 40", [40] * 8, 0, BETA),
    ("15 speakers of 20", [20] * 15, 0, BETA),
    ("15 speakers of 10 to 80", list(range(10, 81, 5)), 0, BETA),
    ("15 speakers of 20, noise varies within", [20] * 15, 1, BETA),
    ("8 speakers of 66, eleven classes", [66] * 8, 1, np.zeros((2, 11))),
    ("15 speakers of 20, a real effect", [20] * 15, 1, np.vstack([BETA, BETA[1] / 2])),
]:
    studies = [clustered_study(sizes, within, truth) for _ in range(3000)]
    ratio, signs = np.mean(studies, axis=0)
    print(f"{name}: the likelihood ratio rejects {ratio:.1%}, the signs {signs:.1%}")
