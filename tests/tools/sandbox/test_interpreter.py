"""A notebook behaves in grading as it did for its student."""

import pytest
from nbformat.v4 import new_code_cell, new_notebook, writes

from course_lib import load
from course_tools.notebooks import software
from support.running import job, printed, values

pytestmark = pytest.mark.slow


def test_an_answer_counts_as_it_stood_when_it_was_checked(runner):
    cells = ["import numpy as np; x = np.array([1.0, 2])", "check('x', x)", "x *= 7"]
    assert values(runner.run(job(*cells))) == [[1, 2], [7, 14]]
    cells = ["k = 2\ndef f(a): return k * a", "check('f', f); k = 5", "f = f(1)"]
    assert values(runner.run(job(*cells, calls={"f": [[3]]})), "f") == [[6], [15]]


def test_a_blank_replaces_no_answer(runner):
    run = runner.run(job("x = 1; check('x', x)", "x = ...", "check('x', x)"))
    assert values(run) == [[1], [1]]


def test_ipythons_own_ways_work(runner):
    run = runner.run(
        job(
            "1 + 2",
            "%%time\nprint(typo)\na = _",
            "%matplotlib inline\nimport asyncio\nb = await asyncio.sleep(0, 4)\n5;",
            "x = [a, b, Out[1]]",
        )
    )
    assert (
        values(run) == [[3, 4, 3]] and list(run.errors) == [1] and printed(run) == "3\n"
    )


@pytest.mark.parametrize(
    "magic", ["", "%%capture", "%%capture said", "%%prun -q", "%%capture\n%%time"]
)
def test_a_cell_magic_does_not_raise_the_cost_of_a_failure(runner, magic):
    cell = f"{magic}\na = 1\nimport not_installed\nimport os\nos._exit(0)\nb = 2"
    run = runner.run(job(cell, "x = a + b; print('seen')"))
    missing, died = run.errors[0]
    assert "not_installed" in missing and "died" in died
    assert values(run) == [[3]] and printed(run) == "seen\n"


def test_an_error_under_run_is_reported_and_the_rest_goes_on(runner):
    cells = ["import not_installed\na = 1", "b = 2\nb"]
    files = {
        "tools.ipynb": writes(
            new_notebook(cells=[*map(new_code_cell, cells)])
        ).encode(),
        "helper.py": b"c = 3\n1 / 0",
    }
    run = runner.run(
        job("%run tools.ipynb", "%run helper", "x = a + b + c", files=files)
    )
    assert "not_installed" in run.errors[0][0] and "ZeroDivision" in run.errors[1][0]
    assert values(run) == [[6]] and printed(run) == ""


def test_asyncio_run_works_as_it_does_for_a_student_with_nest_asyncio(runner):
    cell = "import asyncio\na = asyncio.run(asyncio.sleep(0, 1))"
    assert values(runner.run(job(cell, "x = await asyncio.sleep(0, a)"))) == [[1]]


def test_every_error_is_kept_and_none_stops_the_notebook(runner):
    cells = ["1 / 0\nnope\ninput()", "this is no Python", "exit()\nraise SystemExit"]
    run = runner.run(job(*cells, "raise ValueError('\\ud800')", "x = 1"))
    kinds = [[message.split(":")[0] for message in run.errors[i]] for i in range(4)]
    assert kinds == [
        ["ZeroDivisionError", "NameError", "EOFError"],
        ["SyntaxError"],
        ["SystemExit"],
        ["ValueError"],
    ]
    assert "nobody is there to type" in run.errors[0][2] and values(run) == [[1]]


def test_each_kind_of_output_is_kept_in_order(runner):
    cell = """
import matplotlib.pyplot as plt, pandas as pd
from IPython.display import SVG, Markdown, Math
print('words')
display(Markdown('*m*'), SVG('<svg></svg>'), Math('x'), pd.DataFrame([1]).style)
plt.plot([0, 1]);
"""
    kinds = [output.kind for output in runner.run(job(cell)).outputs[0]]
    assert kinds == ["text", "markdown", "svg", "latex", "html", "png"]


def test_a_table_is_found_by_any_path_from_the_students_computer(runner):
    files = {
        "hw/assay.csv": b"1\n",
        "hw/data/old.csv": b"2\n",
        "too long" * 50: b"",
        "backup/old.csv": b"3\n",
        "hw/tools/helpers.py": b"def four(): return 4",
    }
    reads = r"""
import numpy as np, pandas as pd
from pathlib import Path
from tools.helpers import four
x = [
    pd.read_csv(r'C:\Users\me\Downloads\Assay.csv', header=None)[0][0],
    np.loadtxt('/content/drive/MyDrive/assay.csv'),
    int((Path.home() / 'Desktop' / 'assay.csv').read_text()),
    int(open('D:/stats/data/old.csv').read()),
    int(open('~/backup/old.csv').read()),
    four(),
    len(pd.read_csv('../data/snails.csv')),
]
"""
    run = runner.run(job(reads, "open('/content/other.csv')", files=files, folder="hw"))
    assert values(run) == [[1, 1, 1, 2, 3, 4, len(load("snails"))]]
    assert list(run.errors) == [1] and "FileNotFoundError" in run.errors[1][0]


def test_the_fingerprint_follows_the_code_and_the_packages(tmp_path, monkeypatch):
    monkeypatch.setattr(software.course_lib, "__file__", tmp_path / "__init__.py")
    monkeypatch.syspath_prepend(tmp_path)
    seen = [software.environment(), software.environment()]
    (tmp_path / "judge.py").write_text("mended")
    seen.append(software.environment())
    (tmp_path / "extra-1.0.dist-info").mkdir()
    (tmp_path / "extra-1.0.dist-info/METADATA").write_text("Name: extra\nVersion: 1.0")
    seen.append(software.environment())
    assert seen[0] == seen[1] and len(set(seen)) == 3
