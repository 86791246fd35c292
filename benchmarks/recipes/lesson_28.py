"""Lesson 28's recipes: credible intervals from Metropolis draws, and the two checks.

Each study has 80 rows, a normal covariate x and 16 exposed rows. The true coefficients
are either drawn from the normal prior of SD 2.5, or fixed at -1.5, 0.8 and 1. The
difference is in the probability, exposed minus unexposed, at x = 0. For the predictive
checks and the larger model, another truth adds x squared.
All the studies are sampled together.
"""

import numpy as np
import statsmodels.api as sm
from numpy.typing import NDArray
from scipy.special import expit

Array = NDArray[np.float64]
rng = np.random.default_rng(28)
STUDIES = 1000
x = rng.normal(size=80)
X = np.c_[np.ones(80), x, np.arange(80) < 16]
FIXED = np.tile([-1.5, 0.8, 1], (STUDIES, 1))


def outcomes(eta: Array) -> Array:
    return 1.0 * (rng.random(eta.shape) < expit(eta))


def sample(y: Array, step: float, design: Array = X) -> Array:
    """Draws by study, coefficient, chain and step, after the warm-up."""

    def height(beta: Array) -> Array:
        eta = beta @ design.T
        fit = (y[:, None] * eta - np.log1p(np.exp(eta))).sum(axis=-1)
        return np.asarray(fit - (beta**2).sum(axis=-1) / (2 * 2.5**2))

    beta = rng.normal(0, 2, (len(y), 4, design.shape[1]))
    old, chain = height(beta), np.empty((6000, *beta.shape))
    for turn in range(6000):
        proposal = beta + rng.normal(0, step, beta.shape)
        new = height(proposal)
        move = np.log(rng.random(old.shape)) < new - old
        beta, old = np.where(move[..., None], proposal, beta), np.where(move, new, old)
        chain[turn] = beta
    return chain[1000:].transpose(1, 3, 2, 0)


def pieces(draws: Array, count: int) -> Array:
    return draws.reshape(len(draws), 3, count, -1)


def errors(draws: Array) -> Array:
    return np.asarray(pieces(draws, 40).mean(axis=-1).std(axis=-1, ddof=1) / 40**0.5)


def passing(draws: Array) -> float:
    total, within = draws.var(axis=(2, 3)), pieces(draws, 8).var(axis=-1, ddof=1)
    r_hat, ess = np.sqrt(total / within.mean(axis=-1)), total / errors(draws) ** 2
    return float(((r_hat < 1.01) & (ess > 400)).all(axis=1).mean())


def coverage(draws: Array, truth: Array) -> str:
    shares = []
    for g in (lambda b: b[:, 1], lambda b: expit(b[:, 0] + b[:, 2]) - expit(b[:, 0])):
        lower, upper = np.quantile(g(draws), [0.025, 0.975], axis=(1, 2))
        shares.append(np.mean((lower < g(truth)) & (g(truth) < upper)))
    return f"slope {shares[0]:.3f}, difference {shares[1]:.3f}"


def flagged(draws: Array, y: Array) -> str:
    """How often a tail share is below 0.025: aimed at the square, or in a quarter of x."""
    member, found = np.eye(4)[x.argsort().argsort() // 20], []
    for betas, real in zip(pieces(draws, 1)[:, :, 0, ::10], y, strict=True):
        eta = betas.T @ X.T
        simulated, p = outcomes(eta), expit(eta).mean(axis=0)
        rest = sm.WLS(x**2, X, weights=p * (1 - p)).fit().resid
        below = np.mean(simulated @ rest < real @ rest)
        gaps = (simulated - real) @ member
        tails = np.minimum((gaps <= 0).mean(axis=0), (gaps >= 0).mean(axis=0))
        found.append([not 0.025 < below < 0.975, tails.min() < 0.025])
    aimed, counts = np.mean(found, axis=0)
    return f"aimed at the square {aimed:.3f}, counts in quarters {counts:.3f}"


truth = rng.normal(0, 2.5, (STUDIES, 3))
print(
    "coverage, truth from the prior:",
    coverage(sample(outcomes(truth @ X.T), 0.5), truth),
)
y = outcomes(FIXED @ X.T)
draws = sample(y, 0.5)
print("coverage, fixed truth:", coverage(draws, FIXED))
print(f"runs that pass both checks, step 0.5: {passing(draws):.3f}")
print(f"runs that pass both checks, step 0.02: {passing(sample(y[:40], 0.02)):.3f}")
repeats = sample(np.tile(y[0], (60, 1)), 0.5)
ratio = errors(repeats).mean(axis=0) / repeats.mean(axis=(2, 3)).std(axis=0, ddof=1)
print("estimated / real Monte Carlo error:", ratio.round(2))
bent = outcomes(FIXED @ X.T + x**2)[:400]
print(f"predictive check flags the true model: {flagged(draws, y)}")
print(f"and a missing square: {flagged(sample(bent, 0.5), bent)}")
square = sample(bent, 0.3, np.c_[X, x**2])[:, 3]
found = np.mean(np.quantile(square, 0.025, axis=(1, 2)) > 0)
print(f"the larger model's interval finds that square: {found:.3f}")
stuck = sample(np.tile(y[0], (30, 1)), 0.005)
ratio = errors(stuck).mean(axis=0) / stuck.mean(axis=(2, 3)).std(axis=0, ddof=1)
print("estimated / real Monte Carlo error, step 0.005:", ratio.round(2))
