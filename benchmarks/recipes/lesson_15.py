"""Lesson 15's recipes: the Wald interval, the test of proportional odds, the AIC, and
the population's probability of the top class, if everyone were treated.

Each study has 300 people in four ordered classes, a treatment with log odds ratio 0.7,
and a normal covariate. In the second design the treatment also doubles the spread of
the latent variable, so the odds are not proportional.
"""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import optimize, stats
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

from course_lib import standardise

rng = np.random.default_rng(15)
N = 300
EVERYONE = stats.norm.ppf(np.linspace(0, 1, 10_001)[1:-1])


def separate_deviance(theta: np.ndarray, X: np.ndarray, y: np.ndarray) -> float:
    below = expit(theta[:3] - X @ theta[3:].reshape(2, 3))
    p = np.diff(below, axis=1, prepend=0, append=1)[np.arange(N), y]
    return -2 * np.log(np.maximum(p, 1e-12)).mean()


def results(spread: float) -> dict[str, float]:
    X = np.column_stack([np.arange(N) % 2, rng.normal(size=N)])
    score = X @ [0.7, -0.5] + spread ** X[:, 0] * rng.logistic(size=N)
    y = np.digitize(score, [-1.2, 0.2, 1.6])
    rows = pd.DataFrame({"y": y, "treated": X[:, 0], "x": X[:, 1]})
    model = OrderedModel.from_formula("y ~ treated + x", rows, distr="logit")
    fit = model.fit(method="newton", disp=False)
    cuts = model.transform_threshold_params(fit.params.to_numpy())[1:-1]
    start = np.append(cuts, np.repeat(fit.params.iloc[:2], 3))
    drop = -2 * fit.llf - N * optimize.minimize(separate_deviance, start, (X, y)).fun
    multinomial = smf.mnlogit("y ~ treated + x", rows).fit(disp=False)
    error = fit.params["treated"] - 0.7
    truth = expit((0.7 - 0.5 * EVERYONE - 1.6) / spread).mean()

    def covers(one: Any) -> bool:
        risk = standardise(one, "treated", [1], outcome=3).table.iloc[0]
        return risk["lower"] < truth < risk["upper"]

    return {
        "bias of the log odds ratio": error,
        "95% Wald interval covers": abs(error) < 1.96 * fit.bse["treated"],
        "top class covered, proportional odds": covers(fit),
        "top class covered, multinomial": covers(multinomial),
        "5% test of proportional odds rejects": stats.chi2.sf(drop, 4) < 0.05,
        "AIC prefers proportional odds": fit.aic < multinomial.aic,
    }


for design, spread, studies in [("proportional", 1, 400), ("unequal spread", 2, 400)]:
    means = pd.DataFrame([results(spread) for _ in range(studies)]).mean()
    for label, value in means.items():
        print(f"{design}, {label}: {value:.3f}")
