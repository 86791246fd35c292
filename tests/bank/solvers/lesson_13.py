"""The numbers in lesson 13's questions, worked out from the printed page."""

import re

import numpy as np
from scipy.special import logit, xlogy

from support.bank import after, rows


def _success(page):
    return re.search(r"response is 1 if the \w+ (.*?)\.", page)[1]


def limit_of_the_log_likelihood(page):
    counts = np.array(rows(page))  # in the limit, each column is fitted exactly
    return [xlogy(counts, counts / counts.sum(axis=0)).sum()]


def evidence_under_separation(page):
    return [2 * (after("Log-Likelihood:", page)[0] - after("LL-Null:", page)[0])]


def intervals_with_an_infinite_limit(page):
    limit = after(r"One limit for `\w+` is ", page)[0]
    asked = re.search(r"ratio of the odds that an? \w+ (.*?),", page)[1]
    return [np.exp(limit if asked == _success(page) else -limit)]


def firth_estimate_from_counts(page):
    outcomes = re.search(r"\| group \| (.*) \|", page.lower())[1].split(" | ")
    counts = np.array(rows(page)) + 0.5
    p = counts / counts.sum(axis=1, keepdims=True)
    present, absent = logit(p[:, outcomes.index(_success(page))])
    sign = 1 if re.search(r"baseline is the \w+ without", page) else -1
    group, outcome = re.search(
        r"refitted,\s+that an? \w+ (\w+) \w+ (.*?)\?", page
    ).groups()
    row = ["with", "without"].index(group)
    return [sign * (present - absent), p[row, outcomes.index(outcome)]]
