"""What must hold of any survey fit. Its figures are in test_against_r.py."""

import numpy as np
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose

import course_lib as cl
from support.fits import glm

PEOPLE = cl.load("nhanes").eval("male = RIAGENDR == 1")
FORMULA = "HI_CHOL ~ male + agecat + C(race)"
DESIGN = {"weights": "WTMEC2YR", "strata": "SDMVSTRA", "clusters": "SDMVPSU"}


def test_the_fit_gives_svyglms_odds_ratio_and_says_what_it_used():
    fit = cl.survey(FORMULA, PEOPLE, **DESIGN)
    ratio = cl.odds_ratios(fit).loc[("male", "True"), ["estimate", "lower", "upper"]]
    assert_allclose(ratio, [np.exp(-0.2127605), 0.667532, 0.978873], rtol=1e-5)
    assert "7846 of 8591" in repr(fit) and "one cluster" not in repr(fit)
    alone = PEOPLE.query("SDMVSTRA != 75 or SDMVPSU == 1")
    assert "one cluster: 1" in repr(cl.survey(FORMULA, alone, **DESIGN))


def test_a_subgroup_can_be_a_column_and_needs_no_class_that_it_lacks():
    data = PEOPLE.astype({"agecat": "category"})
    data["adult"] = data["agecat"] != "(0,19]"
    named = cl.survey(FORMULA, data, **DESIGN, subgroup="adult")
    given = cl.survey(FORMULA, data, **DESIGN, subgroup=data["adult"])
    assert_allclose([named.params, named.bse], [given.params, given.bse])
    assert len(named.params) == 7


def test_rows_that_are_given_as_data_keep_their_weights():
    fit = cl.survey(FORMULA, PEOPLE, **DESIGN)
    older = PEOPLE["agecat"] == "(59,Inf]"
    chosen = cl.standardise(fit, "male", [False, True], weights=older).table
    given = cl.standardise(fit, "male", [False, True], PEOPLE[older].dropna()).table
    assert_allclose(chosen["estimate"], given["estimate"])
    assert_allclose(
        cl.standardise(fit, "male", [False, True], weights=1 * older).table, chosen
    )
    with pytest.raises(ValueError, match="lack the response"):
        cl.standardise(fit, "male", [True], PEOPLE.dropna()[["agecat", "race"]])


@pytest.mark.parametrize(
    ("change", "options", "cause"),
    [
        (lambda d: d, {"weights": PEOPLE["WTMEC2YR"]}, "name of one column"),
        (lambda d: d, {"strata": "stratum"}, "no column 'stratum'"),
        (lambda d: d.assign(WTMEC2YR=-1), {}, "cannot be negative"),
        (lambda d: d.assign(WTMEC2YR=d["HI_CHOL"]), {}, "'WTMEC2YR' of data has 745"),
        (lambda d: d, {"clusters": "SDMVSTRA"}, "No stratum has two clusters"),
        (lambda d: d.assign(HI_CHOL=d["RIAGENDR"] * d["race"].eq(1)), {}, "as 1 and 0"),
        (lambda d: d, {"subgroup": PEOPLE["HI_CHOL"].astype("boolean")}, "fillna"),
        (lambda d: d, {"subgroup": "race"}, "True or False"),
        (lambda d: d, {"subgroup": PEOPLE["male"][1:]}, "different indexes"),
        (lambda d: d, {"subgroup": PEOPLE["race"] > 9}, "No row is left"),
        (lambda d: d.assign(HI_CHOL=1 * d["male"]), {}, "separated"),
    ],
)
def test_bad_input_names_its_cause(change, options, cause):
    with pytest.raises(ValueError, match=cause):
        cl.survey(FORMULA, change(PEOPLE), **DESIGN | options)


@pytest.mark.parametrize("rounded", [False, True])
@pytest.mark.parametrize("kind", ["freq_weights", "var_weights", "firth"])
def test_each_refusal_of_weights_points_to_survey(kind, rounded):
    data = PEOPLE.dropna()
    weights = data["WTMEC2YR"].round() if rounded else data["WTMEC2YR"]
    with pytest.raises(ValueError, match=r"use survey\("):
        if kind == "firth":
            cl.firth(FORMULA, data, weights=weights)
        else:
            cl.odds_ratios(glm(FORMULA, data, **{kind: weights}))


def test_a_large_table_of_counts_is_not_taken_for_a_survey():
    columns = ["HI_CHOL", "male", "agecat", "race"]
    table = (1000 * PEOPLE[columns].value_counts()).reset_index()[1:]
    assert len(table) > 50
    model = smf.glm(
        "HI_CHOL ~ male",
        table,
        family=sm.families.Binomial(),
        freq_weights=table["count"],
    )
    assert len(cl.odds_ratios(model.fit())) == 2
