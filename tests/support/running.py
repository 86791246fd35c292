"""One runner for all of a process's tests, so that the libraries load only once."""

import os

import pytest

from course_tools.sandbox import confinement
from course_tools.sandbox.limits import Limits
from course_tools.sandbox.records import Job
from course_tools.sandbox.runner import Runner


@pytest.fixture(scope="session")
def runner():
    with Runner(Limits(), confined=not confinement.why_unavailable()) as runner:
        yield runner


@pytest.fixture
def confined(runner):
    if not runner.confined:
        stop = pytest.fail if os.environ.get("CI") else pytest.skip
        stop(f"There is no sandbox: {confinement.why_unavailable()}")
    return runner


def job(*cells, **fields):
    """Cells in which the variable x is the answer to a question."""
    return Job(dict(enumerate(cells)), **{"calls": {"x": None}} | fields)


def values(run, name="x"):
    """The numbers in each attempt: first as checked, then as at the end."""
    return [[v for a in attempt for v in a.values] for attempt in run.attempts[name]]


def printed(run):
    return "".join(o.content for outputs in run.outputs.values() for o in outputs)
