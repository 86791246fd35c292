"""The engine that draws formulas never aborts the program."""

import subprocess
import sys

import pytest

SCRIPT = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (int(sys.argv[1]) * 2**30,) * 2)
from course_tools.errors import CourseError
from course_tools.render import engine
try:
    print(engine.call("draw", 0, "x^2", False)["svg"])
except CourseError as error:
    print(error)
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
@pytest.mark.parametrize(
    ("gigabytes", "expected"), [(16, "limited to 16 GB"), (8000, "<svg")]
)
def test_a_limit_on_virtual_memory_gives_a_formula_or_a_message(gigabytes, expected):
    command = [sys.executable, "-c", SCRIPT, str(gigabytes)]
    done = subprocess.run(command, capture_output=True, text=True)
    assert expected in done.stdout and (done.returncode, done.stderr) == (0, "")
