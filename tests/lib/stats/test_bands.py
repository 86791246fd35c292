"""Delta-method and bootstrap bands: against plain statsmodels loops, and clear errors."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from numpy.testing import assert_allclose
from scipy.special import expit, softmax

from course_lib import (
    NoEstimate,
    Refitter,
    bootstrap_band,
    delta_band,
    delta_method,
    load,
)
from course_lib._maths.separation import classes_are_separated
from support.fits import glm, mnlogit, voters, vowels

VOWELS = vowels()
SLICE = pd.DataFrame({"c1": np.linspace(-4.453954, 4.711892, 200), "c2": -3.241499})
VOTERS = pd.DataFrame({"vote": [1, 1], "age": [25, 70]}, index=["young", "old"])


@pytest.fixture(scope="module")
def fit():
    return mnlogit("y ~ c1 + c2", VOWELS)


@pytest.fixture(scope="module")
def party():
    return mnlogit("party ~ C(vote) + center(np.log(age))", voters())


def plain_refit(fit, rows):
    with warnings.catch_warnings(action="ignore"):
        model = sm.MNLogit(fit.model.endog[rows], fit.model.exog[rows])
        return model.fit(disp=False, maxiter=100)


@pytest.mark.slow
def test_bootstrap_curves_equal_a_plain_loop_on_the_same_resamples(fit):
    band = bootstrap_band(fit, SLICE, 1, draws=40, level=0.9, rng=7)
    rng, grid = np.random.default_rng(7), np.c_[np.ones(200), SLICE]
    loop = [
        plain_refit(fit, rng.integers(528, size=528)).predict(grid) for _ in range(40)
    ]
    loop = np.array(loop)[:, :, 0]
    assert_allclose(band.curves, loop, rtol=0, atol=1e-6)
    summary = [loop.std(axis=0, ddof=1), *np.quantile(loop, [0.05, 0.95], axis=0)]
    assert_allclose(band.table.T, [fit.predict(SLICE)[0], *summary], rtol=0, atol=1e-6)


@pytest.mark.slow
def test_resampled_speakers_fail_exactly_when_they_are_separated(fit, capsys):
    band = bootstrap_band(fit, SLICE, 1, draws=40, clusters="speaker", rng=2)
    assert f"No estimate in {band.failed}: separation" in capsys.readouterr().out
    assert 0 < band.failed == 40 - len(band.curves)
    rng, curves = np.random.default_rng(2), iter(band.curves)
    for kept in band.kept:
        speakers = rng.integers(8, size=8)
        rows = np.concatenate([np.flatnonzero(VOWELS.speaker == s) for s in speakers])
        once = np.unique(rows)
        assert kept != classes_are_separated(
            fit.model.exog[once], fit.model.endog[once], 11
        )
        if kept:
            expected = plain_refit(fit, rows).predict(np.c_[np.ones(200), SLICE])[:, 0]
            assert_allclose(next(curves), expected, rtol=0, atol=1e-6)


def test_small_samples_count_each_kind_of_failure_and_leave_no_nan():
    rng = np.random.default_rng(5)
    data = pd.DataFrame({"x": rng.normal(size=30), "y": [0, 1] * 13 + [2] * 4})
    data["rare"] = 1 * data.index.isin([0, 1, 29])
    fit = mnlogit("y ~ x + rare", data)
    band = bootstrap_band(fit, data[:3], 2, draws=300, rng=0, quiet=True)
    assert band.reasons.keys() == {
        "separation",
        "a class is absent",
        "the terms are collinear",
    }
    assert np.isfinite(band.curves).all() and np.isfinite(band.table).all(axis=None)
    rng = np.random.default_rng(0)
    for kept in band.kept:
        rows = rng.integers(30, size=30)
        assert not kept or not classes_are_separated(
            fit.model.exog[rows], fit.model.endog[rows], 3
        )


def test_clusters_follow_the_rows_that_the_fit_kept():
    gappy = VOWELS.assign(c1=VOWELS.c1.mask(VOWELS.index % 50 == 0))
    whole = gappy.dropna()
    options = {"outcome": 3, "draws": 10, "rng": 1, "quiet": True}
    fit = mnlogit("y ~ c1 + c2", whole)
    expected = bootstrap_band(fit, SLICE, clusters=whole.speaker.tolist(), **options)
    fit = mnlogit("y ~ c1 + c2", gappy)
    for clusters in ("speaker", gappy.speaker[::-1], gappy.speaker.to_numpy()):
        band = bootstrap_band(fit, SLICE, clusters=clusters, **options)
        assert_allclose(band.curves, expected.curves)


def test_a_refit_to_new_classes_equals_statsmodels(fit):
    rng = np.random.default_rng(4)
    y = 1 + rng.multinomial(1, fit.predict()).argmax(axis=1)
    ours, theirs = Refitter(fit)(y), mnlogit("y ~ c1 + c2", VOWELS.assign(y=y))
    assert_allclose(ours.params, theirs.params, atol=1e-6)
    assert_allclose(ours.cov, theirs.cov_params(), atol=1e-6)
    with pytest.raises(NoEstimate, match="absent"):
        Refitter(fit)(np.minimum(y, 10))


@pytest.mark.parametrize("seed", range(10))
def test_a_refit_reaches_the_peak_from_a_very_bad_start(fit, seed):
    y = np.random.default_rng(seed).permutation(VOWELS.y)
    theirs = mnlogit("y ~ c1 + c2", VOWELS.assign(y=y))
    assert_allclose(Refitter(fit)(y).params, theirs.params, atol=1e-6)


@pytest.mark.parametrize("outcome", [10, 20, 30])
def test_bands_do_not_depend_on_labels_baseline_or_units(party, outcome):
    anes = voters()
    names = {10: "left", 20: "centre", 30: "right"}  # "centre" becomes the baseline
    X = pd.DataFrame({"const": 1.0, "vote": anes.vote, "z": 1000 * np.log(anes.age)})
    other = sm.MNLogit(anes.party.map(names), X).fit(disp=False)
    new = VOTERS.assign(z=1000 * np.log(VOTERS.age))
    band = delta_band(party, VOTERS, outcome)
    assert band.index.tolist() == ["young", "old"]
    assert_allclose(delta_band(other, new, names[outcome]), band)
    ours = bootstrap_band(party, VOTERS, outcome, draws=10, rng=0)
    theirs = bootstrap_band(other, new, names[outcome], draws=10, rng=0)
    assert_allclose(theirs.table, ours.table, atol=1e-7)


def test_the_band_agrees_with_the_general_delta_method(fit):
    X = np.c_[np.ones(200), SLICE]

    def probability(theta):
        return softmax(np.c_[np.zeros(200), X @ theta.reshape(10, 3).T], axis=1)[:, 4]

    general = delta_method(
        probability, fit.params.to_numpy().ravel("F"), fit.cov_params()
    )
    assert_allclose(delta_band(fit, SLICE, 5)["se"], general["se"], rtol=1e-6)


def test_a_band_stays_finite_far_outside_the_data(fit):
    for outcome in (1, 11):
        band = delta_band(fit, {"c1": [-1e4, 1e4], "c2": 0}, outcome)
        assert ((band.lower <= band.estimate) & (band.estimate <= band.upper)).all()


def test_delta_method_is_exact_for_a_linear_function_and_matches_cov_by_name():
    params = pd.Series({"a": 1e-14, "b": 2e6})
    cov = pd.DataFrame([[9.0, 1], [1, 4]], ["b", "a"], ["b", "a"])
    table = delta_method(
        lambda p: pd.Series({"a": p["a"], "b": 2 * p["b"]}), params, cov
    )
    assert table["se"].to_dict() == pytest.approx({"a": 2, "b": 6})


def test_delta_method_copes_with_large_correlated_coefficients():
    rng = np.random.default_rng(0)
    data = pd.DataFrame(
        {"year": rng.integers(1990, 2021, 500), "y": rng.integers(2, size=500)}
    )
    fit = glm("y ~ year + I(year**2)", data)
    ours = delta_method(
        lambda b: expit(b @ [1, 2005, 2005**2]), fit.params, fit.cov_params()
    )
    theirs = fit.get_prediction(pd.DataFrame({"year": [2005]})).se_mean
    assert_allclose(ours["se"], theirs, rtol=1e-4)


def test_another_optimiser_is_accepted_only_if_it_reached_the_peak(party):
    options = {"method": "bfgs", "maxiter": 1000}
    reached = mnlogit(party.model.formula, voters(), **options)
    assert_allclose(
        delta_band(reached, VOTERS, 10), delta_band(party, VOTERS, 10), atol=1e-3
    )
    short = mnlogit("party ~ I(selfLR / 1e7)", voters(), **options)
    assert short.mle_retvals["converged"]
    with pytest.raises(ValueError, match="short of the peak"):
        delta_band(short, {"selfLR": [1]}, 10)


def separated():
    penguins = load("penguins").dropna().assign(y=lambda t: pd.factorize(t.species)[0])
    return mnlogit("y ~ bill_depth_mm + flipper_length_mm", penguins)


def with_nan(fit):
    copy = mnlogit(fit.model.formula, VOWELS)
    copy._results.params[0, 0] = np.nan
    return copy


@pytest.mark.parametrize("band", [delta_band, bootstrap_band])
def test_bands_name_the_cause_of_bad_input(band, fit, party):
    for arguments, cause in [
        ((fit, SLICE, 0), r"Unknown outcome 0.*\[1, 2, "),
        ((fit, SLICE[["c1"]], 1), "no column 'c2'"),
        ((fit, SLICE.assign(c2=np.nan), 1), "'c2'.*missing"),
        ((fit, SLICE[:0], 1), "at least one row"),
        ((party, VOTERS.assign(vote=2), 10), "expected levels"),
        ((party, VOTERS.assign(age=0), 10), "infinite"),
        ((mnlogit("y ~ c1 + c2", VOWELS, maxiter=2), SLICE, 1), "did not converge"),
        ((mnlogit("party ~ I(age - age.mean())", voters()), VOTERS, 10), "other rows"),
        ((with_nan(fit), SLICE, 1), "NaN"),
        ((separated(), load("penguins")[:2], 1), "separat"),
        ((glm("low ~ age", "birthwt"), VOTERS, 0), "leave outcome out"),
        ((fit, SLICE), "which class"),
    ]:
        with pytest.raises(ValueError, match=cause):
            band(*arguments)


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda fit: delta_band(fit, SLICE, 1, scale="log"), "scale"),
        (lambda fit: bootstrap_band(fit, SLICE, 1, draws=0), "draws"),
        (lambda fit: bootstrap_band(fit, SLICE, 1, clusters=[1, 2]), "528 rows"),
        (lambda fit: bootstrap_band(fit, SLICE, 1, clusters="talker"), "no column"),
        (
            lambda fit: delta_method(np.sum, fit.params, fit.cov_params()),
            "class by class",
        ),
        (lambda fit: delta_method(np.sum, [1, 2], np.eye(3)), "2 by 2"),
        (
            lambda fit: delta_method(np.sum, [1, 2], [[1, 2], [2, 1]]),
            "not a covariance",
        ),
        (lambda fit: delta_method(lambda x: np.nan, [1], [[1]]), "value of fun"),
    ],
)
def test_bad_options_name_their_cause(fit, call, cause):
    with pytest.raises(ValueError, match=cause):
        call(fit)


def test_a_bootstrap_needs_no_covariance_so_any_unit_will_do():
    rng = np.random.default_rng(0)
    x = rng.normal(size=300)
    y = rng.binomial(1, 1 / (1 + np.exp(-x)))
    plain, huge = (
        smf.logit("y ~ x", pd.DataFrame({"x": unit * x, "y": y})).fit(disp=False)
        for unit in (1, 1e14)
    )
    expected = bootstrap_band(plain, {"x": 1}, draws=50, rng=1).table
    found = bootstrap_band(huge, {"x": 1e14}, draws=50, rng=1).table
    np.testing.assert_allclose(found, expected, rtol=1e-6)
    with pytest.raises(ValueError, match="covariance is spoilt by rounding"):
        delta_band(huge, {"x": 1e14})
