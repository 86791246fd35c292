"""`standardise` on tables as people really make them. See also test_against_r.py."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import course_lib as cl
from course_lib import spline, standardise
from support.fits import glm, mnlogit

BIRTHS, BUDWORM = cl.load("birthwt"), cl.load("budworm")
MADE = {
    "smoke * age": ("smoke", "age"),
    "smoke * (age - 23)": ("smoke", "age"),
    "age * smoke": ("age", "smoke"),
    "(age - 23) * (lwt - 130)": ("age", "lwt"),
    "lwt ** 2": ("lwt", "age"),
    "(lwt - 130) ** 2": ("lwt", "age"),
    "abs(lwt - 130)": ("lwt", "age"),
    "log(lwt)": ("lwt", "age"),
    "lwt ** 3 // 1e5": ("lwt", "age"),
    "lwt / age ** 2": ("lwt", "age"),
    "smoke * log(lwt)": ("lwt", "smoke"),
    "1 * (age > 25)": ("age", "lwt"),
    "smoke * ftv": ("smoke", "age"),
}


@pytest.mark.parametrize("expression", MADE)
def test_a_column_that_was_made_from_the_varied_one_is_refused(expression):
    varied, other = MADE[expression]
    data = BIRTHS.assign(made=BIRTHS.eval(expression, engine="python"))
    fit = glm(f"low ~ {varied} + {other} + made", data)
    with pytest.raises(ValueError, match=f"'made' (was )?made from '{varied}'"):
        standardise(fit, varied, data[varied].quantile([0.1, 0.9], "lower"))


def test_bands_indicators_and_a_small_table_are_refused_too():
    bands = BIRTHS.assign(band=pd.cut(BIRTHS["age"], [0, 20, 25, 50], labels=[*"cab"]))
    indicators = pd.get_dummies(BIRTHS, columns=["race"], dtype=int)
    moths = BUDWORM.eval("ldose = log(dose)\nproduct = sex * ldose", engine="python")
    for fit, column, values in [
        (glm("low ~ age + band", bands.astype({"band": str})), "age", [20, 30]),
        (glm("low ~ race_black + race_other", indicators), "race_other", [0, 1]),
        (glm("r + I(n - r) ~ sex + ldose + product", moths), "ldose", [1, 2]),
        (glm("r + I(n - r) ~ sex + ldose + product", moths), "sex", [0, 1]),
        (glm("r + I(n - r) ~ dose + ldose", moths), "dose", [1, 2]),
    ]:
        with pytest.raises(ValueError, match="made from"):
            standardise(fit, column, values)


def test_both_ways_on_from_that_refusal_give_the_same_right_answer():
    by_hand = glm("low ~ lwt + lwt2", BIRTHS.eval("lwt2 = lwt ** 2"))
    pairs = standardise(by_hand, ["lwt", "lwt2"], [(100, 100**2), (160, 160**2)])
    written = standardise(glm("low ~ lwt + I(lwt**2)", BIRTHS), "lwt", [100, 160])
    assert_allclose(pairs.difference, written.difference, rtol=1e-5)
    product = standardise(glm("low ~ smoke * age", BIRTHS), "smoke", [0, 1])
    assert product.difference["estimate"].item() == pytest.approx(0.150, abs=5e-4)


@pytest.mark.parametrize("seed", range(12))
def test_columns_that_are_only_correlated_are_not_refused(seed):
    rng = np.random.default_rng(seed)
    size, clinics = rng.choice([60, 400]), rng.choice([8, 14])
    clinic, x = rng.integers(clinics, size=size), rng.normal(size=size)
    data = pd.DataFrame(
        {
            "x": x,
            "twin": x + 0.05 * rng.normal(size=size),
            "exposed": 1 * (x + rng.normal(size=size) > 0),
            "count": rng.poisson(np.exp(x / 2)),
            "beds": rng.integers(50, 900, clinics)[clinic],
            "urban": clinic % 2,
            "clinic": clinic,
            "y": rng.integers(2, size=size),
        }
    )
    names = ["x", "twin", "exposed", "count", "beds", "urban"]
    family = sm.families.Binomial()
    fit = smf.gee("y ~ " + " + ".join(names), "clinic", data, family=family).fit()
    for name in names:
        values = [data[name].min(), data[name].max()]
        assert np.isfinite(standardise(fit, name, values).table).all(axis=None)


def test_a_switch_at_a_threshold_can_be_varied_while_its_score_is_held():
    data = BIRTHS.assign(older=1 * (BIRTHS["age"] > 25))
    fit = glm("low ~ age + older", data)
    risks = standardise(fit, "older", [0, 1]).table["estimate"]
    assert_allclose(risks, [fit.predict(data.assign(older=v)).mean() for v in (0, 1)])


def test_grouped_rows_without_their_counts_are_refused_and_new_people_count_once():
    table = cl.group(BIRTHS, "low", ["smoke", "race"])
    fit = glm("r + I(n - r) ~ smoke + race", table)
    for rows in (table, table[1:], table[::-1].reset_index(drop=True)):
        with pytest.raises(ValueError, match="lack the response"):
            standardise(fit, "smoke", [0, 1], rows[["smoke", "race"]])
    people = standardise(fit, "smoke", [0, 1], BIRTHS[["race"]])
    assert_allclose(people.table, standardise(fit, "smoke", [0, 1], table).table)
    each = standardise(fit, "smoke", [0], table[["race"]], weights=1).table
    assert_allclose(each["estimate"], fit.predict(table.assign(smoke=0)).mean())


def test_the_interval_covers_the_populations_risk_when_covariates_are_strong():
    rng = np.random.default_rng(0)
    truth = expit(3 * rng.normal(size=400_000) + 0.5).mean()
    errors = {"sampled": [], "fixed": []}
    for _ in range(100):
        data = pd.DataFrame({"x": rng.normal(size=300), "arm": [0, 1] * 150})
        data["y"] = rng.binomial(1, expit(3 * data["x"] + 0.5 * data["arm"]))
        fit = smf.logit("y ~ x + arm", data).fit(disp=False)
        for name, rows in [("sampled", None), ("fixed", data)]:
            risk = standardise(fit, "arm", [1], rows).table.iloc[0]
            errors[name].append((risk["estimate"] - truth) / risk["se"])
    assert np.std(errors["sampled"]) == pytest.approx(1, abs=0.12)
    assert np.std(errors["fixed"]) > 1.15 * np.std(errors["sampled"])


def test_true_and_false_weights_choose_a_subgroup_that_is_still_a_sample():
    table = cl.group(BIRTHS, "low", ["smoke", "race", "ui"])
    grouped = glm("r + I(n - r) ~ smoke + race + ui", table)
    single = glm("low ~ smoke + race + ui", BIRTHS)
    chosen = standardise(single, "smoke", [0, 1], weights=BIRTHS["ui"] == 0).table
    fixed = standardise(single, "smoke", [0, 1], BIRTHS.query("ui == 0")).table
    assert_allclose(chosen["estimate"], fixed["estimate"])
    assert (chosen["se"] > fixed["se"]).all()
    same = standardise(grouped, "smoke", [0, 1], weights=table["ui"] == 0).table
    assert_allclose(same, chosen)


@pytest.mark.parametrize("column", [BIRTHS["smoke"], BIRTHS["smoke"] == 1])
@pytest.mark.parametrize("term", ["smoke", "C(smoke)"])
def test_values_can_be_written_in_any_plain_way(column, term):
    fit = glm(f"low ~ {term} + age", BIRTHS.assign(smoke=column))
    expected = standardise(glm("low ~ smoke + age", BIRTHS), "smoke", [0, 1]).table
    as_text = [str(value) for value in sorted(column.unique().tolist())]
    for values in ([False, True], [0, 1], [0.0, 1.0], as_text):
        assert_allclose(standardise(fit, "smoke", values).table, expected)


def test_a_column_from_pd_cut_takes_its_intervals_or_their_text():
    data = BIRTHS.assign(band=pd.cut(BIRTHS["age"], [10, 20, 25, 50]))
    fit, bands = glm("low ~ band + lwt", data), data["band"].cat.categories
    by_code = glm("low ~ C(band) + lwt", data.assign(band=data["band"].cat.codes))
    expected = standardise(by_code, "band", [0, 1, 2]).table
    for values in (bands, list(bands), ["(10, 20]", "(20, 25]", "(25, 50]"]):
        assert_allclose(standardise(fit, "band", values).table, expected)
    assert len(standardise(fit, "lwt", [100, 150]).table) == 2
    assert len(cl.delta_band(fit, {"band": "(20, 25]", "lwt": 100})) == 1


@pytest.mark.parametrize("index", [None, [7] * len(BIRTHS)])
def test_a_gee_leaves_out_the_rows_that_have_no_group(index):
    data = BIRTHS.assign(ward=(BIRTHS.index % 30).where(BIRTHS.index % 17 > 0))
    data = data if index is None else data.set_axis(index)
    gappy, whole = (
        smf.gee("low ~ smoke + age", "ward", rows, family=sm.families.Binomial()).fit()
        for rows in (data, data.dropna())
    )
    assert_allclose(*(standardise(f, "smoke", [0, 1]).table for f in (gappy, whole)))


def test_firths_risks_are_not_inflated_for_a_rare_event():
    rng = np.random.default_rng(1)
    data = pd.DataFrame(rng.normal(size=(1000, 7))).add_prefix("x")
    data["arm"], data["y"] = data.index % 2, 1 * (data.index < 12)
    fit = cl.firth("y ~ " + " + ".join(data.columns[:-1]), data)
    assert fit.predict().sum() == pytest.approx(12)
    risks = standardise(fit, "arm", [0, 1]).table["estimate"]
    assert risks.mean() == pytest.approx(0.012, rel=0.01)
    assert_allclose(cl.delta_band(fit, data[:3])["estimate"], fit.predict(data[:3]))


def test_classes_agree_with_statsmodels_and_add_up_to_one():
    data = cl.load("arthritis")
    labels = ["None", "Some", "Marked"]
    data["grade"] = pd.Categorical(
        data["Improved"].str.title().fillna("None"), labels, True
    )
    data["code"] = data["grade"].cat.codes
    model = OrderedModel.from_formula("grade ~ Treatment + Age", data, distr="logit")
    ordered = model.fit(method="newton", disp=False)
    arms = sorted(data["Treatment"].unique())
    for fit, outcomes in [
        (ordered, labels),
        (mnlogit("code ~ Treatment + Age", data), [0, 1, 2]),
    ]:
        tables = [
            standardise(fit, "Treatment", arms, outcome=k).table for k in outcomes
        ]
        theirs = [fit.predict(data.assign(Treatment=arm)).mean() for arm in arms]
        assert_allclose(np.transpose([t["estimate"] for t in tables]), theirs)
        better = standardise(fit, "Treatment", arms, outcome=outcomes[1:]).table
        assert_allclose(better[["lower", "upper"]], 1 - tables[0][["upper", "lower"]])
        assert_allclose(cl.pool([better] * 2)[better.columns], better)
        for outcome, cause in [
            (None, "which class"),
            (9, "Unknown"),
            (outcomes, "not all"),
        ]:
            with pytest.raises(ValueError, match=cause):
                standardise(fit, "Treatment", arms, outcome=outcome)
    far = cl.delta_band(ordered, {"Treatment": arms[0], "Age": [-1e5, 1e5]}, "Some")
    assert np.isfinite(far).all(axis=None) and (far["estimate"] < 1e-100).all()


def test_spline_names_the_engine_that_it_needs(monkeypatch):
    from statsmodels.formula import options

    monkeypatch.setattr(options, "formula_engine", "formulaic")
    with pytest.raises(Exception, match="formula_engine = 'patsy'"):
        smf.logit("low ~ spline(lwt)", BIRTHS)
