"""Lesson 5's recipes: the tests of fit, empirical logits, and the LD50.

The data are eight doses from 1 to 40, with log-odds of -2 + 1.2 log(dose), and
batches of 5, 12, 20 or 60. Each figure is from 10,000 simulated experiments.
"""

import numpy as np
from many_fits import fit_many
from scipy import special, stats

rng = np.random.default_rng(5)
DOSE = np.geomspace(1, 40, 8)
ETA = -2 + 1.2 * np.log(DOSE)
LD50 = np.exp(2 / 1.2)
CRITICAL = stats.chi2.ppf(0.95, len(DOSE) - 2)

for n in (5, 12, 20, 60):
    r = rng.binomial(n, special.expit(ETA), (10_000, len(DOSE)))
    right = fit_many(np.vander(np.log(DOSE), 2, increasing=True), r, n)
    wrong = fit_many(np.vander(DOSE, 2, increasing=True), r, n)
    print(f"batches of {n}")
    for name, fits in [("the true model", right), ("raw dose", wrong)]:
        print(f"  {name} is rejected", end=" ")
        print(f"by the deviance in {np.mean(fits.deviance > CRITICAL):.1%},", end=" ")
        print(f"by Pearson's test in {np.mean(fits.pearson > CRITICAL):.1%}")
    ld50 = np.exp(np.median(-right.beta[:, 0] / right.beta[:, 1]))
    print(f"  median LD50 {ld50:.2f}, for a true {LD50:.2f}")
    bias = np.log((r + 0.5) / (n - r + 0.5)).mean(axis=0) - ETA
    print(f"  largest bias of an empirical logit {max(abs(bias)):.2f}")
