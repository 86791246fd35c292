"""Checks that run inside a notebook's kernel, once nbval has run its last cell."""

import json
from pathlib import Path

import numpy as np

from course_tools.notebooks import notebook, prose

REFERENCE = Path(__file__).parents[1] / "reference" / "notebooks"


def agrees_with_r(path, namespace):
    """Compare the notebook's own variables with the values that R saved."""
    expected = json.loads((REFERENCE / f"{Path(path).stem}.json").read_text("utf-8"))
    assert expected, "R saved no values for this notebook"
    for item in expected:
        assert_agrees(item, namespace)


def assert_agrees(item, namespace):
    np.testing.assert_allclose(
        np.ravel(eval(item["python"], dict(namespace))).astype(float),
        np.ravel(item["value"]).astype(float),
        rtol=item["rtol"],
        atol=item["atol"],
        equal_nan=False,
        err_msg=item["python"],
    )


def prose_is_true(path, namespace):
    problems = prose.notebook_problems(notebook.read(Path(path)), namespace)
    assert not problems, "\n".join(problems)
