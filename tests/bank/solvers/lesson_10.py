"""The numbers in lesson 10's questions, worked out from the printed page."""

import numpy as np
from scipy.special import expit

from support.bank import after, rows


def percentile_interval_from_sorted_draws(page):
    draws = after("bootstrap gives ", page)[0]
    tail = (1 - after("limit of the ", page)[0] / 100) / 2
    position = round(draws * (1 - tail if "upper limit" in page else tail))
    return [np.exp(rows(page)[0][after(r"\| Position", page).index(position)])]


def bootstrap_a_difference_within_draws(page):
    a, b = np.array(rows(page))
    return [np.std(b - a, ddof=1)]


def resamples_lost_to_separation(page):
    clusters = after("study samples ", page)[0]
    with_cases = after("from just ", page)[0]
    return [(1 - with_cases / clusters) ** clusters]


def jackknife_interval_from_few_clusters(page):
    (left_out,) = np.array(rows(page))
    se = np.sqrt(len(left_out) - 1) * left_out.std()
    estimate = after(r"From all of them, the log-odds\s+that", page)[0]
    margin = after(r"critical value of \$t\$ is ", page)[0] * se
    return [se, expit(estimate + (margin if "upper limit" in page else -margin))]
