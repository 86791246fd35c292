"""From `impute` to `pool`: the right answer on awkward tables, or a refusal."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy.special import expit

import course_lib as cl
from course_lib import impute, pool, spline
from support.fits import glm, mnlogit


def logit(formula, table):
    return smf.logit(formula, table).fit(disp=False)


def pooled_ratios(formula, tables):
    return pool([cl.odds_ratios(logit(formula, table)) for table in tables])


def weighed(size=3000):
    """The odds ratio is 1.2 for each unit of BMI. Two fifths of the weights are lost."""
    rng = np.random.default_rng(0)
    bmi, height = rng.normal(27, 4, size), rng.normal(1.7, 0.1, size)
    y = rng.binomial(1, expit(np.log(1.2) * (bmi - 27)))
    full = pd.DataFrame({"y": y, "bmi": bmi, "height": height})
    return full, full.assign(bmi=full["bmi"].mask(rng.random(size) < 0.4))


@pytest.mark.parametrize(
    "beside",
    [
        lambda d: d["bmi"] - 25,
        lambda d: np.log(d["bmi"]),
        lambda d: np.log(d["bmi"]).round(2),
        lambda d: (d["bmi"] - 27) ** 2,
        lambda d: pd.cut(d["bmi"], [0, 25, 30, 99]),
        lambda d: d["bmi"] * d["height"] ** 2,
    ],
)
@pytest.mark.parametrize("first", [False, True])
def test_a_column_that_was_made_from_an_incomplete_one_does_no_harm(beside, first):
    full, data = weighed()
    data.insert(0 if first else 3, "made", beside(data))
    found = pooled_ratios("y ~ bmi", impute(data, 5, rng=0))["estimate"].item()
    assert found == pytest.approx(
        np.exp(logit("y ~ bmi", full).params["bmi"]), abs=0.02
    )


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("site", ["a", "c"])
def test_a_site_that_never_measured_and_a_flag_for_missing_give_average_values(
    site, order
):
    full, _ = weighed(2000)
    data = full.assign(site=np.repeat([*"abcd"], 500))
    data["bmi"] = data["bmi"].mask(data["site"] == site)
    flagged = data.drop(columns="site").assign(flag=data["bmi"].isna())
    for table in (data[::order], flagged[::order]):
        drawn = [t["bmi"][table["bmi"].isna()] for t in impute(table, 4, rng=0)]
        assert np.mean(drawn) == pytest.approx(27, abs=0.5)


@pytest.mark.parametrize("formula", [None, "y ~ np.log(crp) + age"])
def test_a_skewed_column_stays_positive_and_its_log_has_the_right_slope(formula):
    rng = np.random.default_rng(3)
    age = rng.normal(size=4000)
    crp = np.exp(0.4 * age + rng.normal(size=4000))
    y = rng.binomial(1, expit(np.log(crp) + 0.3 * age - 1))
    full = pd.DataFrame({"y": y, "age": age, "crp": crp})
    data = full.assign(crp=full["crp"].mask(rng.random(4000) < expit(y + age - 1)))
    tables = impute(data, 5, formula=formula, rng=0)
    assert all(table["crp"].isin(data["crp"]).all() for table in tables)
    ratios = pooled_ratios("y ~ np.log(crp) + age", tables)
    assert ratios["estimate"].iloc[0] == pytest.approx(np.e, abs=0.15)


def curved(size):
    """x has no effect, but shares a curve in z with the response."""
    rng = np.random.default_rng(4)
    z = rng.normal(size=size)
    x = rng.binomial(1, expit(-0.5 + 0.4 * z + 0.4 * z**2))
    y = rng.binomial(1, expit(-1.5 + 0.3 * z + 0.5 * z**2))
    full = pd.DataFrame({"y": y, "x": x, "z": z})
    lost = rng.random(size) < expit(-1.5 + 0.8 * y + 0.7 * x)
    return full, full.assign(z=full["z"].mask(lost))


def test_a_curve_in_a_confounder_creates_no_effect():
    full, data = curved(20_000)
    formula = "y ~ x + spline(z)"

    def gap(table):
        return cl.standardise(logit(formula, table), "x", [0, 1]).difference

    found = pool([gap(table) for table in impute(data, 4, formula=formula, rng=0)])
    assert found["estimate"].item() == pytest.approx(
        gap(full)["estimate"].item(), abs=0.005
    )


def test_an_interaction_between_two_incomplete_columns_is_kept():
    rng = np.random.default_rng(5)
    full = pd.DataFrame({"x": rng.normal(size=5000), "z": rng.integers(2, size=5000)})
    full["y"] = rng.binomial(1, expit(full["x"] * (2 * full["z"] - 1)))
    data = full.mask(rng.random(full.shape) < 0.2)
    tables = impute(data, 4, formula="y ~ x * z", rng=0)
    found = np.log(pooled_ratios("y ~ x * z", tables)["estimate"].iloc[-1])
    assert found == pytest.approx(logit("y ~ x * z", full).params["x:z"], abs=0.12)


def with_extras():
    _, data = curved(600)
    rng = np.random.default_rng(0)
    return data.assign(age=rng.uniform(20, 80, 600), grade=rng.integers(5, size=600))


@pytest.mark.parametrize(
    ("options", "analysis"),
    [
        ({}, "y ~ x + z + age"),
        ({}, "y ~ C(x) + center(z) + spline(age) + x:age + C(grade)"),
        ({}, "ill ~ x + tenfold + older"),
        ({"by": "x"}, "y ~ x * z"),
        ({"formula": "y ~ x * spline(z)"}, "y ~ C(x) * spline( z ) + age"),
        ({"formula": "y ~ x * spline(z)"}, "ill ~ x * tenfold"),
    ],
)
def test_an_analysis_that_the_imputation_supports_is_pooled(options, analysis):
    made = "ill = 1 - y\ntenfold = 10 * z\nolder = age > 50"
    tables = [t.eval(made) for t in impute(with_extras(), 2, rng=0, **options)]
    assert len(pooled_ratios(analysis, pickle.loads(pickle.dumps(tables))))


@pytest.mark.parametrize(
    ("options", "analysis", "cause"),
    [
        ({}, "y ~ x + spline(z)", r"term spline\(z\).*formula='y ~ x \+ spline\(z\)'"),
        ({}, "y ~ x * z", "term x:z"),
        ({}, "y ~ x + I(z > 1)", "did not have the term"),
        ({}, "y ~ z + square", "term square.*made afterwards.*both to impute"),
        ({}, "y ~ z + product", "uses 'product', but impute had no.*x:z"),
        ({}, "other ~ z", "uses 'other', but impute had no"),
        ({"by": "x"}, "y ~ z * age", "term z:age"),
        ({"formula": "y ~ x * z"}, "y ~ x * z + I(z**2)", "did not have the term"),
        ({"formula": "y ~ age * z"}, "x ~ age * z", "term age:z"),
    ],
)
def test_an_analysis_that_the_imputation_cannot_support_is_refused(
    options, analysis, cause
):
    made = "square = z ** 2\nproduct = z * age\nother = index % 2"
    tables = [t.eval(made) for t in impute(with_extras(), 2, rng=0, **options)]
    with pytest.raises(ValueError, match=cause):
        pooled_ratios(analysis, tables)


def test_numbered_classes_need_the_formula_for_a_multinomial_fit():
    def pooled(**options):
        tables = impute(with_extras(), 2, rng=0, **options)
        return pool(
            [cl.delta_band(mnlogit("grade ~ z", t), {"z": 0}, 3) for t in tables]
        )

    with pytest.raises(ValueError, match="classes of 'grade' for numbers"):
        pooled()
    assert pooled(formula="grade ~ z")["estimate"].item() == pytest.approx(
        0.2, abs=0.04
    )


@pytest.mark.filterwarnings("ignore:invalid value")
def test_fits_that_lost_rows_are_not_pooled():
    tables = impute(with_extras(), 2, rng=0)
    for formula, changed in [
        ("y ~ np.log(z)", tables),
        ("y ~ z + age", [t.assign(age=t["age"].mask(t.index < 9)) for t in tables]),
    ]:
        with pytest.raises(ValueError, match=r"lost \d+ rows"):
            pooled_ratios(formula, changed)


def test_pooled_firth_limits_lie_among_the_tables_own():
    patients = cl.load("endometrial")
    patients["PI"] = patients["PI"].mask(patients.index.isin([3, 22, 40]))
    fits = [cl.firth("HG ~ NV + PI + EH", t) for t in impute(patients, 3, rng=0)]
    tables = [cl.odds_ratios(fit) for fit in fits]
    lowest = [table["lower"].iloc[0] for table in tables]
    pooled = pool([table.loc["NV"] for table in tables])
    assert 1 < min(lowest) <= pooled["lower"].item() <= max(lowest)
    same = pool([tables[0]] * 2, level=0.9)[["lower", "upper"]]
    np.testing.assert_allclose(same, np.exp(cl.profile_ci(fits[0], 0.9)[1:]), rtol=1e-4)
    with pytest.raises(ValueError, match="were changed"):
        pool([2 * table for table in tables])


def test_dates_and_whole_numbers_are_imputed_as_they_are():
    data = with_extras()
    data["seen"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(
        data["age"].round(), "D"
    )
    data["seen"] = data["seen"].mask(data.index % 5 == 0)
    data["grade"] = data["grade"].astype("Int64").mask(data.index % 7 == 0)
    (table,) = impute(data, 1, rng=0)
    assert table.dtypes.equals(data.dtypes) and table.notna().all(axis=None)
    assert table["seen"].astype("int64").corr(table["age"]) > 0.97


@pytest.mark.parametrize(
    ("change", "formula", "cause"),
    [
        (lambda d: d, "x + z", "with its response"),
        (lambda d: d, "y ~ weight", "uses no column of data"),
        (lambda d: d, "y ~ I(z / age)", "combines an incomplete column"),
        (lambda d: d, "y ~ np.log(z)", "log of a negative number"),
        (lambda d: d, "y ~ np.log(grade)", "infinite"),
        (
            lambda d: d.assign(on=d["age"].map("day {:.1f}".format)),
            None,
            "pd.to_datetime",
        ),
        (
            lambda d: d.assign(
                pain=pd.Categorical(d["x"].map({1: "Some"}), ["None", "Some"])
            ),
            None,
            "class 'None'.*keep_default_na",
        ),
    ],
)
def test_what_cannot_be_imputed_is_refused_by_name(change, formula, cause):
    with pytest.raises(ValueError, match=cause):
        impute(change(with_extras()), 1, formula=formula)


@pytest.mark.parametrize("partner", ["x", "age"])
@pytest.mark.parametrize("given", [False, True])
def test_a_hand_made_product_that_was_imputed_by_itself_is_not_pooled(partner, given):
    formula = f"y ~ z + {partner} + product"
    data = with_extras().eval(f"product = z * {partner}")
    tables = impute(data, 2, formula=formula if given else None, rng=0)
    with pytest.raises(ValueError, match="'product' was made from"):
        pooled_ratios(formula, tables)
    assert len(pooled_ratios(f"y ~ z + {partner}", tables)) == 2


def test_a_table_of_counts_must_be_made_into_rows_first():
    counts = with_extras().eval("high = (z > 0) + 0 * z")[["y", "x", "high"]]
    counts = counts.value_counts(dropna=False).reset_index()
    fits = [
        glm("y ~ high", t, freq_weights=t["count"]) for t in impute(counts, 2, rng=0)
    ]
    with pytest.raises(ValueError, match="a row for each individual"):
        pool([cl.odds_ratios(fit) for fit in fits])


def test_tables_that_were_rounded_saved_or_joined_are_not_pooled_on_the_wrong_scale():
    fits = [logit("y ~ x + z", table) for table in impute(with_extras(), 2, rng=0)]
    risks = [cl.standardise(fit, "x", [0, 1]) for fit in fits]
    saved = [pd.read_csv(io.StringIO(cl.odds_ratios(fit).to_csv())) for fit in fits]
    for tables, cause in [
        ([risk.table.round(2) for risk in risks], "was rounded"),
        ([pd.concat([risk.table, risk.ratio]) for risk in risks], "another scale"),
        (saved, "another scale"),
    ]:
        with pytest.raises(ValueError, match=cause):
            pool(tables)
