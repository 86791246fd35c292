"""Lesson 23's recipe: `impute` five tables, calculate a result in each, and `pool`.

Each study has 600 rows. A number x, a binary b and a three-class text column are each
missing at random in 3 rows of 10, by the outcome and a complete z. Other imputers get
a study in which only b is missing, in half of the rows. In the last study, x
has no effect, but shares a curve with the response in a confounder that is 30% missing.
Each truth is the population's. An argument sets the number of studies.
"""

import sys

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy.special import expit
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer
from statsmodels.imputation.mice import MICEData

from course_lib import impute, pool, spline, standardise

rng, N, STUDIES = np.random.default_rng(23), 600, int((sys.argv[1:] or [400])[0])


def results(table: pd.DataFrame) -> pd.DataFrame:
    fit = smf.logit("y ~ text + x + b + z", table).fit(disp=False)
    slopes = pd.DataFrame({"estimate": fit.params, "se": fit.bse}).loc[["x", "b", "z"]]
    gap = standardise(fit, "b", [0, 1]).difference.set_axis(["risk difference of b"])
    return pd.concat([slopes, gap])


def covariates(size: int) -> tuple[np.ndarray, ...]:
    """z, x, b and the text, and the log-odds without b."""
    z = rng.normal(size=size)
    x, b = 0.6 * z + 0.8 * rng.normal(size=size), rng.binomial(1, expit(1.5 * z - 2))
    text = np.array([*"pqr"])[np.digitize(x + rng.logistic(size=size), [-1, 1])]
    return z, x, b, text, -1 + x + z + (text == "r")


def study(method: str, incomplete: list[str], base: float) -> pd.Series:
    z, x, b, text, eta = covariates(N)
    y = rng.binomial(1, expit(eta + b))
    data = pd.DataFrame({"y": y, "x": x, "b": b, "z": z, "text": text})
    for name in incomplete:
        data[name] = data[name].mask(rng.random(N) < expit(base + 1.5 * y * z))
    if method == "impute":
        tables = impute(data, 5, rng=rng)
    elif method == "MICEData":
        imputer = MICEData(pd.get_dummies(data, drop_first=True, dtype=float), rng=rng)
        tables = [imputer.next_sample().assign(text=text) for _ in range(5)]
    else:
        numbers = pd.get_dummies(data, drop_first=True, dtype=float)
        options = {"sample_posterior": True, "max_iter": 1, "skip_complete": True}
        seeds = rng.integers(2**31, size=5)
        imputers = [IterativeImputer(random_state=s, **options) for s in seeds]
        tables = [data.assign(b=i.fit_transform(numbers)[:, 2]) for i in imputers]
    found = pool([results(table) for table in tables])
    return (found["lower"] < truth) & (found["upper"] > truth)


def curved_study(formula: str = "y ~ x + spline(z)") -> dict[str, float]:
    z = rng.normal(size=1000)
    x = rng.binomial(1, expit(-0.5 + 0.4 * z + 0.4 * z**2))
    y = rng.binomial(1, expit(-1.5 + 0.3 * z + 0.5 * z**2))
    z[rng.random(1000) < expit(-1.5 + 0.8 * y + 0.7 * x)] = np.nan
    tables = impute(pd.DataFrame({"y": y, "x": x, "z": z}), 5, formula=formula, rng=rng)
    fits = [smf.logit(formula, table).fit(disp=False) for table in tables]
    gap = pool([standardise(fit, "x", [0, 1]).difference for fit in fits]).iloc[0]
    return {"bias": gap["estimate"], "covers": gap["lower"] < 0 < gap["upper"]}


everyone = covariates(2_000_000)[-1]
truth = [1, 1, 1, np.mean(expit(everyone + 1) - expit(everyone))]
designs = [("impute", ["x", "b", "text"], -1.3)]
designs += [(name, ["b"], -0.3) for name in ("impute", "MICEData", "IterativeImputer")]
for design in designs:
    covered = pd.DataFrame([study(*design) for _ in range(STUDIES)])
    for target, share in covered.mean().items():
        print(f"{design[0]}, {design[1]} incomplete, covers {target}: {share:.3f}")
for label, value in (
    pd.DataFrame([curved_study() for _ in range(STUDIES)]).mean().items()
):
    print(f"a curve in a confounder, risk difference of x, {label}: {value:.3f}")
