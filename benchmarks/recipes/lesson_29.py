"""Lesson 29: do the planned sample sizes give the power and precision that they promise?

The risks are higher, rarer or further apart than the lesson's. The covariate is
continuous and acts through a curve that the model lacks. The clusters are few, and
their risks are normal on the logit scale. Last, do the intervals of `standardise` cover
the population's risks, in the lesson's trial with its stronger covariate?
"""

import numpy as np
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special, stats

from course_lib import standardise

rng = np.random.default_rng(29)
RUNS = 40_000
Z = stats.norm.ppf(0.975)


def size_for(p1: float, p2: float, power: float = 0.8) -> float:
    mean = (p1 + p2) / 2
    s0, s1 = np.sqrt([2 * mean * (1 - mean), p1 * (1 - p1) + p2 * (1 - p2)])
    return ((Z * s0 + stats.norm.ppf(power) * s1) / (p1 - p2)) ** 2


def pearson(n: int, p1: float, p2: float, kept: float = 1) -> np.ndarray:
    """The z statistic of each run, when each patient is kept with this chance."""
    sizes = rng.binomial(n, kept, (2, RUNS))
    events = rng.binomial(sizes, [[p1], [p2]])
    mean = events.sum(axis=0) / sizes.sum(axis=0)
    first, second = events / sizes
    return (first - second) / np.sqrt(mean * (1 - mean) * (1 / sizes).sum(axis=0))


for p1, p2, power in [(0.6, 0.7, 0.9), (0.01, 0.004, 0.8), (0.7, 0.25, 0.8)]:
    n = int(np.ceil(size_for(p1, p2, power)))
    full = np.mean(abs(pearson(n, p1, p2)) > Z)
    lost = np.mean(abs(pearson(int(np.ceil(n / 0.75)), p1, p2, 0.75)) > Z)
    print(f"risks {p1}, {p2}, n {n}, target {power}: power {full:.3f}", end="")
    print(f", or {lost:.3f} allowing for the loss of a quarter")

for p1, p2, h in [(0.6, 0.7, 0.1), (0.05, 0.02, 0.02)]:
    n = int(np.ceil(Z**2 * (p1 * (1 - p1) + p2 * (1 - p2)) / h**2))
    shares = rng.binomial(n, [[p1], [p2]], (2, RUNS)) / n
    margins = Z * np.sqrt((shares * (1 - shares)).sum(axis=0) / n)
    print(f"risks {p1}, {p2}, margin {h}: mean {margins.mean():.4f}", end="")
    print(f", wider in {np.mean(margins > h):.2f}")

for effect in [0, 0.6]:
    treated, found = np.repeat([0, 1], 150), []
    for _ in range(2000):
        x = rng.normal(size=300)
        y = rng.binomial(1, special.expit(effect * treated + 1.5 * x + 0.4 * x**2))
        X = np.column_stack([np.ones(300), treated, x])
        found.append([sm.Logit(y, X[:, :k]).fit(disp=False).pvalues[1] for k in (2, 3)])
    crude, adjusted = np.mean(np.array(found) < 0.05, axis=0)
    print(f"log odds ratio {effect}: significant {crude:.3f}, adjusted {adjusted:.3f}")

for k, sd in [(8, 0.8), (100, 0.3)]:
    centres = np.array([0.6, -0.2])[:, None, None]
    risks = special.expit(rng.normal(centres, sd, (2, 1, 200_000)))
    p1, p2 = risks.mean(axis=(1, 2))
    rho = risks.var(axis=(1, 2)).sum() / (p1 * (1 - p1) + p2 * (1 - p2))
    count = int(np.ceil(size_for(p1, p2) * (1 + (k - 1) * rho) / k))
    for clusters in (count, count + 1):
        risks = special.expit(rng.normal(centres, sd, (2, clusters, RUNS)))
        shares = rng.binomial(k, risks) / k
        se = np.sqrt(shares.var(axis=1, ddof=1).sum(axis=0) / clusters)
        gap = (shares[0] - shares[1]).mean(axis=0)
        power = np.mean(abs(gap) > stats.t.ppf(0.975, 2 * clusters - 2) * se)
        print(f"{clusters} clusters of {k}, correlation {rho:.2f}: power {power:.3f}")

# The overall effect is 0.1. The halves' effects differ by all of that, or by half.
for gap, factor in [(0.1, 4), (0.05, 16)]:
    half = int(np.ceil(factor * size_for(0.6, 0.7) / 2))
    risks = np.array([0.6, 0.7 + gap / 2, 0.6, 0.7 - gap / 2])
    shares = rng.binomial(half, risks, (RUNS, 4)) / half
    z = shares @ [-1, 1, 1, -1] / np.sqrt((shares * (1 - shares)).sum(axis=1) / half)
    print(
        f"interaction {gap}, {factor} times the size: power {np.mean(abs(z) > Z):.3f}"
    )

# Take the smallest size whose simulated power reaches 0.8. What is its true power?
sizes = np.arange(250, 501, 10)
powers = np.array([np.mean(abs(pearson(n, 0.6, 0.7)) > Z) for n in sizes])
for runs in (100, 1000):
    passed = rng.binomial(runs, powers, (RUNS, len(sizes))) >= 0.8 * runs
    chosen = powers[passed.argmax(axis=1)]
    print(f"size chosen from {runs} runs each: mean power {chosen.mean():.3f}", end="")
    print(f", below 0.75 in {np.mean(chosen < 0.75):.2f}")

rng = np.random.default_rng(290)
stronger, covered = np.array([[0.14, 0.78], [0.06, 0.62]]), []
truth = np.array([0.3, 0.2, -0.1])
for _ in range(1000):
    treated, covariate = np.repeat([0, 1], 294), rng.binomial(1, 0.25, 588)
    y = rng.binomial(1, stronger[treated, covariate])
    trial = pd.DataFrame({"y": y, "treated": treated, "covariate": covariate})
    fit = smf.glm("y ~ treated + covariate", trial, family=sm.families.Binomial()).fit()
    report = standardise(fit, "treated", [0, 1])
    limits = pd.concat([report.table, report.difference])
    covered.append((limits["lower"] < truth) & (truth < limits["upper"]))
print("the two risks and their difference are covered in", np.mean(covered, axis=0))
