"""Lesson 22's recipes for clusters that differ, on simulated data.

The log-odds are -1 + u + (b + v) x + 0.5 z. The intercept u and the slope v are normal,
with one value for each cluster. z is standard normal, and drawn afresh in each study.
x is -1 or 1, by turns within a cluster or else for a whole cluster.

The random-intercept fit is used with t. Its Wald interval is judged against b, and
`standardise` against the population's risk at x = 1. `anova` tests a useless term: the
square of z, or x itself if b is 0. The lesson's test for that is from a GEE, with the
bias-reduced sandwich. The last lines give the number of studies of each design.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sandwich import fit_all
from scipy import optimize, special, stats

from course_lib import random_intercept, standardise

rng = np.random.default_rng(22)


@dataclass(frozen=True)
class Design:
    clusters: int
    size: int
    b: float
    sd: float = 1.5
    slope_sd: float = 0
    between: bool = False

    @property
    def df(self) -> int:
        return self.clusters - (2 if self.between else 1)

    def simulate(self) -> pd.DataFrame:
        cluster = np.arange(self.clusters).repeat(self.size)
        x = 2 * ((cluster if self.between else np.arange(len(cluster))) % 2) - 1
        z = rng.normal(size=len(cluster))
        u, v = rng.normal(size=(2, self.clusters))[:, cluster]
        eta = -1 + self.sd * u + (self.b + self.slope_sd * v) * x + 0.5 * z
        y = rng.binomial(1, special.expit(eta))
        return pd.DataFrame({"cluster": cluster, "x": x, "z": z, "y": y})

    @cached_property
    def true_risk(self) -> float:
        spread = np.linalg.norm([self.sd, self.slope_sd, 0.5])
        return stats.norm.expect(lambda z: special.expit(self.b - 1 + spread * z))


def design_matrix(rows: pd.DataFrame) -> np.ndarray:
    return np.column_stack([np.ones(len(rows)), rows[["z", "x"]], rows["z"] ** 2])


def fit_mixed(rows: pd.DataFrame, k: int, slopes: bool = False) -> tuple:
    """The estimates, their errors and the log-likelihood, with the first k columns.

    This sums over an even grid, which is ten times as fast as `random_intercept`.
    """
    X, sign = design_matrix(rows)[:, :k], 2 * rows[["y"]].to_numpy() - 1
    C, x = rows["cluster"].max() + 1, rows[["x"]].to_numpy()
    z1 = z2 = np.arange(-4.4, 4.5, 0.4)
    if slopes:
        inside = np.hypot(*np.meshgrid(z1, z2)) < 4
        z1, z2 = (z[inside] for z in np.meshgrid(z1, z2))
        shifts, log_density = [z1, x * z1, x * z2], -(z1**2 + z2**2) / 2
    else:
        shifts, log_density = [z1], -(z1**2) / 2
    shifts = np.array([np.broadcast_to(s, (len(X), len(z1))) for s in shifts])

    def loss(theta: np.ndarray) -> tuple[float, np.ndarray]:
        eta = (X @ theta[:k])[:, None] + np.tensordot(theta[k:], shifts, 1)
        own = special.expit(sign * eta)
        joint = own.reshape(C, -1, len(z1)).prod(axis=1) * special.softmax(log_density)
        total = joint.sum(axis=1, keepdims=True)
        residuals = (joint / total).repeat(len(X) // C, axis=0) * sign * (1 - own)
        score = np.append(residuals.sum(axis=1) @ X, np.tensordot(shifts, residuals))
        return -np.log(total).sum(), -score

    start = [*[-1, 0.5, 0, 0][:k], *[1, 0, 0.5][: len(shifts)]]
    peak = optimize.minimize(loss, start, jac=True, tol=1e-3)
    information = optimize.approx_fprime(peak.x, lambda theta: loss(theta)[1], 1e-6)
    return peak.x, np.sqrt(np.diag(np.linalg.inv(information))[:k]), -peak.fun


def library_fit(rows: pd.DataFrame) -> Any:
    plain = smf.glm("y ~ z + x", rows, family=sm.families.Binomial()).fit()
    return random_intercept(plain, "cluster", points=15)


def slope_covers(design: Design, fit: tuple) -> bool:
    return abs(fit[0][2] - design.b) < stats.t.ppf(0.975, design.df) * fit[1][2]


def tests(design: Design) -> dict[str, bool]:
    rows, k = design.simulate(), 4 if design.b else 3  # column k is useless
    fits = {j: fit_mixed(rows, j) for j in (k - 1, k)}
    y, cluster = rows[["y", "cluster"]].to_numpy().T
    gee = fit_all(design_matrix(rows)[:, :k], y[None], 1, cluster)
    t = abs(gee.beta[0, -1]) / np.sqrt(gee.reduced[0, -1, -1])
    return {
        "the random intercept covers b": slope_covers(design, fits[3]),
        "anova rejects": stats.chi2.sf(2 * (fits[k][2] - fits[k - 1][2]), 1) < 0.05,
        "the GEE rejects": t > stats.t.ppf(0.975, design.df),
    }


def random_slope(design: Design) -> dict[str, bool]:
    fit = fit_mixed(design.simulate(), 3, slopes=True)
    return {"the random slope covers b": slope_covers(design, fit)}


def halved_test(design: Design) -> dict[str, bool]:
    rows = design.simulate()
    plain = sm.Logit(rows["y"].to_numpy(), design_matrix(rows)[:, :3]).fit(disp=False)
    drop = 2 * (fit_mixed(rows, 3)[2] - plain.llf)
    return {"the halved test rejects": stats.chi2.sf(drop, 1) / 2 < 0.05}


def risk_covers(design: Design, fit: Any) -> bool:
    risk = standardise(fit, "x", [-1, 1], df=design.df).table.loc[1]
    return risk["lower"] < design.true_risk < risk["upper"]


def mixed_risk(design: Design) -> dict[str, bool]:
    return {
        "the mixed risk covers": risk_covers(design, library_fit(design.simulate()))
    }


def gee_risk(design: Design) -> dict[str, bool]:
    rows, family = design.simulate(), sm.families.Binomial()
    fit = smf.gee("y ~ z + x", "cluster", rows, family=family).fit(
        cov_type="bias_reduced"
    )
    return {"the GEE's risk covers": risk_covers(design, fit)}


def report(study: Callable, designs: list[Design], runs: int) -> None:
    for design in designs:
        shares = pd.DataFrame([study(design) for _ in range(runs)]).mean()
        print(design, shares.to_dict(), sep="\n  ", flush=True)


ONE_SLOPE = Design(80, 6, b=0.7)
SLOPES, NO_MEAN_SLOPE = (Design(30, 20, b=b, slope_sd=0.7) for b in (0.7, 0))
FEW = Design(12, 20, b=0, sd=1, between=True)

example = ONE_SLOPE.simulate()
theirs = library_fit(example)
for ours, their in zip(
    fit_mixed(example, 3),
    [[*theirs.params, theirs.sd], theirs.bse, theirs.llf],
    strict=True,
):
    assert np.allclose(ours, their, atol=0.005)

report(tests, [ONE_SLOPE, NO_MEAN_SLOPE, SLOPES, FEW], 1000)
report(halved_test, [Design(80, 6, b=0.7, sd=0)], 1000)
report(random_slope, [SLOPES], 400)

rng = np.random.default_rng(220)  # so that the library's slow part can be run alone
report(gee_risk, [SLOPES, FEW], 1000)
report(mixed_risk, [FEW, ONE_SLOPE], 500)
