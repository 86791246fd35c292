"""Every public statistic has an example in its docstring, and the example is true."""

import doctest

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import course_lib

PUBLIC = {name: getattr(course_lib, name) for name in course_lib.__all__}
STATISTICS = [
    name
    for name, value in PUBLIC.items()
    if getattr(value, "__module__", "").startswith(
        ("course_lib.stats", "course_lib._maths", "course_lib.datasets")
    )
]


@pytest.mark.parametrize("name", STATISTICS)
def test_a_public_statistic_has_an_example_that_runs(name):
    names = PUBLIC | {"np": np, "pd": pd, "sm": sm, "smf": smf}
    text = PUBLIC[name].__doc__ or ""
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.NORMALIZE_WHITESPACE
    )
    assert any(name in step.source for step in example.examples), "it has no example"
    assert any(step.want for step in example.examples), "its example shows no result"
    assert runner.run(example).failed == 0
