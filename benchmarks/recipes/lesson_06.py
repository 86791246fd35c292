"""Lesson 6's recipes: the likelihood-ratio test, profile intervals, and the AIC.

With few cases, the lesson recommends the profile of a Firth fit, and a simulated
p-value for several coefficients at once (1,000 studies).

The data are ungrouped, with log-odds of -1.5 + x. The covariate x is normal, and the
others are noise. A last design has two groups of 40, with risks of 25% and 3% to 7%.
Each figure is from 5,000 simulated studies.
"""

import numpy as np
from many_fits import fit_many
from scipy import special, stats

rng = np.random.default_rng(6)
CUTOFF, RUNS = stats.chi2.ppf(0.95, 1), 5000


def statistics(X: np.ndarray, r: np.ndarray, n: int, j: int, b: float) -> dict:
    """Three tests that coefficient j is b. An interval covers b if its test passes."""
    plain, penalised = fit_many(X, r, n), fit_many(X, r, n, firth=True)
    held = fit_many(X, r, n, hold=(j, b))
    held_penalised = fit_many(X, r, n, hold=(j, b), firth=True)
    return {
        "Wald": (plain.beta[:, j] - b) ** 2 / plain.V[:, j, j],
        "profile": held.deviance - plain.deviance,
        "Firth's profile": held_penalised.deviance - penalised.deviance,
    }


def report(label: str, tests: dict, *, rejects: bool) -> None:
    shares = {name: np.mean((x > CUTOFF) == rejects) for name, x in tests.items()}
    print(f"  {label}:", ", ".join(f"{name} {x:.1%}" for name, x in shares.items()))


for rows, covariates in [(60, 2), (60, 5), (230, 5), (400, 2)]:
    X = rng.normal(size=(RUNS, rows, covariates + 1))
    X[..., 0] = 1
    y = rng.binomial(1, special.expit(-1.5 + X[..., 1]))
    print(f"{rows} rows, {covariates} covariates, {y.sum(axis=1).mean():.0f} events")
    report("coverage", statistics(X, y, 1, 1, 1.0), rejects=False)
    noise = statistics(X, y, 1, 2, 0.0)
    report("size", noise, rejects=True)
    print(f"  the AIC keeps the noise in {np.mean(noise['profile'] > 2):.1%}")


def drops(X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The drop in deviance for all the noise, and the smaller model's probabilities."""
    small = fit_many(X[..., :2], y)
    return small.deviance - fit_many(X, y).deviance, small.p


X = rng.normal(size=(1000, 60, 6))
X[..., 0] = 1
observed, fitted = drops(X, rng.binomial(1, special.expit(-1.5 + X[..., 1])))
simulated = [
    np.mean(drops(design, rng.binomial(1, p, (100, 60)))[0] >= drop)
    for design, p, drop in zip(X, fitted, observed, strict=True)
]
print("60 rows, four noise covariates tested at once")
print(f"  size by chi-squared {np.mean(stats.chi2.sf(observed, 4) < 0.05):.1%}")
print(f"  size by simulation {np.mean(np.array(simulated) < 0.05):.1%}")

X = np.array([[1.0, 0], [1, 1]])
for risks in [(0.25, 0.03), (0.25, 0.05), (0.25, 0.07)]:
    r, slope = rng.binomial(40, risks, (RUNS, 2)), np.diff(special.logit(risks))[0]
    print(f"two groups of 40, risks {risks}")
    report("coverage", statistics(X, r, 40, 1, slope), rejects=False)
    report("power", statistics(X, r, 40, 1, 0.0), rejects=True)
