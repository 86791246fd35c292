"""Lesson 16's recipes: intervals for three measures, and two tests.

Two independent binomial groups, with rarer outcomes than Berkeley's. Coverage and size
are exact sums over the possible tables. With a count below five, the lesson recommends
Agresti and Caffo's interval for the difference, the exact one for the odds ratio, and
none for the risk ratio. A ratio has no Wald interval if a count is zero, which is
counted as a miss. The case-control study has a rare exposure and an odds ratio of 3.
"""

import numpy as np
from scipy import stats

rng = np.random.default_rng(16)
DRAWS = 20_000


def coverage(n1: int, p1: float, n2: int, p2: float) -> dict[str, float]:
    chances = np.outer(
        stats.binom.pmf(range(n1 + 1), n1, p1), stats.binom.pmf(range(n2 + 1), n2, p2)
    )
    a, c = np.nonzero(chances > 1e-8)
    b, d, ratio = n1 - a, n2 - c, p1 * (1 - p2) / (p2 * (1 - p1))
    smallest = np.min([a, b, c, d], axis=0)

    def difference_covers(added: int) -> np.ndarray:
        m1, m2 = n1 + 2 * added, n2 + 2 * added
        q1, q2 = (a + added) / m1, (c + added) / m2
        se = np.sqrt(q1 * (1 - q1) / m1 + q2 * (1 - q2) / m2)
        return abs(q1 - q2 - p1 + p2) <= 1.96 * se

    with np.errstate(divide="ignore", invalid="ignore"):
        risk_z = np.log(a * n2 * p2 / (c * n1 * p1)) / np.sqrt(b / a / n1 + d / c / n2)
        odds_z = np.log(a * d / (b * c * ratio)) / np.sqrt(
            1 / a + 1 / b + 1 / c + 1 / d
        )
    # The exact interval covers the ratio if each tail has a probability over 0.025.
    k = np.arange(n1 + 1)
    weights = stats.hypergeom.pmf(k, n1 + n2, n1, np.arange(n1 + n2 + 1)[:, None])
    weights = weights * ratio**k
    weights /= weights.sum(axis=1, keepdims=True)
    below = weights.cumsum(axis=1)[a + c, a]
    exact = np.minimum(below, 1 - below + weights[a + c, a]) > 0.025
    covers = {
        "difference, Wald": difference_covers(0),
        "difference, Agresti-Caffo": difference_covers(1),
        "risk ratio, Wald": abs(risk_z) <= 1.96,
        "odds ratio, Wald": abs(odds_z) <= 1.96,
        "odds ratio, exact if a count is below 5": np.where(
            smallest < 5, exact, abs(odds_z) <= 1.96
        ),
    }
    return {name: chances[a, c] @ hit for name, hit in covers.items()}


for design in [(60, 0.2, 150, 0.1), (15, 0.2, 150, 0.1), (15, 0.1, 150, 0.1)]:
    for name, share in coverage(*design).items():
        print(f"n1, p1, n2, p2 = {design}: {name}, coverage {share:.3f}")
share = coverage(200, 0.25, 400, 0.1)["odds ratio, Wald"]
print(f"odds ratio, 200 cases and 400 controls: coverage {share:.3f}")

for n1, n2, p in [(35, 100, 0.15), (6, 60, 0.05)]:
    size = {"Pearson": 0, "Fisher": 0}
    for a, c in np.ndindex(n1 + 1, n2 + 1):
        chance = stats.binom.pmf([a, c], [n1, n2], p).prod()
        if chance > 1e-7 and a + c > 0:
            table = [[a, n1 - a], [c, n2 - c]]
            pearson = stats.chi2_contingency(table, correction=False)
            size["Pearson"] += chance * (pearson.pvalue < 0.05)
            size["Fisher"] += chance * (stats.fisher_exact(table).pvalue < 0.05)
    for name, rate in size.items():
        print(f"{name}'s test, smallest expected count {n1 * p:.1f}: size {rate:.3f}")

tables = rng.multinomial(300, np.outer([0.2, 0.3, 0.5], [0.7, 0.3]).ravel(), DRAWS)
row, column = tables[:, :2].sum(axis=1) / 300, tables[:, ::2].sum(axis=1) / 300
expected = 300 * row * column
residuals = (tables[:, 0] - expected) / np.sqrt(expected * (1 - row) * (1 - column))
print(f"standardised residual, 3 x 2 table: {np.mean(abs(residuals) > 2):.3f} beyond 2")
