"""Lesson 20's recipes: intervals and tests for counts that vary too much.

The recipe is a Poisson GEE with each row as a cluster, the bias-reduced sandwich, and t
or F. Quasi-Poisson and the negative binomial each assume a rule for the variance.

Each study has a binary x with a rate ratio of 1.5, a normal z, and a factor g with no
effect, which is tested. Each mean is multiplied by a gamma factor of variance 0.5, and
the exposures are from 1 to 5. In one variant they are log-normal. In another, a quarter
of the rows have x = 1 and a variance of 1, and the rest have 0.2. There are 1,000 studies
of each. The standardised rate at x = 0 is judged against the population's.
"""

import warnings
from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sandwich import fit_all
from scipy import stats

from course_lib import standardise

rng = np.random.default_rng(20)
TRUE_RATE = np.exp(0.5 + 0.3**2 / 2)


def simulate(N: int, variant: str) -> pd.DataFrame:
    row, z = np.arange(N), rng.normal(size=N)
    x = rng.permutation(row % (4 if variant == "variance differs" else 2) == 0) * 1
    skewed = variant == "skewed exposures"
    t = 2 * rng.lognormal(size=N) if skewed else rng.uniform(1, 5, N)
    alpha = 0.2 + 0.8 * x if variant == "variance differs" else np.full(N, 0.5)
    y = rng.poisson(t * 1.5**x * np.exp(0.5 + 0.3 * z) * rng.gamma(1 / alpha, alpha))
    return pd.DataFrame({"y": y, "x": x, "z": z, "g": row % 4, "t": t, "row": row})


def fit_negbin(X: np.ndarray, study: pd.DataFrame) -> Any:
    model = sm.NegativeBinomial(study["y"].values, X, exposure=study["t"].values)
    with warnings.catch_warnings(action="ignore"):  # we count the failures
        start = model.fit(maxiter=500, disp=False).params
        return model.fit(start, method="newton", disp=False)


def judge(study: pd.DataFrame, with_library: bool) -> dict[str, bool]:
    y, t, row = study[["y", "t", "row"]].to_numpy().T
    X = np.column_stack([np.ones(len(y)), study[["x", "z"]], np.eye(4)[study["g"], 1:]])
    df = len(y) - 6
    fits = fit_all(X, y[None], t, row, log=True)
    b, usual, reduced = fits.beta[0], fits.usual[0], fits.reduced[0]
    needed = ((b[1] - np.log(1.5)) / stats.t.ppf(0.975, df)) ** 2
    wald = b[3:] @ np.linalg.solve(reduced[3:, 3:], b[3:])
    small, large = fit_negbin(X[:, :3], study), fit_negbin(X, study)
    lower, upper = np.exp(large.conf_int()[1])
    found = {
        "Poisson covers": needed < usual[1, 1],
        "quasi-Poisson covers": needed < usual[1, 1] * fits.dispersion[0],
        "negative binomial covers": lower < 1.5 < upper,
        "its test rejects": stats.chi2.sf(2 * (large.llf - small.llf), 3) < 0.05,
        "its fit fails": not np.isfinite(small.llf + large.llf),
        "the sandwich covers": needed < reduced[1, 1],
        "its F test rejects": stats.f.sf(wald * (df - 2) / (3 * df), 3, df - 2) < 0.05,
    }
    if with_library:
        family = sm.families.Poisson()
        model = smf.gee("y ~ x + z + C(g)", "row", study, family=family, exposure=t)
        gee = model.fit(cov_type="bias_reduced")
        assert np.allclose(gee.bse["x"] ** 2, reduced[1, 1], rtol=1e-3)
        rate = standardise(gee, "x", [0, 1], df=df).table.loc[0]
        found["its standardised rate covers"] = (
            rate["lower"] < TRUE_RATE < rate["upper"]
        )
    return found


for N, variant in [
    (60, "negative binomial"),
    (60, "skewed exposures"),
    (60, "variance differs"),
    (300, "variance differs"),
]:
    results = defaultdict(list)
    with_library = (N, variant) == (60, "skewed exposures")
    for _ in range(1000):
        for label, value in judge(simulate(N, variant), with_library).items():
            results[label].append(value)
    for label, values in results.items():
        print(f"N = {N}, {variant}: {label} {np.mean(values):.1%}", flush=True)
