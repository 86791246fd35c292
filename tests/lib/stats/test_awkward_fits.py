"""Fits on which a plausible wrong number is easy to give."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy import optimize, special, stats
from statsmodels.gam.api import BSplines, GLMGam

import course_lib as cl
from course_lib.stats import penalised
from support.fits import glm, mnlogit, voters

pytestmark = pytest.mark.filterwarnings("ignore")

BUDWORM, BIRTHS, CBPP = cl.load("budworm"), cl.load("birthwt"), cl.load("cbpp")
COUNTS = "r + I(n - r) ~ "
BANDS = [cl.delta_band, lambda *args: cl.bootstrap_band(*args, draws=5, rng=0).table]


def yearly(first=1990):
    z = np.linspace(-1, 1, 31)
    r = np.random.default_rng(0).binomial(40, special.expit(z - z**2 + z**3))
    return pd.DataFrame({"year": first + np.arange(31.0), "z": z, "r": r, "n": 40})


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize(
    "term", ["year - year.min()", "year / year.max()", "year.rank()", "year.cumsum()"]
)
def test_a_term_that_depends_on_other_rows_is_refused_in_any_order(band, term):
    rows = cl.ungroup(yearly())
    for data in (rows, rows[::-1]):
        with pytest.raises(ValueError, match="other rows"):
            band(mnlogit(f"y ~ I({term})", data), {"year": [2015]}, 1)
        with pytest.raises(ValueError, match="other rows"):
            band(glm(f"y ~ I({term})", data), {"year": [2015]})


def test_new_data_are_coded_with_quoted_names_factors_and_gaps_in_the_fit():
    data = BIRTHS.rename(columns={"lwt": "mother lb"}).set_axis([7] * len(BIRTHS))
    data["age"] = data.age.mask(np.arange(len(data)) % 20 == 0)
    data["race"] = data.race.astype("category")
    data = data.reset_index(drop=True)[::-1]
    fit = glm(
        "low ~ np.log(Q('mother lb')) + C(race) + center(np.nan_to_num(age)) + age:smoke",
        data,
    )
    new = data.dropna()[:3]
    assert_allclose(cl.delta_band(fit, new), fit.get_prediction(new).summary_frame())
    with pytest.raises(ValueError, match="no column 'mother lb'"):
        cl.delta_band(fit, new.drop(columns="mother lb"))


@pytest.mark.parametrize("first", [3e7, 1e9])
@pytest.mark.parametrize("call", [cl.goodness_of_fit, cl.profile_ci])
def test_a_column_lost_to_rounding_is_refused_with_advice_to_rescale(first, call):
    with pytest.raises(ValueError, match="rescale"):
        call(glm(COUNTS + "year + I(year**2)", yearly(first)))


def test_a_cubic_in_calendar_year_is_nested_and_has_its_true_deviance():
    def table(x):
        terms = ["1", x, f"{x} + I({x}**2) + I({x}**3)"]
        return cl.anova(*(glm(COUNTS + rhs, yearly()) for rhs in terms))

    assert_allclose(table("year"), table("z"), rtol=1e-5)


def test_a_multinomial_cubic_in_calendar_year_has_its_true_deviance():
    data = voters().assign(born=lambda table: 1996 - table.age)
    null = mnlogit("party ~ 1", data)
    raw = cl.anova(null, mnlogit("party ~ born + I(born**2) + I(born**3)", data))
    tidy = mnlogit("party ~ bs(born, df=3)", data)
    assert raw["deviance"].iloc[1] == pytest.approx(tidy.llr, abs=1e-4)


@pytest.mark.parametrize("code", [1e5, 1e9, 1e11, 1e13, 1e17])
def test_a_wild_outlier_that_stalls_the_fit_is_not_taken_for_the_peak(code):
    # The slope is negative, so a very heavy mother with low = 0 adds nothing.
    data = BIRTHS.assign(lwt=BIRTHS.lwt.astype(float))
    data.loc[0, ["lwt", "low"]] = code, 0
    fit, rest = glm("low ~ lwt", data), glm("low ~ lwt", data[1:])
    for call in (
        lambda: cl.goodness_of_fit(fit).deviance,
        lambda: cl.anova(glm("low ~ 1", data), fit)["resid_deviance"].iloc[1],
    ):
        try:
            assert call() == pytest.approx(rest.deviance, abs=1e-3)
        except ValueError as error:
            assert code > 1e9 and "rescale" in str(error)


def test_an_aliased_term_costs_no_degree_of_freedom():
    fit = glm(COUNTS + "year + I(2020 - year)", yearly())
    assert repr(cl.goodness_of_fit(fit)) == repr(
        cl.goodness_of_fit(glm(COUNTS + "z", yearly()))
    )


def test_a_log_link_with_exposure_has_the_fits_own_deviance():
    data = yearly().assign(weeks=np.linspace(1, 3, 31), n=400)
    fit = glm(COUNTS + "z", data, "Log", exposure=data.weeks)
    assert cl.goodness_of_fit(fit).deviance == pytest.approx(fit.deviance)


def test_newtons_method_gives_what_irls_gives():
    model = smf.glm(COUNTS + "sex + dose", BUDWORM, family=sm.families.Binomial())
    newton, irls, null = (
        model.fit(method="newton"),
        model.fit(),
        glm(COUNTS + "1", BUDWORM),
    )
    assert repr(cl.goodness_of_fit(newton)) == repr(cl.goodness_of_fit(irls))
    assert_allclose(cl.anova(null, newton), cl.anova(null, irls))
    assert_allclose(cl.profile_ci(newton), cl.profile_ci(irls))


def test_one_family_object_may_serve_several_models():
    family = sm.families.Binomial()
    fit = smf.glm(COUNTS + "dose", BUDWORM, family=family).fit()
    smf.glm(COUNTS + "z", yearly(), family=family).fit()
    expected = glm(COUNTS + "dose", BUDWORM).deviance
    assert cl.goodness_of_fit(fit).deviance == pytest.approx(expected)


def births(**options):
    return smf.glm(
        "low ~ age + smoke", BIRTHS, family=sm.families.Binomial(), **options
    )


def gam():
    smoother = BSplines(BIRTHS[["lwt"]], df=[6], degree=[3])
    family = sm.families.Binomial()
    return GLMGam.from_formula(
        "low ~ age", BIRTHS, smoother=smoother, alpha=1e5, family=family
    ).fit()


def cases(family):
    return smf.glm("incidence ~ period", CBPP, family=family).fit()


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (gam, "GLMGam"),
        (lambda: cases(sm.families.NegativeBinomial(alpha=1)), "NegativeBinomial"),
        (
            lambda: smf.negativebinomial("incidence ~ period", CBPP).fit(disp=0),
            "NegativeBinomial",
        ),
        (lambda: cases(sm.families.Gaussian()), "Gaussian"),
        (lambda: births().fit_regularized(alpha=0.01), "penalised"),
        (lambda: births().fit_regularized(alpha=0.01, L1_wt=0), "penalised"),
        (lambda: births().fit_regularized(alpha=0.05, refit=True), "penalised"),
        (
            lambda: smf.logit("low ~ age", BIRTHS).fit_regularized(alpha=1, disp=0),
            "penalised",
        ),
        (lambda: births().fit_constrained("age = 0"), "constrained"),
        (lambda: births(freq_weights=BIRTHS.lwt / 100).fit(), "Survey weights"),
        (births, r"before its \.fit"),
        (lambda: BIRTHS, "DataFrame"),
    ],
)
def test_what_the_library_does_not_model_is_refused(make, cause):
    fit, null = make(), glm("low ~ 1", BIRTHS)
    for call in (
        cl.goodness_of_fit,
        cl.profile_ci,
        lambda fit: cl.anova(null, fit),
        lambda fit: cl.delta_band(fit, BIRTHS),
        lambda fit: cl.bootstrap_band(fit, BIRTHS),
    ):
        with pytest.raises(ValueError, match=cause):
            call(fit)


def test_a_robust_covariance_is_used_or_refused_but_never_ignored():
    formula = "incidence + I(size - incidence) ~ period"
    model = smf.glm(formula, CBPP, family=sm.families.Binomial())
    fit = model.fit(cov_type="cluster", cov_kwds={"groups": CBPP.herd})
    new = CBPP[:4]
    assert_allclose(cl.delta_band(fit, new), fit.get_prediction(new).summary_frame())
    assert "dependent" in cl.goodness_of_fit(fit).note
    assert cl.bootstrap_band(fit, new, draws=5, clusters="herd", rng=0).kept.all()
    for call, cause in [
        (lambda: cl.profile_ci(fit), "robust"),
        (lambda: cl.anova(fit, model.fit()), "robust"),
        (lambda: cl.bootstrap_band(fit, new), "clusters="),
        (lambda: cl.bootstrap_band(model.fit(scale="X2"), new), "clusters="),
    ]:
        with pytest.raises(ValueError, match=cause):
            call()


def test_a_poisson_level_with_no_events_has_no_lower_limit():
    data = pd.DataFrame({"y": [3, 5, 0, 0], "g": list("aabb")})
    fit = smf.glm("y ~ g", data, family=sm.families.Poisson()).fit()
    assert cl.is_separated(fit)
    # Given 8 events in all, each is in level a with probability 1 / (1 + ratio).
    upper = np.log(np.expm1(stats.chi2.ppf(0.95, 1) / 16))
    assert_allclose(cl.profile_ci(fit).iloc[1], [-np.inf, upper])


def test_small_poisson_counts_get_no_p_value_and_fractions_are_refused():
    assert "sparse" in cl.goodness_of_fit(cases(sm.families.Poisson())).note
    with pytest.raises(ValueError, match="exposure="):
        cl.goodness_of_fit(smf.poisson("I(incidence / size) ~ 1", CBPP).fit(disp=0))


@pytest.mark.parametrize("band", BANDS)
def test_mnlogit_with_dropped_rows_gives_the_band_of_the_complete_rows(band):
    data = voters()
    labels = data.party.map({10: "left", 20: "centre", 30: "right"})
    X = sm.add_constant(data[["age"]].mask(data[["age"]] == 36))
    whole = X.dropna()
    gappy = sm.MNLogit(labels, X, missing="drop").fit(disp=False)
    clean = sm.MNLogit(labels[whole.index], whole).fit(disp=False)
    assert_allclose(band(gappy, X[1:3], "left"), band(clean, X[1:3], "left"))
    unlabelled = sm.MNLogit(labels.mask(data.age == 36), X.fillna(36), missing="drop")
    with pytest.raises(ValueError, match="missing label"):
        band(unlabelled.fit(disp=False), X[1:3], "left")


@pytest.mark.parametrize("band", BANDS)
@pytest.mark.parametrize(
    "options", [{}, {"maxiter": 3}, {"maxiter": 500}, {"method": "bfgs"}]
)
def test_a_band_says_that_a_separated_fit_is_separated(band, options):
    birds = cl.load("penguins").dropna().assign(y=lambda t: t.species.factorize()[0])
    fit = mnlogit("y ~ bill_depth_mm + flipper_length_mm", birds, **options)
    assert cl.is_separated(fit)
    with pytest.raises(ValueError, match="data are separated, so"):
        band(fit, birds, 1)
    with pytest.raises(ValueError, match="data are separated, so"):
        band(glm("HG ~ NV", "endometrial"), {"NV": 1})


def test_a_binary_bootstrap_equals_the_two_class_one_and_fails_on_the_same_draws():
    formula, options = "low ~ lwt + ht", {"draws": 60, "rng": 3, "quiet": True}
    data = BIRTHS[::2]
    binary = cl.bootstrap_band(glm(formula, data), data[:5], **options)
    classes = cl.bootstrap_band(mnlogit(formula, data), data[:5], 1, **options)
    assert binary.failed and binary.reasons == classes.reasons
    assert_allclose(binary.curves, classes.curves, atol=1e-6)


def test_a_band_asks_for_the_offset_of_the_new_rows():
    with pytest.raises(ValueError, match="offset="):
        cl.delta_band(births(offset=BIRTHS.lwt / 100).fit(), BIRTHS)


@pytest.mark.parametrize("seed", range(4))
def test_firth_needs_few_steps_for_rare_events_and_a_tiny_level(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"x": rng.normal(size=6000), "g": rng.choice(["a", "b"], 6000)})
    data["y"] = 1 * data.index.isin(rng.choice(6000, 8, replace=False))
    data.loc[:1, "g"] = "rare"
    steps, point = [], penalised.PenalisedLikelihood.point
    monkeypatch.setattr(
        penalised.PenalisedLikelihood,
        "point",
        lambda self, g: steps.append(g) or point(self, g),
    )
    fit = cl.firth("y ~ x + g", data)
    assert len(steps) < 150
    X = smf.ols("y ~ x + g", data).exog
    p = special.expit(X @ fit.params)
    leverage = (np.linalg.qr(X * np.sqrt(p * (1 - p))[:, None])[0] ** 2).sum(axis=1)
    assert_allclose((data.y - p + leverage * (0.5 - p)) @ X, 0, atol=1e-7)


@pytest.mark.parametrize("seed", range(12))
def test_firths_interval_holds_every_slope_that_a_grid_cannot_reject(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 2, 24)  # a skewed covariate can give several peaks
    y = rng.binomial(1, special.expit(2 * x - 2))
    fit = cl.firth("y ~ x", pd.DataFrame({"x": x, "y": y}))

    def height(slope):
        eta = np.linspace(-25 - abs(slope), 8, 3000)[:, None] + slope * x
        w = special.expit(eta) * special.expit(-eta)
        spread = (w * (x - (w @ x / w.sum(1))[:, None]) ** 2).sum(1)
        plain = special.log_expit((2 * y - 1) * eta).sum(1)
        return np.nanmax(plain + np.log(w.sum(1) * spread) / 2)

    cutoff = height(fit.params["x"]) - stats.chi2.ppf(0.95, 1) / 2
    lower, upper = cl.profile_ci(fit).loc["x"]
    assert_allclose([height(lower), height(upper)], cutoff, atol=2e-3)
    beyond = (upper - lower) * np.geomspace(1e-3, 1, 8)
    assert max(map(height, [*(lower - beyond), *(upper + beyond)])) < cutoff + 2e-3


def test_delta_method_is_right_or_refuses_when_fun_is_a_search():
    fit = glm(COUNTS + "np.log(dose)", BUDWORM)
    b, V = fit.params.to_numpy(), fit.cov_params().to_numpy()
    exact = cl.delta_method(lambda b: -b[0] / b[1], b, V)
    grid = np.linspace(0, 4, 81)

    def simplex(b, **options):
        def miss(x):
            return (b[0] + b[1] * x[0]) ** 2

        return optimize.minimize(miss, [1], method="Nelder-Mead", options=options).x

    for rough in (
        simplex,
        lambda b: b[0] + simplex(b),
        lambda b: grid[np.abs(b[0] + b[1] * grid).argmin()],
        lambda b: np.round(-b[0] / b[1], 3),
    ):
        with pytest.raises(ValueError, match="not smooth"):
            cl.delta_method(rough, b, V)
    for smooth in (
        lambda b: simplex(b, xatol=1e-12),
        lambda b: optimize.brentq(lambda x: b[0] + b[1] * x, 0, 4),
    ):
        assert_allclose(cl.delta_method(smooth, b, V), exact, rtol=1e-5)
    constants = cl.delta_method(lambda b: [0, special.softmax(b).sum()], b, V)
    assert_allclose(constants["se"], 0, atol=1e-10)


@pytest.mark.parametrize("seed", [17, 50, 104])
def test_cloglog_limits_are_right_when_a_covariate_is_very_skewed(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 3, 20)
    y = rng.binomial(1, special.expit(np.log(x)))

    def deviance(intercept, slope):
        rate = np.exp(np.clip(intercept + slope * x, -600, 30))
        return -2 * np.where(y, np.log(-np.expm1(-rate)), -rate).sum()

    def profile(slope):
        return optimize.minimize_scalar(deviance, args=(slope,)).fun

    fit = glm("y ~ x", pd.DataFrame({"x": x, "y": y}), "CLogLog")
    drops = [profile(limit) - fit.deviance for limit in cl.profile_ci(fit).loc["x"]]
    assert_allclose(drops, stats.chi2.ppf(0.95, 1), rtol=1e-6)
