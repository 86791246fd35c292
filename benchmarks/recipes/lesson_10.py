"""Lesson 10: the coverage of 95% intervals from the bootstrap and the jackknife.

Recipes: resample rows when they are independent. With clusters, leave out one at a
time, and use t on the logit scale. Resampling does not repair a wrong mean.

Data: clusters of 10 single trials, or of 4 to 40, or of 2 to 150, with log-odds
-0.5 + x + u. The covariate x is 0 or 1 by turns, and u is normal with one value for each
cluster. The target is the probability at x = 0, averaged over u. Each figure comes from
2,000 studies of 1,000 draws. With one binary covariate the fitted probability is the
observed share, so the draws need no refit. We check that against `bootstrap_band`.

The wrong mean is a straight line, fitted to 400 rows whose log-odds are -1 + x + x**2
for x from -1 to 1. The target is the probability at x = 0, in 400 studies of 400 draws.
"""

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from sandwich import fit_all
from scipy import stats
from scipy.special import expit, logit

from course_lib import bootstrap_band

rng = np.random.default_rng(10)


def study(sizes: np.ndarray, sd: float) -> dict[str, np.ndarray]:
    cluster = np.repeat(np.arange(len(sizes)), sizes)
    row = np.arange(len(cluster))
    y = rng.binomial(1, expit(-0.5 + row % 2 + rng.normal(0, sd, len(sizes))[cluster]))
    return {"cluster": cluster, "row": row, "x": row % 2, "y": y}


def counts(data: dict, unit: str) -> list[np.ndarray]:
    """Each unit's successes and trials at x = 0."""
    return [np.bincount(data[unit], (1 - data["x"]) * y) for y in (data["y"], 1)]


def percentile(r: np.ndarray, n: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    picks = rng.integers(len(n), size=(1000, len(n)))
    return np.quantile(r[picks].sum(axis=1) / n[picks].sum(axis=1), [0.025, 0.975])


def jackknife(r: np.ndarray, n: np.ndarray) -> np.ndarray:
    """NaN, which counts as a miss, if a fit is separated."""
    with np.errstate(invalid="ignore"):
        se = np.sqrt((len(n) - 1) * logit((r.sum() - r) / (n.sum() - n)).var())
    margin = stats.t.ppf(0.975, len(n) - 1) * se
    return expit(logit(r.sum() / n.sum()) + np.array([-margin, margin]))


def covers(limits: list[np.ndarray], truth: float) -> str:
    lower, upper = np.transpose(limits)
    return f"{np.mean((lower <= truth) & (truth <= upper)):.1%}"


def wrong_mean() -> np.ndarray:
    x = np.linspace(-1, 1, 5)
    p = expit(-1 + x + x**2)
    cells = rng.multinomial(400, np.append(p, 1 - p) / 5)
    r, failures = np.split(rng.multinomial(400, cells / 400, 400), 2, axis=1)
    fits = fit_all(np.vander(x, 2, increasing=True), r, r + failures, np.arange(5))
    return np.quantile(expit(fits.beta[:, 0]), [0.025, 0.975])


data = study(np.full(40, 10), 1.5)
fit = smf.logit("y ~ x", pd.DataFrame(data)).fit(disp=False)
theirs = bootstrap_band(fit, {"x": [0]}, clusters="cluster", rng=1).table
ours = percentile(*counts(data, "cluster"), np.random.default_rng(1))
assert np.allclose(ours, theirs[["lower", "upper"]])

for name, sizes, sd, unit in [
    ("independent rows", np.full(20, 10), 0, "row"),
    ("20 clusters", np.full(20, 10), 1.5, "row"),
    *((f"{C} clusters", np.full(C, 10), 1.5, "cluster") for C in (8, 15, 40)),
    ("10 unequal clusters", np.arange(4, 41, 4), 1.5, "cluster"),
    ("50 skewed clusters", np.geomspace(2, 150).astype(int), 1.5, "cluster"),
]:
    truth = stats.norm.expect(lambda z, sd=sd: expit(-0.5 + sd * z))
    studies = [counts(study(sizes, sd), unit) for _ in range(2000)]
    resampled = covers([percentile(r, n, rng) for r, n in studies], truth)
    left_out = covers([jackknife(r, n) for r, n in studies], truth)
    print(f"{name}, by {unit}: percentile {resampled}, jackknife {left_out}")
print("wrong mean: percentile", covers([wrong_mean() for _ in range(400)], expit(-1)))
