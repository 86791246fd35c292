"""Lesson 12: intervals and tests for counts that vary too much, and residuals' sizes.

Recipes: use the bias-reduced sandwich with t, and its Wald test with F. The
quasi-binomial model is the trap. Expect about 5% of standardised and quantile residuals
beyond 2, and fewer of the binned ones.

Data: 4,000 studies of each design, with a probability of 0.3 whatever x. The clusters'
own probabilities are beta, so that two trials in a cluster have a correlation of 0.1.
The test is of a useless term with three coefficients. For the residuals, the counts are
binomial: 20 trials in each of 40 groups, or 200 single trials.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sandwich import Fits, coverage, fit_all
from scipy import special, stats
from statsmodels.genmod.generalized_linear_model import GLMResults

from course_lib import ungroup

rng = np.random.default_rng(12)


def fit_to(r: np.ndarray, n: np.ndarray | int) -> GLMResults:
    X = sm.add_constant(np.linspace(-1, 1, len(r)))
    return sm.GLM(np.column_stack([r, n - r]), X, sm.families.Binomial()).fit()


def simulate(x: np.ndarray, n: np.ndarray | None, cluster: np.ndarray) -> Fits:
    """With no `n`, each study draws its own sizes. Separated studies are left out."""
    shape = (4000, len(x))
    n = rng.integers(5, 101, shape) if n is None else np.broadcast_to(n, shape)
    r = rng.binomial(n, rng.beta(2.7, 6.3, (4000, cluster.max() + 1))[:, cluster])
    X = np.column_stack([np.ones(len(x)), x])
    kept = (r[:, x > 0] > 0).any(axis=1)
    return fit_all(X, r[kept], n[kept], cluster)


rows, line, equal = np.arange(40), np.linspace(-1, 1, 40), np.full(40, 20)
spread = rng.integers(5, 101, 40)

table = pd.DataFrame({"x": line, "herd": rows // 4, "n": spread})
table["r"] = rng.binomial(spread, 0.3)
gee = smf.gee("y ~ x", "herd", ungroup(table), family=sm.families.Binomial())
ours = fit_all(sm.add_constant(line), table["r"].to_numpy()[None], spread, rows // 4)
assert np.allclose(ours.reduced[0], gee.fit(cov_type="bias_reduced").cov_params())

# The covariate, the trials and the cluster of each row, and the degrees of freedom.
designs = {
    "40 groups of 20": (line, equal, rows, 38),
    "40 groups of 5 to 100": (line, None, rows, 38),
    "32 of 5, and 8 of 100 at the ends": (
        line,
        np.repeat([100, 5, 100], [4, 32, 4]),
        rows,
        38,
    ),
    "10 clusters of four rows": (line, equal, rows // 4, 9),
    "12 groups of 5 to 100, half treated": (rows[:12] % 2, None, rows[:12], 10),
    "6 of 40 treated": (rows < 6, equal, rows, 38),
    "2 of 40 treated (too few)": (rows < 2, equal, rows, 38),
    "one of 20 has 57% of the trials (too large)": (
        rows[:20] % 2,
        np.append(500, equal[:19]),
        rows[:20],
        18,
    ),
}
for name, (x, n, cluster, df) in designs.items():
    fits = simulate(x, n, cluster)
    slope, level = fits.beta[:, 1], fits.beta[:, 0] - special.logit(0.3)
    quasi = coverage(slope, fits.usual[:, 1, 1] * fits.dispersion, len(x) - 2)
    print(f"{name}: quasi-binomial covers the slope {quasi}")
    print("  bias-reduced: slope", coverage(slope, fits.reduced[:, 1, 1], df), end=", ")
    print("intercept", coverage(level, fits.reduced[:, 0, 0], df))

levels, ages = np.eye(4)[np.arange(60) % 4, 1:], rng.normal(size=15)
for name, columns, cluster, df in [
    ("a factor within 15 clusters", levels, np.arange(60) // 4, 14),
    ("a factor within 8 clusters", levels[:32], np.arange(32) // 4, 7),
    ("a factor between 24 clusters", levels[:24], np.arange(24), 20),
    ("a cubic between 15 clusters", np.vander(ages, 4)[:, :3], np.arange(15), 11),
]:
    n = rng.integers(10, 41, len(cluster))
    # Each row also has a risk of its own, as in an outbreak.
    risk = rng.beta(2.7, 6.3, (2, 4000, len(cluster)))
    shared = risk[0][:, cluster] if "within" in name else risk[1]
    X = sm.add_constant(columns)
    fits = fit_all(X, rng.binomial(n, (shared + risk[1]) / 2), n, cluster)
    b = fits.beta[:, 1:, None]
    wald = (b.mT @ np.linalg.solve(fits.reduced[:, 1:, 1:], b)).ravel()
    size = np.mean(stats.f.sf(wald * (df - 2) / (3 * df), 3, df - 2) < 0.05)
    uncorrected = np.mean(stats.chi2.sf(wald, 3) < 0.05)
    print(f"{name}: F rejects {size:.1%}, chi-squared {uncorrected:.1%}")

residuals = {"standardised": [], "binned": [], "quantile": []}
for _ in range(500):
    fit = fit_to(rng.binomial(equal, 0.3), equal)
    residuals["standardised"].append(fit.get_influence().resid_studentized)
    y = rng.binomial(1, 0.3, 200)
    p = fit_to(y, 1).mu
    miss, variance = np.reshape([y - p, p * (1 - p)], (2, 8, 25)).sum(axis=2)
    residuals["binned"].append(miss / np.sqrt(variance))
    u = rng.uniform(stats.binom.cdf(y - 1, 1, p), stats.binom.cdf(y, 1, p))
    residuals["quantile"].append(stats.norm.ppf(u))
for name, values in residuals.items():
    print(f"{name} residuals beyond 2: {np.mean(np.abs(values) > 2):.3f}")
