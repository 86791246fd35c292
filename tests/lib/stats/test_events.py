"""Every table names its event, and a response that was read upside down is refused."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.miscmodels.ordinal_model import OrderedModel

import course_lib as cl
from support.fits import glm, mnlogit, voters

BIRTHS = cl.load("birthwt").assign(ward=lambda d: d.index % 40)
FORMULA = "low ~ smoke + lwt + age"
CODINGS = {
    "boolean": lambda low: low == 1,
    "words": lambda low: low.map({0: "No", 1: "Yes"}),
    "categories": lambda low: low.map({0: "normal", 1: "small"}).astype("category"),
}
FITTERS = {
    "glm": lambda data: glm(FORMULA, data),
    "gee": lambda data: smf.gee(
        FORMULA, "ward", data, family=sm.families.Binomial()
    ).fit(),
    "survey": lambda data: cl.survey(FORMULA, data),
}
REPORTS = {
    "odds_ratios": cl.odds_ratios,
    "standardise": lambda fit: cl.standardise(fit, "smoke", [0, 1]),
    "delta_band": lambda fit: cl.delta_band(fit, BIRTHS, outcome=True),
    "bootstrap_band": lambda fit: cl.bootstrap_band(fit, BIRTHS, draws=2),
    "profile_ci": cl.profile_ci,
    "random_intercept": lambda fit: cl.random_intercept(fit, "ward"),
}


@pytest.mark.parametrize("fitter", FITTERS)
@pytest.mark.parametrize("coding", CODINGS)
def test_any_coding_is_right_or_is_refused_with_the_line_that_corrects_it(
    coding, fitter
):
    data = BIRTHS.assign(low=CODINGS[coding](BIRTHS["low"]))
    if coding != "boolean":
        data = pd.concat([data, BIRTHS[:3].drop(columns="low")], ignore_index=True)
    gaps = data["low"].isna()
    try:
        fit = FITTERS[fitter](data)
        cl.odds_ratios(fit)
    except ValueError as error:
        exec(str(error).splitlines()[-1], {"data": data})
        fit = FITTERS[fitter](data)
    assert data["low"].isna().equals(gaps)
    # R: glm(low ~ smoke + lwt + age, binomial, birthwt) gives 1.956.
    ratio = cl.odds_ratios(fit).loc["smoke", "estimate"].item()
    assert ratio == pytest.approx(1.956, abs=5e-4)
    risks = cl.standardise(fit, "smoke", [0, 1]).table["estimate"]
    assert risks.round(2).tolist() == [0.26, 0.40]


@pytest.mark.parametrize("report", REPORTS)
@pytest.mark.parametrize("response", ["small", "I(low == 1)", "C(low)"])
def test_no_report_is_made_from_an_upside_down_fit(report, response):
    fit = glm(f"{response} ~ smoke", BIRTHS.assign(small=BIRTHS["low"] == 1))
    with pytest.raises(ValueError, match="upside down"):
        REPORTS[report](fit)


def test_a_test_of_terms_does_not_depend_on_the_event():
    data = BIRTHS.assign(small=BIRTHS["low"] == 1)
    tests = [
        cl.anova(glm(f"{y} ~ 1", data), glm(f"{y} ~ smoke", data))
        for y in ("low", "small")
    ]
    pd.testing.assert_frame_equal(*tests)


def test_a_first_class_that_is_plainly_the_event_is_taken():
    words = pd.Categorical.from_codes(1 - BIRTHS["low"], ["Yes", "No"])
    table = cl.odds_ratios(glm(FORMULA, BIRTHS.assign(low=words)))
    assert table.columns.name == "odds ratio for low = Yes"
    np.testing.assert_allclose(table, cl.odds_ratios(glm(FORMULA, BIRTHS)))


def test_every_table_names_its_event_and_its_rows():
    binary, anes = glm(FORMULA, BIRTHS), voters()
    classes = mnlogit("party ~ age", anes)
    ordered = OrderedModel.from_formula("party ~ age", anes, distr="logit")
    ordered = ordered.fit(method="newton", disp=False)
    risks = cl.standardise(binary, "smoke", [0, 1])
    rates = smf.poisson("Days ~ Eth", cl.load("quine")).fit(disp=False)
    penalised = cl.firth("small ~ smoke", BIRTHS.assign(small=BIRTHS["low"] == 1))
    for table, corner in [
        (risks.table, "probability of low = 1"),
        (risks.difference, "difference for low = 1"),
        (cl.pool([risks.ratio] * 2), "ratio for low = 1"),
        (cl.delta_band(binary, BIRTHS), "probability of low = 1"),
        (cl.bootstrap_band(binary, BIRTHS, draws=2).table, "probability of low = 1"),
        (cl.profile_ci(binary), "coefficient for low = 1"),
        (cl.odds_ratios(glm("r + I(n - r) ~ dose", "budworm")), "odds ratio for r"),
        (cl.odds_ratios(penalised), "odds ratio for small = True"),
        (cl.standardise(rates, "Eth", ["A"]).table, "rate of Days"),
        (cl.odds_ratios(classes), "odds ratio for party"),
        (cl.delta_band(classes, anes, 20), "probability of party = 20"),
        (cl.odds_ratios(ordered), "odds ratio for a higher party (10 to 30)"),
        (cl.delta_band(ordered, anes, [20, 30]), "probability of party = 20 or 30"),
    ]:
        assert table.columns.name == corner
        assert all(table.index.names)


def test_tables_for_different_events_are_not_pooled():
    fit = mnlogit("party ~ age", voters())
    with pytest.raises(ValueError, match="different rows or quantities"):
        cl.pool([cl.delta_band(fit, {"age": 40}, party) for party in (10, 20)])


def test_a_comparison_does_not_take_a_missing_value_for_false():
    data = BIRTHS.assign(lwt=BIRTHS["lwt"].mask(BIRTHS.index % 4 == 0))
    for call in (
        lambda: cl.firth("low ~ I(lwt > 120)", data),
        lambda: cl.odds_ratios(glm("low ~ I(lwt > 120)", data)),
        lambda: cl.odds_ratios(glm("I(1 * (lwt > 120)) ~ smoke", data)),
    ):
        with pytest.raises(ValueError, match="48 missing values of 'lwt' as False"):
            call()
    dropped = glm("low ~ smoke:lwt + I(lwt > 120)", data)
    assert len(cl.odds_ratios(dropped)) == 3


@pytest.mark.filterwarnings("ignore")
def test_a_class_that_pandas_read_as_missing_is_named():
    grades = BIRTHS["race"].map({"black": "Some", "other": "Much"})
    data = BIRTHS.assign(pain=pd.Categorical(grades, ["None", "Some", "Much"], True))
    fit = OrderedModel.from_formula("pain ~ age", data, distr="logit").fit(disp=False)
    with pytest.raises(ValueError, match="class 'None'.*keep_default_na"):
        cl.odds_ratios(fit)


def test_bands_from_pd_cut_are_labelled_as_pandas_prints_them():
    data = BIRTHS.assign(band=pd.cut(BIRTHS["age"], [10, 20, 50]))
    levels = cl.odds_ratios(glm("low ~ band", data)).loc["band"].index
    assert list(levels) == ["(10, 20] (reference)", "(20, 50]"]
