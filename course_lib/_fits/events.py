"""Name the event that a fit is about, and refuse a response that was read upside down."""

import re
from typing import Any

import numpy as np

#: A first class with one of these labels is the event that the user means.
_YES = {"yes", "y", "true", "1", "1.0", "present", "positive", "case"}


def read_event(fit: Any, family: str = "binomial") -> str:
    """As in "low = 1" for a binary response, or "r" for a count."""
    names = fit.model.data.ynames
    if isinstance(names, str):
        return name_event(names, fit.model.endog, family)
    # A formula turns text, or True and False, into one column for each class.
    # statsmodels takes those for successes and failures, so it models the first class.
    found = [re.fullmatch(r"(.+)\[(?:T\.)?(.*?)\]", str(name)) for name in names]
    first, second = found[:2]
    if not (first and second and first[1] == second[1]):
        return plain_name(names[0])
    if first[2].strip().lower() in _YES:
        return f"{plain_name(first[1])} = {first[2]}"
    raise ValueError(
        f"The response is not 0 and 1, so statsmodels took its first class, {first[2]}, "
        f"as the event. If you meant {second[2]}, every odds ratio is upside down. "
        + recoding_advice(first[1], [first[2], second[2]], fit.model.data)
    )


def name_event(response: str, values: Any, family: str = "binomial") -> str:
    is_binary = family == "binomial" and np.isin(values, [0, 1]).all()
    return f"{plain_name(response)} = 1" if is_binary else plain_name(response)


def recoding_advice(response: str, labels: list[str], source: Any) -> str:
    """One line that makes a 0/1 response, and leaves missing values missing."""
    column = plain_name(response)
    table = getattr(source, "frame", source)
    if column not in getattr(table, "columns", []) or len(labels) != 2:
        return "Make a column that is 1 for the event and 0 otherwise, and fit again."
    values = {str(value): value for value in table[column].dropna().unique().tolist()}
    no, yes = sorted(labels, key=lambda label: label.strip().lower() in _YES)
    codes = {values.get(no, no): 0, values.get(yes, yes): 1}
    return (
        "Run this line, with the name of your table, and fit again:\n\n"
        f"data[{column!r}] = data[{column!r}].map({codes}).astype(float)"
    )


def plain_name(code: Any) -> str:
    """C(race, Treatment(2)) is called race, and Q("Ill?") is called Ill?."""
    wrapped = re.match(r"""C\((\w+)[,)]|(?:C\()?Q\(["'](.+?)["']\)""", str(code))
    return str(wrapped[1] or wrapped[2] if wrapped else code)
