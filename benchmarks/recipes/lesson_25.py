"""Lesson 25's recipes: weights with a jackknife error, their checks, and a risk ratio.

Each design has 1,000 studies, with a skewed confounder z and a binary confounder g.
A third covariate, u, affects only the exposure. About half have the outcome, and the
effect of the exposure varies with z, except in the test of the Poisson regression.
The true effects are the population's, from a million people.
"""

from collections.abc import Callable

import numpy as np
import pandas as pd
import statsmodels.api as sm
from scipy.special import expit

Array = np.ndarray
rng = np.random.default_rng(25)
STUDIES = 1000
#: For each question, a person's share in the population that it is about, by score.
QUESTIONS = {
    "everyone": np.ones_like,
    "the exposed": lambda e: e,
    "overlap": lambda e: e * (1 - e),
}


def draw(n: int) -> dict[str, Array]:
    z, g = rng.beta(2, 5, n) * 6 - 1.7, rng.binomial(1, 0.4, n)
    people = {"one": np.ones(n), "z": z, "g": g, "u": rng.normal(size=n)}
    people["low z"] = np.minimum(z, 0.4)
    people["p0"] = expit(-0.5 + z + 0.5 * g)
    people["p1"] = expit(0.1 + 0.6 * z + 0.5 * g)
    return people


def true_scores(people: dict[str, Array], truth: dict[str, float]) -> Array:
    return expit(sum(slope * people[name] for name, slope in truth.items()))


def fitted_scores(x: Array, Z: Array) -> tuple[Array, Array]:
    """The scores, and a matrix whose row i has them without person i, as `params_one`."""
    fit = sm.Logit(x, Z).fit(disp=False)
    e, ZV = fit.predict(), Z @ fit.cov_params()
    leverage = (ZV * Z).sum(axis=1) * e * (1 - e)
    betas = fit.params - ZV * ((x - e) / (1 - leverage))[:, None]
    return e, expit(betas @ Z.T)


def weigh(x: Array, e: Array, share: Callable[[Array], Array]) -> Array:
    return share(e) / np.where(x == 1, e, 1 - e)


def gap(values: Array, x: Array, v: Array) -> Array:
    return v @ (values * x) / (v @ x) - v @ (values * (1 - x)) / (v @ (1 - x))


def report(
    title: str,
    n: int,
    truth: dict[str, float],
    terms: list[str],
    questions: tuple[str, ...] = ("everyone",),
) -> None:
    population = draw(1_000_000)
    effect, e = population["p1"] - population["p0"], true_scores(population, truth)
    effects = {k: np.average(effect, weights=QUESTIONS[k](e)) for k in questions}
    rows = []
    for _ in range(STUDIES):
        people = draw(n)
        x, z = rng.binomial(1, true_scores(people, truth)), people["z"]
        y = rng.binomial(1, np.where(x == 1, people["p1"], people["p0"]))
        e, without = fitted_scores(
            x, np.transpose([people[k] for k in ["one", *terms]])
        )
        spread = np.sqrt((z[x == 1].var(ddof=1) + z[x == 0].var(ddof=1)) / 2)
        for question in questions:
            v, others = (weigh(x, s, QUESTIONS[question]) for s in (e, without))
            np.fill_diagonal(others, 0)
            se = np.sqrt((n - 1) * gap(y, x, others).var())
            fixed = sm.WLS(y, np.c_[x, np.ones(n)], weights=v).fit(cov_type="HC0")
            error = gap(y, x, v) - effects[question]
            rows.append(
                {
                    "question": question,
                    "bias": error,
                    "se": se,
                    "covers": abs(error) < 1.96 * se,
                    "HC0 se": fixed.bse[0],
                    "HC0 covers": abs(error) < 1.96 * fixed.bse[0],
                    "z unbalanced": abs(gap(z, x, v) / spread) > 0.1,
                    "poor overlap": np.mean((e < 0.1) | (e > 0.9)) > 0.1,
                }
            )
    studies = pd.DataFrame(rows).groupby("question", sort=False)
    table = studies.mean().assign(SD=studies["bias"].std()).rename_axis(None)
    print(f"{title}, {n} people\n{table.round(3).to_string()}\n")


GOOD = {"one": -0.6, "z": 0.7, "g": -0.5}
for size in (800, 200):
    report("Good overlap", size, GOOD, ["z", "g"], tuple(QUESTIONS))
report("u left out", 800, GOOD | {"u": 2}, ["z", "g"])
report("u added", 800, GOOD | {"u": 2}, ["z", "g", "u"])
report("u in place of z", 800, GOOD | {"u": 2}, ["g", "u"])
# People with a low z are almost never exposed.
POOR = {"one": -1.5, "low z": 5, "g": -0.5}
for size in (800, 200):
    report("Poor overlap", size, POOR, ["low z", "g"], tuple(QUESTIONS))
report("Overlap near the limit", 800, GOOD | {"z": 1.1}, ["z", "g"])

covered = []
for _ in range(STUDIES):
    people = draw(800)
    x, z, g = rng.binomial(1, true_scores(people, GOOD)), people["z"], people["g"]
    y = rng.binomial(1, 0.3 * 1.5**x * np.exp(0.15 * z + 0.1 * g))
    model = sm.GLM(y, np.c_[x, z, g, np.ones(800)], family=sm.families.Poisson())
    fits = [model.fit(cov_type=kind) for kind in ("HC0", "nonrobust")]
    covered.append([abs(f.params[0] - np.log(1.5)) < 1.96 * f.bse[0] for f in fits])
sandwich, usual = np.mean(covered, axis=0)
print(f"Poisson risk ratio: coverage {sandwich:.3f}, without the sandwich {usual:.3f}")
