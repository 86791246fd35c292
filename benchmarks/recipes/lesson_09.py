"""Lesson 9: the coverage of 95% intervals from the delta method.

Recipes: for a probability, build the interval on the logit scale; for a ratio of risks,
build it on the log scale; for an LD50, use Fieller's interval.

Data: 2,000 studies of 150 single trials, with x uniform from -2 to 2 and log-odds
-1 + slope * x. Read x as a log dose. The slope is 1.2 (about six standard errors), 0.5,
or 0.25 (about one and a half), where the LD50 divides by a number that may be near zero.
"""

import numpy as np
import statsmodels.api as sm
from scipy.special import expit, logit

from course_lib import delta_method

rng = np.random.default_rng(9)


def quantities(theta: np.ndarray) -> np.ndarray:
    low, high = expit(theta[0] + theta[1] * np.array([-2, 1]))
    return np.array([low, logit(low), np.log(high / low), -theta[0] / theta[1]])


def fieller(
    u: np.ndarray, v: np.ndarray, theta: np.ndarray, V: np.ndarray
) -> np.ndarray:
    """The lesson's limits for (u @ theta) / (v @ theta)."""
    Q = np.outer(theta, theta) - 1.96**2 * V
    if v @ Q @ v <= 0:
        return np.array([-np.inf, np.inf])
    return np.sort(np.roots([v @ Q @ v, -2 * (u @ Q @ v), u @ Q @ u]))


TOP, BOTTOM = np.array([-1, 0]), np.array([0, 1])
NAMES = [
    "risk at x = -2, probability scale",
    "risk at x = -2, logit scale",
    "risk ratio, log scale",
    "log LD50, delta method",
]
for slope in [1.2, 0.5, 0.25]:
    truth, hits, refused = quantities(np.array([-1, slope])), [], 0
    limits = []
    for _ in range(2000):
        x = rng.uniform(-2, 2, 150)
        y = rng.binomial(1, expit(-1 + slope * x))
        fit = sm.Logit(y, sm.add_constant(x)).fit(disp=False)
        limits.append(fieller(TOP, BOTTOM, fit.params, fit.cov_params()))
        try:
            table = delta_method(quantities, fit.params, fit.cov_params())
        except ValueError:  # the slope is so near zero that the LD50 is not smooth
            refused += 1
            continue
        hits.append((table["lower"] <= truth) & (truth <= table["upper"]))
    print(f"slope {slope}, studies that delta_method refuses: {refused}")
    for name, share in zip(NAMES, np.mean(hits, axis=0), strict=True):
        print(f"slope {slope}, coverage of {name}: {share:.3f}")
    lower, upper = np.transpose(limits)
    covered = np.mean((lower <= truth[-1]) & (truth[-1] <= upper))
    print(f"slope {slope}, coverage of log LD50, Fieller: {covered:.3f}")
    print(
        f"slope {slope}, Fieller's interval is unbounded: {np.isinf(upper).mean():.3f}"
    )
