"""The numbers in lesson 26's questions, worked out from the printed page."""

import re

import numpy as np

from support.bank import after, rows


def kaplan_meier_from_counts(page):
    at_risk, hazards = after("follows ", page)[0], []
    for events, censored in rows(page):
        hazards.append(events / at_risk)
        at_risk -= events + censored
    period = int(after("the hazard in ", page)[0])
    last = int(after("by the end of ", page)[0])
    survival = np.prod(1 - np.array(hazards[:last]))
    asked = survival if "probability of no " in page else 1 - survival
    return [hazards[period - 1], asked]


def rows_with_a_time_varying_covariate(page):
    zeros = treated = 0
    for last, end, start in re.findall(r"\| \d \| (\d+) \| (\w+) \| (\w+) \|", page):
        for period in range(1, int(last) + 1):
            zeros += period < int(last) or end == "censoring"
        if start != "never":
            treated += int(last) - (int(start) - 0.5)
    return [zeros, treated]


def ratio_and_risk_from_a_cloglog_fit(page):
    intercept, second = after("Intercept", page)[0], after(r"\[T\.2\]", page)[0]
    level, slope = re.search(r"kind\[T\.(\w+)\] +(\S+)", page).groups()
    slope = float(slope)
    sign = 1 if f"ratio for {level} " in page else -1
    eta = intercept + np.array([0, second]) + slope * (f"For {level} " in page)
    hazards = 1 - np.exp(-np.exp(eta))
    return [np.exp(sign * slope), 1 - np.prod(1 - hazards)]
