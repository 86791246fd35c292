"""Lesson 24's recipes: a planned spline, a standardised gap, and optimism.

Each study has 600 rows, and the model 8 coefficients. A skewed covariate has a
U-shaped effect and a wider spread in the exposed group, and four others are noise. The
gap is that of the population's exposed. 20,000 new rows give a fit's true AUC.
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit
from scipy.stats import rankdata

from course_lib import spline, standardise  # noqa: F401

rng = np.random.default_rng(24)


def draw(N: int) -> tuple[pd.DataFrame, float]:
    group = rng.binomial(1, 0.3, N)
    x = np.exp(rng.normal(0, 0.3 + 0.2 * group))
    eta = -2.95 + 2.5 * np.hypot(x - 1, 0.3)
    data = pd.DataFrame(rng.normal(size=(N, 4)), columns=[*"abcd"])
    data = data.assign(group=group, x=x, y=rng.binomial(1, expit(eta + 0.5 * group)))
    return data, np.mean((expit(eta + 0.5) - expit(eta))[group == 1])


def auc(y: np.ndarray, eta: np.ndarray) -> float:
    return (rankdata(eta)[y == 1].mean() - (y.sum() + 1) / 2) / np.sum(y == 0)


def study(check_optimism: bool) -> dict[str, float]:
    data, _ = draw(600)
    found = {}
    for term in ["x", "spline(x)"]:
        fit = smf.logit(f"y ~ group + {term} + a + b + c + d", data).fit(disp=False)
        gap = standardise(fit, "group", [0, 1], weights=data["group"] == 1).difference
        estimate, _, lower, upper = gap.loc[1]
        found[f"bias of the gap, with {term}"] = estimate - truth
        found[f"coverage, with {term}"] = lower < truth < upper
    if check_optimism:
        X, y, optimism = fit.model.exog, fit.model.endog, []
        for rows in rng.integers(len(y), size=(30, len(y))):
            eta = X @ sm.Logit(y[rows], X[rows]).fit(disp=False).params
            optimism.append(auc(y[rows], eta[rows]) - auc(y, eta))
        found["apparent AUC"] = auc(y, fit.fittedvalues)
        found["corrected AUC"] = found["apparent AUC"] - np.mean(optimism)
        found["true AUC"] = auc(new["y"], fit.predict(new))
    return found


new, _ = draw(20_000)
_, truth = draw(2_000_000)
for label, value in pd.DataFrame([study(i < 100) for i in range(500)]).mean().items():
    print(f"{label}: {value:.3f}")
