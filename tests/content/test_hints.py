"""Natural mistakes in the course's own sets get replies that are true of them."""

from functools import cache

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit

from course_lib.homework import slips
from course_lib.homework.answers import attempt
from course_lib.homework.judge import judge
from course_tools.homework import source
from course_tools.notebooks import catalogue


@cache
def homework(name):
    return source.load(catalogue.find(name, catalogue.homework()))


def reply(name, question, answer):
    check = homework(name).questions[question].self_check()
    return judge(check, attempt(answer, check.calls)).message


def arm_size(p1, p2, power, level, sign=1):
    mean = (p1 + p2) / 2
    top = sign * stats.norm.isf(level / 2) * np.sqrt(2 * mean * (1 - mean))
    top += stats.norm.ppf(power) * np.sqrt(p1 * (1 - p1) + p2 * (1 - p2))
    return (top / (p1 - p2)) ** 2


def test_a_quantile_from_the_wrong_tail_is_not_blamed_on_the_power():
    told = reply("hw29", "arm_size", lambda *plan: arm_size(*plan, sign=-1))
    assert "1 - level / 2" in told


def test_rounding_up_gets_one_hint():
    told = reply("hw29", "arm_size", lambda *plan: np.ceil(arm_size(*plan)))
    assert told == "Return the formula's value, before it is rounded up."


@pytest.mark.parametrize(
    ("exposed", "unexposed", "words"),
    [
        (0, 0, "plain means"),
        (1, 0, "the unexposed have none"),
        (0, 1, "the exposed have none"),
        (0, 2, "does not recognise"),
        (1, 2, "does not recognise"),
    ],
)
def test_a_mistake_is_named_only_if_it_fits_every_call(exposed, unexposed, words):
    def risks(y, x, e):
        weights = x / e**exposed, (1 - x) / (1 - e) ** unexposed
        return [np.average(y, weights=w) for w in weights]

    assert words in reply("hw25", "weighted_risks", risks)


@pytest.mark.parametrize(
    "product", [lambda x, b: x @ b, lambda x, b: b[1:] @ x, lambda x, b: x * b[1:]]
)
def test_a_mistake_with_arrays_is_explained_in_plain_words(product):
    def log_likelihood(beta, covariates, y):
        p = expit(beta[0] + product(covariates, beta))
        return np.log(np.where(y == 1, p, 1 - p)).sum()

    told = reply("hw01", "log_likelihood", log_likelihood)
    assert "@" in told and "gufunc" not in told and "logs" not in told


@pytest.mark.parametrize("name", ["hw01", "hw25", "hw29"])
def test_a_percentage_is_recognised_however_it_is_rounded(name):
    tried = 0
    for question in homework(name).questions.values():
        values = np.array(question.right[0].values)
        if question.function or question.exact or not all(abs(values - 0.5) < 0.5):
            continue
        for digits in (2, 3, 6):
            told = reply(
                name, question.name, [float(f"{100 * x:.{digits}g}") for x in values]
            )
            assert told == slips.PERCENTAGE or "percent" in told, question.name
            tried += 1
    assert tried
