"""The recipe for a survey: `survey`, then `odds_ratios` and `standardise`.

Each study has 15 strata, with two clusters of about 40 people in each. The clusters
differ in risk, and in a covariate. People with the outcome are more likely to be sampled,
above all if they are exposed. The truth is the same model, fitted to two million people.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit

from course_lib import odds_ratios, standardise, survey

rng = np.random.default_rng(30)
FORMULA = "y ~ exposed + x"


def population(clusters: int, size: int) -> pd.DataFrame:
    cluster = np.repeat(np.arange(clusters), size)
    stratum = cluster % 15
    x = rng.normal(size=len(cluster)) + 0.5 * rng.normal(size=clusters)[cluster]
    exposed = rng.binomial(1, expit(x / 2))
    eta = -1.8 + 0.5 * exposed + 0.8 * x + stratum / 15
    y = rng.binomial(1, expit(eta + 0.5 * rng.normal(size=clusters)[cluster]))
    columns = {
        "y": y,
        "exposed": exposed,
        "x": x,
        "cluster": cluster,
        "stratum": stratum,
    }
    return pd.DataFrame(columns)


def study(ratio: float, risk: float) -> dict[str, bool]:
    people = population(30, 150)
    chance = 0.2 + 0.1 * people["y"] + 0.2 * people["y"] * people["exposed"]
    sample = people.assign(weight=1 / chance)[rng.random(len(people)) < chance]
    design = {"weights": "weight", "strata": "stratum", "clusters": "cluster"}
    family = sm.families.Binomial()
    fits = {
        "survey": survey(FORMULA, sample, **design),
        "GEE with no weights": smf.gee(FORMULA, "cluster", sample, family=family).fit(),
    }
    covers = {}
    for name, fit in fits.items():
        found = odds_ratios(fit).loc["exposed"].iloc[0]
        covers[f"{name}, odds ratio covered"] = found["lower"] < ratio < found["upper"]
        found = standardise(fit, "exposed", [1]).table.iloc[0]
        covers[f"{name}, risk covered"] = found["lower"] < risk < found["upper"]
    return covers


everyone = population(30 * 7000, 10)
census = smf.logit(FORMULA, everyone).fit(disp=False)
truth = (
    np.exp(census.params["exposed"]),
    census.predict(everyone.assign(exposed=1)).mean(),
)
for label, value in pd.DataFrame([study(*truth) for _ in range(500)]).mean().items():
    print(f"{label}: {value:.3f}")
