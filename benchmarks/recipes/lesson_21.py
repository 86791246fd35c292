"""Lesson 21's recipes for GEE, on simulated data.

The plain sandwich against the bias-reduced one with t: 4,000 trials of schools with
beta-distributed risks and no effect of treatment. Half of the schools are treated. They
have 5 to 40 pupils, or log-normal numbers with a median of 15.

The library, with `df=`: trials of schools of 5 to 40 pupils, drawn afresh
with a covariate z that is partly the school's own. The log-odds are -1 + 0.5 x + z for
the population, and a normal copula makes a school's pupils alike. `standardise` is
judged against the population's risk and difference.

Pepe and Anderson: 300 people, four visits each. The marginal slope is 1, but the
response also depends on the covariate's previous value. Independence should be unbiased.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sandwich import coverage, fit_all
from scipy import special, stats

from course_lib import odds_ratios, standardise

rng = np.random.default_rng(21)
RISKS = [stats.norm.expect(lambda z, x=x: special.expit(z - 1 + x / 2)) for x in (0, 1)]


def gee(formula: str, rows: pd.DataFrame, working: object = None) -> sm.GEE:
    family = sm.families.Binomial()
    return smf.gee(formula, "cluster", rows, family=family, cov_struct=working)


def pupils(count: int) -> pd.DataFrame:
    cluster = np.arange(count).repeat(rng.integers(5, 41, count))
    shared = rng.normal(size=(2, count))[:, cluster]
    z, latent = 0.5 * shared + np.sqrt(0.75) * rng.normal(size=shared.shape)
    y = stats.norm.cdf(latent) < special.expit(z - 1 + cluster % 2 / 2)
    return pd.DataFrame({"cluster": cluster, "x": cluster % 2, "z": z, "y": 1 * y})


def people() -> pd.DataFrame:
    x = rng.normal(size=(300, 5))
    z = rng.normal(size=(300, 1)) + x[:, :-1] + rng.normal(size=(300, 4))
    y = x[:, 1:] + special.logit(stats.norm.cdf(z / np.sqrt(3))) > 0
    cluster = np.arange(300).repeat(4)
    return pd.DataFrame({"cluster": cluster, "x": x[:, 1:].ravel(), "y": 1 * y.ravel()})


def trial(count: int, working: type) -> dict[str, bool]:
    rows = pupils(count)
    fit = gee("y ~ x + z", rows, working()).fit(cov_type="bias_reduced")
    if not fit.converged:  # the lesson then says to use independence
        fit = gee("y ~ x + z", rows).fit(cov_type="bias_reduced")
    risks = standardise(fit, "x", [0, 1], df=count - 2)
    found = {
        "odds ratio": (odds_ratios(fit, df=count - 2).loc["x"].iloc[-1], np.exp(0.5)),
        "risk": (risks.table.loc[1], RISKS[1]),
        "difference": (risks.difference.loc[1], RISKS[1] - RISKS[0]),
    }
    return {k: row["lower"] < truth < row["upper"] for k, (row, truth) in found.items()}


for count, skewed in [(14, False), (14, True), (50, True)]:
    shape, school = (4000, count), np.arange(count)
    n = (
        np.ceil(15 * rng.lognormal(size=shape))
        if skewed
        else rng.integers(5, 41, shape)
    )
    r = rng.binomial(n.astype(int), rng.beta(2.7, 6.3, shape))  # correlation 0.1
    fits = fit_all(np.column_stack([np.ones(count), school % 2]), r, n, school)
    plain = coverage(fits.beta[:, 1], fits.plain[:, 1, 1])
    reduced = coverage(fits.beta[:, 1], fits.reduced[:, 1, 1], count - 2)
    print(f"{count} schools, skewed {skewed}: plain {plain}, bias-reduced {reduced}")

for count, working, runs in [
    (12, sm.cov_struct.Independence, 1000),
    (14, sm.cov_struct.Exchangeable, 1000),
    (60, sm.cov_struct.Independence, 400),
]:
    shares = pd.DataFrame([trial(count, working) for _ in range(runs)]).mean()
    print(f"{count} schools, {working.__name__}: {shares.to_dict()}", flush=True)

slopes = []
for _ in range(30):
    rows, guesses = people(), [None, sm.cov_struct.Exchangeable()]
    slopes.append([gee("y ~ x", rows, guess).fit().params["x"] for guess in guesses])
independence, exchangeable = np.mean(slopes, axis=0)
print(f"True slope 1, mean estimate with independence: {independence:.2f}")
print(f"True slope 1, mean estimate with exchangeable: {exchangeable:.2f}")
