"""Lesson 13's recipes: tests and intervals under separation, and Firth's probabilities.

The first studies have 120 rows, of which 15 are exposed, and a normal covariate x. The
log-odds are -2 + 0.7 x + b * exposed. With b = -1.5 the exposed often have no event, so
the data are separated. With b = 0 we measure the size of each test, and bias. The last
studies have 1,000 rows, about 12 events and 8 slopes, and we want the population's risk.
"""

import warnings

import numpy as np
import pandas as pd
import statsmodels.api as sm
from many_fits import fit_many
from scipy.special import expit

from course_lib import delta_band, firth, is_separated, profile_ci, standardise

warnings.simplefilter("ignore")  # separated fits warn
rng = np.random.default_rng(13)
EXPOSED = 1 * (np.arange(120) < 15)


def separated_study(b: float = -1.5) -> dict[str, float]:
    rows = pd.DataFrame({"exposed": EXPOSED, "x": rng.normal(size=120)})
    rows["y"] = rng.binomial(1, expit(-2 + 0.7 * rows.x + b * rows.exposed))
    X = sm.add_constant(rows[["exposed", "x"]])
    fit = sm.GLM(rows.y, X, sm.families.Binomial()).fit()
    penalised = firth("y ~ exposed + x", rows)
    ordinary, limits = (profile_ci(f).loc["exposed"] for f in (fit, penalised))
    band = delta_band(penalised, {"exposed": [1], "x": [0]}).iloc[0]
    return {
        "share separated": is_separated(fit),
        "ordinary profile covers": ordinary.lower < b < ordinary.upper,
        "Firth profile covers": limits.lower < b < limits.upper,
        "Firth delta_band covers": band.lower < expit(b - 2) < band.upper,
    }


def rare_eta(x: np.ndarray, exposed: np.ndarray | int) -> np.ndarray:
    return -4.9 + 0.5 * exposed + 0.4 * x[:, 0] + 0.4 * x[:, 1]


def rare_study(truth: float) -> dict[str, float]:
    x, exposed = rng.normal(size=(1000, 7)), rng.binomial(1, 0.5, 1000)
    rows = pd.DataFrame(x).add_prefix("x").assign(exposed=exposed)
    y = rng.binomial(1, expit(rare_eta(x, exposed)))
    fit = firth("y ~ " + " + ".join(rows), rows.assign(y=y))
    risk = standardise(fit, "exposed", [1]).table.iloc[0]
    plain = expit(sm.add_constant(rows).assign(exposed=1) @ fit.params.to_numpy())
    return {
        "rare event, risk / truth": risk["estimate"] / truth,
        "rare event, risk / truth with Firth's own intercept": plain.mean() / truth,
        "rare event, standardise covers": risk["lower"] < truth < risk["upper"],
    }


truth = expit(rare_eta(rng.normal(size=(10**6, 2)), 1)).mean()
for studies in (
    [separated_study() for _ in range(250)],
    [rare_study(truth) for _ in range(600)],
):
    for label, value in pd.DataFrame(studies).mean().items():
        print(f"{label}: {value:.3f}")

x = rng.normal(size=(4000, 120))
X = np.stack(np.broadcast_arrays(1.0, EXPOSED, x), axis=-1)
y = rng.binomial(1, expit(-2 + 0.7 * x))
for name, penalised in [("maximum likelihood", False), ("Firth", True)]:
    full = fit_many(X, y, firth=penalised)
    drops = fit_many(X, y, hold=(1, 0), firth=penalised).deviance - full.deviance
    print(f"{name}, size of the 5% likelihood-ratio test: {np.mean(drops > 3.841):.3f}")
    print(f"{name}, bias of x's slope: {full.beta[:, 2].mean() - 0.7:.3f}")
