"""Lesson 18's recipes: standardised risks, and average slopes under a wrong shape.

Each of 400 studies has 400 people, about 15% events, a normal confounder z and a
skewed covariate x. The log-odds are linear in log(x). One response in five is missing,
more often at high z. The truth is for the population of people who respond. We compare
x = 2 with x = 0.5, and fit the right shape, a spline and a straight line. Then z is made
strong, with an AUC of about 0.9, to show what the sampling of the rows adds.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit

from course_lib import spline, standardise  # noqa: F401 (a formula uses spline)

rng = np.random.default_rng(18)
N, VALUES = 400, [0.5, 2]
SHAPES = {"right shape": "np.log(x)", "spline": "spline(x)", "straight line": "x"}


def chance(x: Any, z: Any) -> Any:
    return expit(-2.2 + 0.8 * np.log(x) + 0.9 * z)


def covers(row: pd.Series, truth: float) -> bool:
    return row["lower"] < truth < row["upper"]


def people(size: int) -> pd.DataFrame:
    z = rng.normal(size=size)
    x = np.exp(0.3 * z + rng.normal(0, 0.7, size))
    study = pd.DataFrame({"x": x, "z": z, "y": 1.0 * (rng.random(size) < chance(x, z))})
    study.loc[rng.random(size) < expit(z - 1.6), "y"] = np.nan
    return study


everyone = people(2_000_000).dropna()
low, high = (chance(value, everyone["z"]).mean() for value in VALUES)
p = chance(everyone["x"], everyone["z"])
true_slope = (0.8 / everyone["x"] * p * (1 - p)).mean()
results = defaultdict(list)
for _ in range(400):
    study = people(N)
    kept = study.dropna()
    for name, term in SHAPES.items():
        fit = smf.glm(f"y ~ {term} + z", study, family=sm.families.Binomial()).fit()
        risks = standardise(fit, "x", VALUES)
        gain = risks.difference.iloc[0]
        moved = fit.predict(kept.assign(x=kept["x"] + 1e-6))
        figures = {
            "coverage of a risk": covers(risks.table.iloc[0], low),
            "coverage of the difference": covers(gain, high - low),
            "coverage of the ratio": covers(risks.ratio.iloc[0], high / low),
            "difference / truth": gain["estimate"] / (high - low),
            "average slope / truth": (moved.mean() - fit.mu.mean()) / 1e-6 / true_slope,
        }
        for label, value in figures.items():
            results[f"{name}, {label}"].append(value)

z = rng.normal(size=2_000_000)
truths = {
    "everyone": expit(2.5 * z).mean(),
    "a subgroup": expit(2.5 * z[z > -1]).mean(),
}
for _ in range(1000):
    study = pd.DataFrame({"arm": [0, 1] * (N // 2), "z": rng.normal(size=N)})
    study["y"] = rng.binomial(1, expit(2.5 * study["z"] + 0.5 * study["arm"]))
    fit = smf.logit("y ~ arm + z", study).fit(disp=False)
    for label, whom, options in [
        ("by default", "everyone", {}),
        ("with the rows as data", "everyone", {"data": study}),
        ("chosen by weights", "a subgroup", {"weights": study["z"] > -1}),
    ]:
        risk = standardise(fit, "arm", [0], **options).table.iloc[0]
        results[f"strong z, {whom}, {label}"].append(covers(risk, truths[whom]))

for label, values in results.items():
    print(f"{label}: {np.mean(values):.3f}")
