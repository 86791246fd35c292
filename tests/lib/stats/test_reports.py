"""From a fit to a report: what must hold on any data. See also test_against_r.py."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import stats
from scipy.special import expit
from statsmodels.discrete.conditional_models import ConditionalLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

import course_lib as cl
from course_lib import odds_ratios, pool, spline, standardise
from course_lib.stats.splines import place_knots
from support.fits import glm

HERDS = cl.load("cbpp").rename(columns={"incidence": "r", "size": "n"})
ANIMALS = cl.ungroup(HERDS)


def simulate(seed, size=300):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame(
        {
            "x": rng.normal(size=size),
            "arm": rng.choice(["a", "b", "c"], size),
            "flag": rng.random(size) < 0.5,
            "site": np.arange(size) // 10,
            "years": rng.integers(1, 4, size),
        }
    )
    eta = data["x"] + (data["arm"] == "b") + rng.normal(size=size)[data["site"]]
    return data.assign(y=rng.binomial(1, expit(eta)), events=rng.poisson(data["years"]))


def logit(formula, data):
    return smf.glm(formula, data, family=sm.families.Binomial()).fit(tol=1e-12)


def gee(formula, data, groups="site", **options):
    return smf.gee(formula, groups, data, family=sm.families.Binomial()).fit(**options)


def assert_same(one, other):
    for name in ("table", "difference", "ratio"):
        tables = getattr(one, name), getattr(other, name)
        pd.testing.assert_frame_equal(*(t.rename_axis(columns=None) for t in tables))


@pytest.mark.parametrize("seed", range(3))
def test_grouping_changes_nothing_for_all_rows_or_for_some(seed):
    data = simulate(seed).assign(x=lambda d: d["x"].round())
    groups = cl.group(data, "y", ["x", "arm"])
    single, grouped = (
        logit("y ~ arm * x", data),
        logit("r + I(n - r) ~ arm * x", groups),
    )
    assert_same(*(standardise(f, "arm", ["a", "b"]) for f in (single, grouped)))
    wanted = standardise(single, "arm", ["a", "b"], data.query("x > 0"))
    some = groups.query("x > 0")
    assert_same(wanted, standardise(grouped, "arm", ["a", "b"], some))
    some = some.reset_index(drop=True)
    assert_same(wanted, standardise(grouped, "arm", ["a", "b"], some, weights="n"))
    with pytest.raises(ValueError, match="keep its index"):
        standardise(grouped, "arm", ["a", "b"], some)


@pytest.mark.parametrize("fitter", [logit, gee])
def test_the_rows_that_a_fit_dropped_are_not_averaged_over(fitter):
    data = simulate(0).set_axis([7] * 300)
    data["y"] = data["y"].where(data["x"] < 1)
    data["x"] = data["x"].where(data["x"] > -2)
    fits = [fitter("y ~ arm + x", d) for d in (data.reset_index(), data.dropna())]
    assert_same(*(standardise(fit, "arm", ["a", "c"]) for fit in fits))


def test_one_row_gives_the_band_and_several_columns_can_be_set():
    fit = gee("y ~ arm + x + flag", simulate(1), cov_type="bias_reduced")
    new = {"arm": ["a", "b"], "x": [0, 1], "flag": True}
    result = standardise(fit, ["arm", "x"], [("a", 0), ("b", 1)], {"flag": [True]})
    np.testing.assert_allclose(result.table, cl.delta_band(fit, new))
    ratios = odds_ratios(fit).dropna()
    np.testing.assert_allclose(ratios["se"] / ratios["estimate"], fit.bse[1:])


def test_a_poisson_gee_gives_a_rate_for_one_unit_of_exposure():
    data = simulate(2)
    model = smf.gee(
        "events ~ arm", "site", data, family=sm.families.Poisson(), exposure=data.years
    )
    totals = data.groupby("arm")[["events", "years"]].sum()
    table = standardise(model.fit(), "arm", totals.index).table
    np.testing.assert_allclose(table["estimate"], totals["events"] / totals["years"])


def test_clusters_that_do_not_differ_give_the_plain_result():
    data = pd.concat([simulate(3, 40).assign(site=i) for i in range(5)])
    plain = logit("y ~ x", data.reset_index())
    mixed = cl.random_intercept(plain, "site")
    assert mixed.sd == 0
    assert_same(*(standardise(fit, "x", [0, 1]) for fit in (plain, mixed)))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("years", [1, 2]), "uses no column 'years'"),
        (("arm", "a"), "must be a list"),
        (("arm", []), "must be a list"),
        (("arm", ["a", "z"]), "'z'"),
        (("x", [0, np.nan]), "missing"),
        ((["arm", "x"], ["a", "b"]), "must be a tuple"),
        (("arm", ["a"], {"years": [1]}), "data has no column 'x'"),
        (("arm", ["a"], {"x": []}), "at least one row"),
    ],
)
def test_standardise_names_what_is_wrong(arguments, message):
    with pytest.raises(ValueError, match=message):
        standardise(logit("y ~ arm + x", simulate(0)), *arguments)


def test_standardise_needs_the_table_and_the_formula_that_were_fitted():
    data = simulate(0)
    fit = logit("y ~ arm + x", data)
    data["x"] *= 10
    with pytest.raises(ValueError, match="changed since the fit"):
        standardise(fit, "arm", ["a"])
    bare = sm.Logit(data["y"], sm.add_constant(data[["x"]])).fit(disp=False)
    assert list(odds_ratios(bare).index) == [("x", "per unit")]
    with pytest.raises(ValueError, match="no formula"):
        standardise(bare, "x", [0])


def test_each_ratio_is_labelled_with_what_it_compares():
    fit = logit("y ~ C(arm, Treatment('b')) * flag + x + I(x**2) + years", simulate(0))
    table = odds_ratios(fit)["estimate"]
    assert list(table.index) == [
        ("arm", "b (reference)"),
        ("arm", "a, at flag = False"),
        ("arm", "c, at flag = False"),
        ("flag", "False (reference)"),
        ("flag", "True, at arm = b"),
        ("arm:flag", "a, True (interaction)"),
        ("arm:flag", "c, True (interaction)"),
        ("x", "a curve: see standardise"),
        ("years", "per unit"),
    ]
    new = pd.DataFrame({"arm": ["b", "c"], "flag": False, "x": 0, "years": 1})
    odds = fit.predict(new) / (1 - fit.predict(new))
    assert table.iloc[2] == pytest.approx(odds[1] / odds[0])
    assert table.iloc[0] == 1 and np.isnan(table.iloc[7])


@pytest.mark.parametrize("terms", ["0 + arm", "C(arm, Sum)"])
def test_coefficients_that_are_not_ratios_are_refused(terms):
    with pytest.raises(ValueError, match="no reference level"):
        odds_ratios(logit(f"y ~ {terms}", simulate(0)))


def test_the_table_says_what_its_ratios_compare():
    def ratios(link):
        family = sm.families.Binomial(getattr(sm.families.links, link)())
        return odds_ratios(smf.glm("y ~ flag", simulate(0), family=family).fit())

    names = [ratios(link).columns.name for link in ["Logit", "CLogLog"]]
    assert names == ["odds ratio for y = 1", "hazard ratio for y = 1"]
    with pytest.raises(ValueError, match="is not a ratio"):
        ratios("Probit")


def test_a_slope_within_each_group_is_not_called_an_interaction():
    table = odds_ratios(logit("y ~ flag + flag:x", simulate(0)))
    assert list(table.loc["flag:x"].index) == ["False", "True"]


def test_a_fit_that_uses_t_gets_intervals_from_t():
    model = smf.glm("r + I(n - r) ~ period", HERDS, family=sm.families.Binomial())
    fit = model.fit(scale=2.2, use_t=True)
    limits = ["lower", "upper"]
    np.testing.assert_allclose(np.log(odds_ratios(fit)[limits]), fit.conf_int()[1:])
    for band in (
        cl.delta_band(fit, {"period": 0}),
        standardise(fit, "period", [0]).table,
    ):
        np.testing.assert_allclose(band[limits], expit(fit.conf_int()[:1]))


def test_few_clusters_can_have_intervals_from_t():
    fit = gee("y ~ period", ANIMALS, "herd", cov_type="bias_reduced")
    intercept, slope = np.transpose(stats.t.interval(0.95, 14, fit.params, fit.bse))
    limits = ["lower", "upper"]
    np.testing.assert_allclose(np.log(odds_ratios(fit, df=14)[limits]), [slope])
    band = cl.delta_band(fit, {"period": 0}, df=14)
    for table in (band, standardise(fit, "period", [0], df=14).table):
        np.testing.assert_allclose(table[limits], [expit(intercept)])


def test_firth_ratios_have_profile_limits():
    fit = cl.firth("HG ~ NV + PI + EH", cl.load("endometrial"))
    limits = np.log(odds_ratios(fit).loc["NV", ["lower", "upper"]])
    np.testing.assert_allclose(limits, [[0.61, 7.85]], atol=0.005)


def test_no_kind_of_separated_or_unfinished_fit_is_reported():
    data = simulate(0).assign(sure=lambda d: 1 * (d["x"] > 1) * d["y"])
    ordinal = OrderedModel.from_formula("years ~ x + arm", data, distr="logit")
    top = data.assign(sure=1 * (data["years"] == 3) * (data["x"] > 0))
    options = {
        "family": sm.families.Binomial(),
        "cov_struct": sm.cov_struct.Exchangeable(),
    }
    slow = smf.gee("y ~ x", "site", data, **options)
    with pytest.warns():
        separated = [
            gee("y ~ x + sure", data),
            ConditionalLogit.from_formula(
                "y ~ 0 + x + sure", data, groups="site"
            ).fit(),
            OrderedModel.from_formula("years ~ sure", top, distr="logit").fit(disp=0),
        ]
        unfinished = [ordinal.fit(maxiter=5, disp=0), slow.fit(maxiter=2)]
    for fit in separated:
        with pytest.raises(ValueError, match="separated"):
            odds_ratios(fit)
    for fit in unfinished:
        with pytest.raises(ValueError, match="did not converge"):
            odds_ratios(fit)


def test_a_spline_keeps_its_knots_for_new_data_and_is_straight_beyond_them():
    data = simulate(0)
    fit = logit("y ~ spline(x)", data)
    np.testing.assert_allclose(fit.predict(data[:3]), fit.fittedvalues[:3])
    far = fit.predict(pd.DataFrame({"x": [5, 6, 7]}), which="linear")
    assert np.diff(far, 2) == pytest.approx(0, abs=1e-9)
    assert cl.anova(logit("y ~ x", data), fit)["df"].iloc[1] == 2
    with pytest.raises(Exception, match="nothing before it"):
        logit("y ~ cl.spline(x)", data)


def test_ties_and_missing_values_lose_no_knot():
    x = pd.Series([0] * 80 + [*range(1, 20), None], dtype="Int64")
    knots = place_knots(x)
    assert len(np.unique(knots)) == 4
    columns = spline(x, knots)
    assert columns.iloc[-1].isna().all() and np.linalg.matrix_rank(columns[:-1]) == 3
    with pytest.raises(ValueError, match="has 3. Use fewer knots"):
        place_knots([1, 2, 3] * 9)
    with pytest.raises(ValueError, match="different knots"):
        spline(x, [1, 1, 2, 3])


def test_pooling_equal_tables_changes_nothing():
    fit = logit("y ~ arm + x", simulate(0))
    result = standardise(fit, "arm", ["a", "b"])
    rare = cl.delta_band(fit, {"arm": "a", "x": -12})
    for table in (
        result.table,
        result.difference,
        result.ratio,
        odds_ratios(fit),
        rare,
    ):
        pd.testing.assert_frame_equal(pool([table] * 3)[table.columns], table)


def test_a_pooled_bootstrap_band_stays_between_0_and_1():
    fit = logit("y ~ x", simulate(0))
    bands = [
        cl.bootstrap_band(fit, {"x": [-12]}, draws=50, rng=s).table for s in (1, 2)
    ]
    assert pool(bands)["lower"].item() > 0


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("y ~ Age (years)", r'Write Q\("Age \(years\)"\)'),
        ("Ill? ~ stage of it", "cannot read the name"),
        ("y ~ x + gaps", r"\['gaps'\] have missing values.*impute"),
        ('y ~ Q("stage of it")', r"\['stage of it'\] have missing"),
        ("y ~ np.log(x)", "log of a negative number"),
        ("y ~ absent", "Cannot use the formula"),
    ],
)
@pytest.mark.filterwarnings("ignore:invalid value")
def test_firth_names_the_real_fault_in_a_formula(formula, message):
    data = simulate(0).assign(gaps=lambda d: d["x"].mask(d["flag"]))
    odd = {"Age (years)": data["years"], "Ill?": data["y"], "stage of it": data["gaps"]}
    with pytest.raises(ValueError, match=message):
        cl.firth(formula, data.assign(**odd))


def test_standardise_takes_one_row_as_a_dict_and_names_a_missing_value():
    fit = logit("y ~ arm + x", simulate(0))
    one = standardise(fit, "arm", ["b"], data={"x": 1}).table
    np.testing.assert_allclose(one, cl.delta_band(fit, {"arm": "b", "x": 1}))
    with pytest.raises(ValueError, match="values cannot hold a missing"):
        standardise(fit, "arm", ["a", np.nan])
    with pytest.raises(ValueError, match="successes with r="):
        cl.ungroup(cl.load("cbpp"))


def test_pool_names_what_is_wrong():
    fit = logit("y ~ arm + x", simulate(0))
    result = standardise(fit, "arm", ["a", "b"])
    for given in ([fit, fit], [result, result], [result.table], result.table, fit):
        with pytest.raises(ValueError, match="two or more tables"):
            pool(given)
    with pytest.raises(ValueError, match="different rows or quantities"):
        pool([result.difference, result.ratio])
    with pytest.raises(ValueError, match="its fit failed"):
        pool([result.table, result.table.assign(se=np.nan)])


def test_mixed_fits_are_compared_only_with_their_like():
    plain, smaller = (glm(f"r + I(n - r) ~ {x}", HERDS) for x in ("period", "1"))
    mixed = cl.random_intercept(plain, "herd")
    for other, message in [
        (plain, "halve its chi-squared"),
        (cl.random_intercept(smaller, HERDS["herd"] // 2), "different clusters"),
        (cl.random_intercept(smaller, "herd", points=1), "different errors"),
    ]:
        with pytest.raises(ValueError, match=message):
            cl.anova(other, mixed)


USES = {
    "anova": lambda fit: cl.anova(fit, fit),
    "bootstrap_band": lambda fit: cl.bootstrap_band(fit, {"period": 1}, draws=2),
    "delta_band": lambda fit: cl.delta_band(fit, {"period": 1}, outcome=1),
    "goodness_of_fit": cl.goodness_of_fit,
    "is_separated": cl.is_separated,
    "odds_ratios": odds_ratios,
    "profile_ci": cl.profile_ci,
    "random_intercept": lambda fit: cl.random_intercept(fit, "herd"),
    "standardise": lambda fit: standardise(fit, "period", [1, 2], outcome=1),
}
FITS = {
    "firth": lambda: cl.firth("y ~ period", ANIMALS),
    "gee": lambda: gee("y ~ period", ANIMALS, "herd"),
    "mixed": lambda: cl.random_intercept(glm("r + I(n - r) ~ period", HERDS), "herd"),
    "survey": lambda: cl.survey("y ~ period", ANIMALS, clusters="herd"),
    "poisson": lambda: smf.poisson("r ~ period", HERDS).fit(disp=0),
    "negbin": lambda: smf.negativebinomial("r ~ period", HERDS).fit(disp=0),
    "ordinal": lambda: OrderedModel.from_formula(
        "r ~ period", HERDS.assign(r=HERDS["r"].clip(upper=2)), distr="logit"
    ).fit(method="newton", disp=0),
}


@pytest.mark.parametrize("kind", FITS)
def test_a_refusal_advises_only_what_works_for_that_fit(kind):
    fit, refusals = FITS[kind](), {}
    for name, use in USES.items():
        try:
            use(fit)
        except ValueError as error:
            if "same model" not in str(error):
                refusals[name] = str(error)
    assert refusals
    for message in refusals.values():
        advised = set(re.findall(r"\w+", message)) & set(USES)
        assert advised and not advised & set(refusals) - {"random_intercept"}, message
        for method in re.findall(r"its (\w+)\(\)", message):
            assert getattr(fit, method)() is not None


@pytest.mark.parametrize("name", USES)
def test_a_gee_that_ignores_its_trials_is_refused_by_name(name):
    with pytest.raises(ValueError, match="two-column response.*ungroup"):
        USES[name](gee("r + I(n - r) ~ period", HERDS, "herd"))
