"""Lesson 26's recipes: hazard ratios and risks from a person-period table.

Each of 1,000 studies has 400 people, a binary x with a hazard ratio of 0.6, a normal z,
and Weibull times with a falling hazard. Censoring is uniform, and earlier if x is 1.
Times are cut into six long periods, with hazards of about 0.1 to 0.3. The true risks are
the population's. The slope of z is moderate. Then it is strong, with 1,000 people so that
every period has events.

Then a treatment starts late, in 1,000 studies of 600 people over four long periods. It
does nothing, or multiplies the hazard by 2.5. The hazard is constant, or falls.
"""

from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy import stats

from course_lib import delta_method

Array = np.ndarray
rng = np.random.default_rng(26)
STUDIES, PERIODS = 1000, 6


def person_periods(last: Array, event: Array) -> tuple[Array, Array, Array]:
    """Each row's person, period (from 0) and response."""
    person, period = np.nonzero(np.arange(last.max()) < last[:, None])
    return person, period, 1 * (event[person] & (period == last[person] - 1))


def design(period: Array, *columns: Array) -> Array:
    return np.column_stack([*columns, np.eye(period.max() + 1)[period]])


def cloglog(y: Array, X: Array) -> Any:
    return sm.GLM(y, X, family=sm.families.Binomial(sm.families.links.CLogLog())).fit()


def covers(fit: Any, ratio: float) -> bool:
    return abs(fit.params[0] - np.log(ratio)) < 1.96 * fit.bse[0]


def with_difference(rate: Array, ratio: float) -> Array:
    """Each person's risk at x = 0, at x = 1, and their difference."""
    first, second = 1 - np.exp(-rate), 1 - np.exp(-rate * ratio)
    return np.array([first, second, second - first])


def risk_study(N: int, slope: float, truth: Array) -> dict[str, float]:
    x, z = rng.integers(2, size=N), rng.normal(size=N)
    time = (rng.exponential(size=N) / (0.3 * np.exp(slope * z) * 0.6**x)) ** (1 / 0.8)
    stop = rng.uniform(0, np.where(x == 1, 9, 15))
    last = np.where(time < stop, np.ceil(time), np.round(stop)).astype(int)
    event = (time < stop) & (last <= PERIODS)
    who, period, y = person_periods(np.minimum(last, PERIODS), event)
    X = design(period, x[who], z[who])
    fit, larger = cloglog(y, X), cloglog(y, np.c_[X, x[who] * np.log(period + 1)])
    found = {
        "hazard ratio covers": covers(fit, 0.6),
        "ignoring follow-up": covers(cloglog(1 * event, np.c_[x, z, np.ones(N)]), 0.6),
        "size of the test of proportional hazards": (
            fit.deviance - larger.deviance > stats.chi2.isf(0.05, 1)
        ),
    }

    def risks(beta: Array) -> Array:
        rate = np.exp(beta[1] * z) * np.exp(beta[2:]).sum()
        return with_difference(rate, np.exp(beta[0]))

    table = delta_method(lambda b: risks(b).mean(axis=1), fit.params, fit.cov_params())
    error, delta = table["estimate"] - truth, table["se"]
    se = np.hypot(delta, stats.sem(risks(fit.params), axis=1))
    for i, label in enumerate(["risk at x = 0", "risk at x = 1", "difference"]):
        found[f"{label}: bias"] = error[i]
        found[f"{label}: covers"] = abs(error[i]) < 1.96 * se[i]
        found[f"{label}: by the delta method alone"] = abs(error[i]) < 1.96 * delta[i]
    return found


def split_and_fit(end: Array, event: Array, start: Array) -> Any:
    who, period, y = person_periods(np.ceil(end).astype(int), event)
    stop = np.minimum(period + 1, end[who])
    cut = np.clip(start[who], period, stop)
    length, y = np.r_[cut - period, stop - cut], np.r_[y * (cut == stop), y]
    X, kept = design(np.tile(period, 2), np.repeat([0, 1], len(who))), length > 0
    return sm.GLM(y[kept], X[kept], sm.families.Poisson(), exposure=length[kept]).fit()


def late_study(ratio: float, shape: float) -> dict[str, float]:
    """With no treatment, the total rate up to time t is (t / 4) ** shape."""
    wait, total = rng.exponential(3, 600), rng.exponential(size=600)
    waited = (wait / 4) ** shape
    total = np.where(total < waited, total, waited + (total - waited) / ratio)
    time = 4 * total ** (1 / shape)
    end, event = np.minimum(time, 4), time < 4
    start = np.where(wait < end, wait, np.inf)

    last, first = np.ceil(end), np.ceil(start)
    middle = last - event / 2
    guessed = (first - 1 + np.minimum(first, middle)) / 2
    who, period, y = person_periods(last.astype(int), event)
    fits = {
        "exact times, 16 short periods": split_and_fit(4 * end, event, 4 * start),
        "exact times, 4 long periods": split_and_fit(end, event, start),
        "split, knowing only the periods": split_and_fit(middle, event, guessed),
        "by whole periods": cloglog(y, design(period, start[who] < period)),
        "ever treated": cloglog(y, design(period, start[who] < np.inf)),
    }
    found = {}
    for label, fit in fits.items():
        found[f"{label}: estimate"] = np.exp(fit.params[0])
        found[f"{label}: covers"] = covers(fit, ratio)
    return found


def report(title: str, studies: list[dict[str, float]]) -> None:
    for label, value in pd.DataFrame(studies).mean().items():
        print(f"{title}: {label}: {value:.3f}")


for N, slope in [(400, 0.5), (1000, 1.5)]:
    rates = 0.3 * np.exp(slope * rng.normal(size=2_000_000)) * PERIODS**0.8
    truth = with_difference(rates, 0.6).mean(axis=1)
    report(f"slope {slope}", [risk_study(N, slope, truth) for _ in range(STUDIES)])
for ratio, shape in [(2.5, 1), (1, 1), (2.5, 0.8)]:
    studies = [late_study(ratio, shape) for _ in range(STUDIES)]
    report(f"ratio {ratio}, shape {shape}", studies)
