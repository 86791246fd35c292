"""Check lesson 4's recipes by simulation.

Recipes: test grouped data with Pearson's statistic, not the deviance; simulate its
p-value if over a fifth of the patterns expect less than one of an outcome; use neither
for ungrouped data.

Data: m patterns of n trials, with true log-odds that run evenly between two limits. A
true model should be rejected 5% of the time. For power, the log-odds get a square.
Each chi-squared figure is from 4,000 studies, and each simulated one from 1,000.
"""

import numpy as np
from many_fits import Fits, fit_many
from scipy import stats
from scipy.special import expit

rng = np.random.default_rng(4)
CENTRAL, WIDE = (-1.1, 1.1), (-6, 6)


def surveys(m: int, n: int, span: tuple, runs: int, bend: float = 0.0) -> tuple:
    x = np.linspace(*span, m)
    X = np.column_stack([np.ones(m), x])
    counts = rng.binomial(n, expit(x + bend * (x**2 - 0.4)), (runs, m))
    return X, fit_many(X, counts, n)


def simulated_p(X: np.ndarray, fits: Fits, n: int, statistic: str) -> np.ndarray:
    p_values = []
    for p, observed in zip(fits.p, getattr(fits, statistic), strict=True):
        refits = fit_many(X, rng.binomial(n, p, (100, len(X))), n)
        p_values.append(np.mean(getattr(refits, statistic) >= observed))
    return np.array(p_values)


designs = [(10, 20), (40, 20), (400, 20), (10, 5), (25, 10), (40, 3)]
for m, n, span in [(m, n, CENTRAL) for m, n in designs] + [(60, 5, WIDE)]:
    fits, critical = surveys(m, n, span, 4000)[1], stats.chi2.ppf(0.95, m - 2)
    print(f"{m} patterns of {n}, log-odds {span}:", end=" ")
    print(f"size of the deviance {np.mean(fits.deviance > critical):.1%},", end=" ")
    print(f"of Pearson's test {np.mean(fits.pearson > critical):.1%}")

for m, n, span in [(40, 3, CENTRAL), (60, 5, WIDE)]:
    X, fits = surveys(m, n, span, 1000)
    size = np.mean(simulated_p(X, fits, n, "pearson") < 0.05)
    print(f"{m} patterns of {n}, log-odds {span}: simulated Pearson, size {size:.1%}")

for name, bend in [("size", 0.0), ("power", 1.5)]:
    X, fits = surveys(120, 1, CENTRAL, 1000, bend)
    rate = np.mean(simulated_p(X, fits, 1, "deviance") < 0.05)
    print(f"120 single trials: simulated deviance, {name} {rate:.1%}")
