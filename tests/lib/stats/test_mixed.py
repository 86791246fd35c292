"""What must hold of any random-intercept fit. Its figures are in test_against_r.py."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import integrate, optimize, special, stats

from course_lib import NoEstimate, load, random_intercept, ungroup
from course_lib._fits.likelihoods import read_count_likelihood
from course_lib._maths.quadrature import MarginalLikelihood
from support.fits import glm

HERDS = load("cbpp").rename(columns={"incidence": "r", "size": "n"})
GROUPED = "r + I(n - r) ~ period"


def simulate(seed, sd, clusters=25, size=5):
    rng = np.random.default_rng(seed)
    label = rng.permutation(np.repeat(np.arange(clusters), size))
    x = rng.normal(size=len(label))
    p = special.expit(x - 0.5 + sd * rng.normal(size=clusters)[label])
    return pd.DataFrame({"label": label, "x": x, "y": rng.binomial(1, p)})


def assert_same(one, other):
    assert one.sd == pytest.approx(other.sd, rel=1e-5)
    np.testing.assert_allclose(one.params, other.params, rtol=1e-5)
    np.testing.assert_allclose(one.bse, other.bse, rtol=1e-4)


@pytest.mark.parametrize("sd", [2, 5])
def test_the_default_likelihood_is_the_integral(sd):
    data = simulate(1, sd, clusters=15)
    fit = random_intercept(glm("y ~ x", data), "label")

    def density(u, signs, eta):
        return special.expit(signs * (eta + u)).prod() * np.exp(
            -((u / fit.sd) ** 2) / 2
        )

    total = 0
    for _, rows in data.groupby("label"):
        eta = fit.params["Intercept"] + fit.params["x"] * rows["x"].to_numpy()
        arguments = 2 * rows["y"].to_numpy() - 1, eta
        area, _ = integrate.quad(density, -10 * fit.sd, 10 * fit.sd, arguments)
        total += np.log(area / (fit.sd * np.sqrt(2 * np.pi)))
    assert fit.llf == pytest.approx(total, abs=0.01)


@pytest.mark.parametrize("points", [1, 2, 9])
def test_the_score_is_the_slope_of_the_height(points):
    data = simulate(2, 2)
    model = read_count_likelihood(glm("y ~ x", data))
    likelihood = MarginalLikelihood(model, data["label"].to_numpy())
    theta = np.array([0.3, -0.7, 2.5])
    slope = optimize.approx_fprime(theta, lambda t: likelihood.evaluate(t, points)[0])
    np.testing.assert_allclose(likelihood.evaluate(theta, points)[1], slope, atol=1e-4)


def test_alike_clusters_often_give_an_sd_of_exactly_zero_and_the_plain_fit():
    zeros = 0
    for seed in range(12, 20):
        plain = glm("y ~ x", simulate(seed, 0))
        fit = random_intercept(plain, "label")
        assert fit.llf >= plain.llf - 1e-9
        if fit.sd < 0.01:
            zeros += 1
            assert fit.sd == 0 and not fit.effects.any()
            assert fit.llf == pytest.approx(plain.llf)
            np.testing.assert_allclose(fit.conf_int(), plain.conf_int(), rtol=1e-4)
    assert 2 <= zeros < 8


def test_grouping_and_frequency_weights_change_nothing():
    grouped = random_intercept(glm(GROUPED, HERDS), "herd")
    animals = ungroup(HERDS)
    assert_same(grouped, random_intercept(glm("y ~ period", animals), "herd"))
    table = animals.value_counts().reset_index()
    weighted = smf.glm(
        "y ~ period", table, family=sm.families.Binomial(), freq_weights=table["count"]
    )
    assert_same(grouped, random_intercept(weighted.fit(), "herd"))


def test_labels_follow_their_rows_through_shuffling_and_missing_values():
    data = HERDS.assign(herd="herd " + HERDS["herd"].astype(str))
    data["period"] = data["period"].where(data["herd"] != "herd 3")
    messy = random_intercept(glm(GROUPED, data.sample(frac=1, random_state=1)), "herd")
    tidy = random_intercept(glm(GROUPED, HERDS[HERDS["herd"] != 3]), "herd")
    assert_same(messy, tidy)
    assert "herd 3" not in messy.effects
    assert messy.effects["herd 14"] == pytest.approx(tidy.effects[14], rel=1e-5)


def test_the_units_of_a_covariate_change_nothing():
    plain = random_intercept(glm(GROUPED, HERDS), "herd")
    seconds = HERDS.assign(period=1e4 * (HERDS["period"] + 2000))
    scaled = random_intercept(glm(GROUPED, seconds), "herd")
    assert scaled.sd == pytest.approx(plain.sd, rel=1e-5)
    assert 1e4 * scaled.bse["period"] == pytest.approx(plain.bse["period"], rel=1e-4)


def test_huge_counts_leave_the_spread_of_the_log_rates():
    logs = 12 + 2 * stats.norm.ppf(np.linspace(0.05, 0.95, 12))
    data = pd.DataFrame({"y": np.exp(logs).round(), "label": range(12)})
    plain = smf.glm("y ~ 1", data, family=sm.families.Poisson()).fit()
    assert random_intercept(plain, "label").sd == pytest.approx(logs.std(), rel=1e-3)


@pytest.mark.parametrize("points", [0, 2.5, 201, "many"])
def test_points_must_be_a_modest_whole_number(points):
    with pytest.raises(ValueError, match="whole number from 1 to 200"):
        random_intercept(glm(GROUPED, HERDS), "herd", points=points)


@pytest.mark.filterwarnings("ignore")
def test_data_with_no_finite_estimate_are_refused():
    data = simulate(3, 1)
    with pytest.raises(NoEstimate, match="both a success and a failure"):
        random_intercept(glm("y ~ x", data), data.index)
    with pytest.raises(NoEstimate, match="both a success and a failure"):
        random_intercept(glm("y ~ x", data.assign(y=data["label"] % 2)), "label")
    with pytest.raises(NoEstimate, match="separated"):
        random_intercept(glm("y ~ x", data.assign(y=1 * (data["x"] > 0))), "label")
    own_threshold = data.assign(y=1 * (data["x"] > data["label"] / 8 - 1.5))
    with pytest.raises(NoEstimate, match="Within every cluster"):
        random_intercept(glm("y ~ x", own_threshold), "label")


@pytest.mark.filterwarnings("ignore")
def test_other_models_are_refused():
    data = simulate(4, 1)
    gee = smf.gee("y ~ x", "label", data, family=sm.families.Binomial()).fit()
    with pytest.raises(ValueError, match="GEE"):
        random_intercept(gee, "label")
    with pytest.raises(ValueError, match="collinear"):
        random_intercept(glm("y ~ x + I(2 * x)", data), "label")
    with pytest.raises(ValueError, match="no column 'clinic'"):
        random_intercept(glm("y ~ x", data), "clinic")
