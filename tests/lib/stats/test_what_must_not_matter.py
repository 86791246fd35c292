"""A result does not depend on how the table was written down."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import course_lib as cl
from support.fits import glm, mnlogit

TERMS = " ~ arm + x"


def study(seed, size=240):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "x": rng.lognormal(0, 0.5, size),
            "arm": rng.choice(["a", "b", "c"], size),
            "site": rng.integers(24, size=size),
            "w": rng.uniform(1, 5, size),
        }
    )
    eta = data["x"] - 1.5 + (data["arm"] == "b") + rng.normal(size=24)[data["site"]]
    data["y"] = rng.binomial(1, expit(eta))
    return data.assign(grade=data["y"] + rng.binomial(1, 0.4, size))


#: Each changes a table, and leaves its meaning alone.
REWRITINGS = {
    "rows": lambda d: d.sample(frac=1, random_state=0),
    "levels": lambda d: d.assign(arm=pd.Categorical(d["arm"], ["c", "a", "b"])),
    "units": lambda d: d.assign(x=1000 * d["x"], w=d["w"] / 7),
    "outcome": lambda d: d.astype({"y": float, "grade": float}),
    "constant": lambda d: d.assign(year=2020, place="here"),
    "duplicate": lambda d: d.assign(
        again=d["x"] - 25, log=np.log(d["x"]), name=d["arm"]
    ),
}
FITS = {
    "glm": lambda d: glm("y" + TERMS, d),
    "firth": lambda d: cl.firth("y" + TERMS, d),
    "gee": lambda d: smf.gee(
        "y" + TERMS, "site", d, family=sm.families.Binomial()
    ).fit(),
    "mixed": lambda d: cl.random_intercept(glm("y" + TERMS, d), "site"),
    "survey": lambda d: cl.survey("y" + TERMS, d, weights="w", clusters="site"),
    "multinomial": lambda d: mnlogit("grade" + TERMS, d),
    "ordered": lambda d: OrderedModel.from_formula(
        "grade" + TERMS, d, distr="logit"
    ).fit(method="newton", disp=False),
}


def report(fit, data):
    result = cl.standardise(fit, "arm", ["a", "b"], outcome=1)
    band = cl.delta_band(fit, data.loc[[0, 1]], outcome=1)
    return np.vstack([result.table, result.difference, result.ratio, band])


@pytest.mark.parametrize("kind", FITS)
def test_a_report_survives_every_rewriting(kind):
    data = study(len(kind))
    expected = report(FITS[kind](data), data)
    for name, rewrite in REWRITINGS.items():
        other = rewrite(data)
        found = report(FITS[kind](other), other)
        # statsmodels takes an ordered fit's covariance from finite differences.
        rtol = 2e-3 if kind == "ordered" else 1e-5
        assert_allclose(found, expected, rtol, atol=1e-7, err_msg=name)


@pytest.mark.parametrize("kind", ["glm", "firth", "gee", "mixed", "survey"])
def test_the_other_outcome_has_the_complementary_risk_and_the_inverse_ratio(kind):
    data = study(1)
    fit, flipped = FITS[kind](data), FITS[kind](data.assign(y=1 - data["y"]))
    one, other = (cl.standardise(f, "arm", ["a", "b"]).table for f in (fit, flipped))
    assert_allclose(one[["lower", "upper"]], 1 - other[["upper", "lower"]], rtol=1e-5)
    one, other = (cl.odds_ratios(f).dropna() for f in (fit, flipped))
    assert_allclose(one[["lower", "upper"]], 1 / other[["upper", "lower"]], rtol=1e-5)


@pytest.mark.parametrize("formula", [None, "y ~ arm * x"])
@pytest.mark.parametrize("seed", range(2))
def test_the_same_seed_gives_the_same_draws_after_every_rewriting(seed, formula):
    data = study(seed).drop(columns="grade")
    rng = np.random.default_rng(seed)
    for name in ["x", "arm"]:
        data[name] = data[name].mask(rng.random(len(data)) < 0.25)
    words = {"words": lambda d: d.assign(y=d["y"].map({0: "No", 1: "Yes"}))}
    (expected,) = cl.impute(data, 1, formula=formula, rng=seed)
    for name, rewrite in (REWRITINGS | words).items():
        rewritten = rewrite(data.assign(grade=0)).drop(columns="grade")
        (table,) = cl.impute(rewritten, 1, formula=formula, rng=seed)
        table = table.sort_index()
        assert_allclose(
            table["x"] / table["x"].max(), expected["x"] / expected["x"].max()
        )
        assert table["arm"].tolist() == expected["arm"].tolist(), name
