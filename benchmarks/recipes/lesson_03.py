"""Check lesson 3's recipes by simulation.

Recipes: choose a GAM's penalty by AIC, and read a shape from it; multiply the p-value of
a term that was chosen by looking by the number of possible terms; count the events per
variable.

Data: four independent normal covariates, with slopes of 0.7, and about 20% events. The
GAM sees 200 people, whose log-odds are straight or have -0.6 x^2 added.
"""

from itertools import combinations_with_replacement

import numpy as np
import statsmodels.api as sm
from many_fits import fit_many
from scipy import stats
from scipy.special import expit
from statsmodels.gam.api import BSplines, GLMGam

rng = np.random.default_rng(3)
Binomial = sm.families.Binomial


def draw(size: int, bend: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    x = rng.normal(size=(size, 4))
    eta = -1.85 + 0.7 * x.sum(axis=1) + bend * (x[:, 0] ** 2 - 1)
    return sm.add_constant(x), rng.binomial(1, expit(eta))


for bend in [0.0, -0.6]:
    found = []
    for _ in range(100):
        X, y = draw(200, bend)
        basis = BSplines(X[:, [1]], [10], [3], True, constraints="center")
        others = np.delete(X, 1, axis=1)
        aics = [
            GLMGam(y, others, basis, alpha, Binomial()).fit().aic
            for alpha in [0.1, 1.0, 10.0, 1e5]
        ]
        found.append(min(aics) < aics[-1] - 2)
    print(f"bend {bend}: a curve beats the line by 2 in AIC in {np.mean(found):.0%}")

X, y = map(np.array, zip(*[draw(200) for _ in range(4000)], strict=True))
p_values = {}
for i, j in combinations_with_replacement(range(1, 5), 2):
    fits = fit_many(np.dstack([X, X[..., i] * X[..., j]]), y)
    p_values[i, j] = stats.chi2.sf(fits.beta[:, -1] ** 2 / fits.V[:, -1, -1], 1)
squares = [p_values[j, j] for j in range(1, 5)]
print(
    f"size of the Wald test, square named in advance: {np.mean(squares[0] < 0.05):.1%}"
)
for name, tried in [
    ("squares", squares),
    ("squares and products", [*p_values.values()]),
]:
    best = np.min(tried, axis=0)
    print(f"best of {len(tried)} {name}: size {np.mean(best < 0.05):.1%},", end=" ")
    print(f"or {np.mean(len(tried) * best < 0.05):.1%} after Bonferroni's correction")

for per_variable in [4, 10, 40]:
    fits = [
        sm.GLM(*draw(20 * per_variable)[::-1], Binomial()).fit() for _ in range(600)
    ]
    slopes = np.array([fit.params[1:] for fit in fits])
    covered = abs(slopes - 0.7) < 1.96 * np.array([fit.bse[1:] for fit in fits])
    print(f"{per_variable} events per variable:", end=" ")
    print(f"bias {slopes.mean() / 0.7 - 1:+.0%}, coverage {covered.mean():.1%}")
