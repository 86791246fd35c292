"""Lesson 17's recipes: block the back-door path, test the strata, and combine them.

The DAG has a continuous confounder z and a collider w, and x has a true log odds
ratio of 0.5. The stratified studies have a common odds ratio of 2, in strata whose
exposure and risk both vary. Each of their figures is from 1,000 studies. For power, the
strata's log odds ratios have a standard deviation of 1.5.
"""

from typing import Any

import numpy as np
import statsmodels.api as sm
from many_fits import fit_many
from scipy import stats
from scipy.special import expit

rng = np.random.default_rng(17)
DRAWS = 500


def fit_logit(y: np.ndarray, *columns: np.ndarray) -> Any:
    return sm.GLM(y, np.column_stack(columns), sm.families.Binomial()).fit()


covered = {"nothing": 0, "the confounder": 0, "the confounder and the collider": 0}
for _ in range(DRAWS):
    z = rng.normal(size=600)
    x = rng.binomial(1, expit(z))
    y = rng.binomial(1, expit(-1 + 0.5 * x + z))
    w = x + y + rng.normal(size=600)
    for name, others in zip(covered, [[], [z], [z, w]], strict=True):
        lower, upper = fit_logit(y, x, np.ones(600), *others).conf_int()[0]
        covered[name] += lower < 0.5 < upper
for name, count in covered.items():
    print(f"adjusting for {name}: coverage {count / DRAWS:.3f}")


def breslow_day_p(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> float:
    """The lesson's test, with exact means and variances."""
    used = np.min([a + b, c + d, a + c, b + d], axis=0) > 0
    a, b, c, d = np.array([a, b, c, d])[:, used]
    size = a + b + c + d
    ratio = (a * d / size).sum() / (b * c / size).sum()
    mean, variance = stats.nchypergeom_fisher.stats(size, a + b, a + c, ratio)
    return stats.chi2.sf(((a - mean) ** 2 / variance).sum(), len(a) - 1)


COMMON, RARE = ((-1.5, 0.5), (0.3, 0.7)), ((-4, -2), (0.05, 0.2))
for strata, size, (risks, shares), spread in [
    (8, 150, COMMON, 0),
    (20, 20, COMMON, 0),
    (60, 8, COMMON, 0),
    (20, 40, RARE, 0),
    (60, 8, COMMON, 1.5),
]:
    exposed = np.round(size * np.linspace(*shares, strata)).astype(int)
    n, risk = np.column_stack([exposed, size - exposed]), np.linspace(*risks, strata)
    effects = rng.normal(np.log(2), spread, (1000, strata, 1)) * [1, 0]
    r = rng.binomial(n, expit(risk[:, None] + effects))
    studies = np.stack([r, n - r], axis=3)
    label = f"{strata} strata of {size}, log-odds {risks}:"
    rate = np.mean([breslow_day_p(*t.reshape(-1, 4).T) < 0.05 for t in studies])
    print(label, f"Breslow-Day test, {'power' if spread else 'size'} {rate:.3f}")
    if spread:
        continue
    X = np.column_stack([np.tile([1, 0], strata), np.repeat(np.eye(strata), 2, axis=0)])
    fits = fit_many(X, r.reshape(len(r), -1), n.ravel())
    rate = np.mean(stats.chi2.sf(fits.deviance, strata - 1) < 0.05)
    print(label, f"deviance test, size {rate:.3f}")
    print(
        label, f"the model's median odds ratio {np.exp(np.median(fits.beta[:, 0])):.2f}"
    )
    pooled = [sm.stats.StratifiedTable(list(tables)) for tables in studies]
    lower, upper = np.transpose([x.oddsratio_pooled_confint() for x in pooled])
    inside = np.mean((lower < 2) & (upper > 2))
    print(label, f"Mantel-Haenszel interval, coverage {inside:.3f}")

errors = []
for rho in [0, 0.95]:
    x, z = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 20_000).T
    y = rng.binomial(1, expit(-2 + 0.3 * x - 0.6 * z))
    errors.append(fit_logit(y, x, z, np.ones_like(x)).bse[0])
root = (1 - rho**2) ** -0.5
print(f"standard error over root of VIF: {errors[1] / errors[0] / root:.2f}")
