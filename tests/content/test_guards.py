"""Each guard on the notebooks fails on a planted error, and `sync` loses no edit."""

import json
import os
import shutil
import subprocess
import sys

import jupytext
import pytest
from nbformat.v4 import new_markdown_cell

from course_tools.errors import CourseError
from course_tools.notebooks import catalogue, notebook, pairs, prose
from support.classes import ROOT

TINY = """\
# %%
third = 1 / 3
print(round(third, 3))

# %% [markdown]
# A third is 0.33<!--= third -->.
"""


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


@pytest.fixture(scope="module")
def synced(tmp_path_factory):
    script = tmp_path_factory.mktemp("pair") / "tiny.py"
    script.write_text(TINY)
    script.with_suffix(".ipynb").write_text(notebook.dumps(pairs.current(script)))
    return script


@pytest.fixture
def script(synced, tmp_path):
    return shutil.copytree(synced.parent, tmp_path / "pair") / synced.name


@pytest.mark.slow
def test_nbval_r_and_prose_each_catch_their_own_error_in_lesson_5(tmp_path):
    shutil.copy(catalogue.NOTEBOOKS / "05_budworm.ipynb", tmp_path)
    lesson = tmp_path / "05_budworm.ipynb"
    edit(lesson, "D  =  6.757 ", "D  =  6.758 ")  # a saved output
    edit(lesson, "falls to 6.757", "falls to 6.758")  # the prose
    edit(
        lesson,
        'np.array([0, 1])) / b2)\\n",\n    "print',
        'np.array([0, 1])) / b2) + 1e-4\\n",\n    "print',
    )
    command = [sys.executable, "-m", "pytest", "-c", ROOT / "pyproject.toml", lesson]
    options = [
        "-p",
        "support.notebook_checks",
        "-p",
        "no:cacheprovider",
        "--noconftest",
    ]
    done = subprocess.run(
        [*command, *options], cwd=ROOT, capture_output=True, text=True
    )
    assert "3 failed" in done.stdout, done.stdout + done.stderr
    assert "mismatch 'stdout'" in done.stdout
    assert "the prose says 6.758" in done.stdout
    assert "::agrees_with_r" in done.stdout and "ld50" in done.stdout


def test_sync_changes_no_byte_of_the_course(tmp_path):
    copy = shutil.copytree(catalogue.NOTEBOOKS, tmp_path / "notebooks")
    before = {path: path.read_bytes() for path in copy.rglob("*.*y*") if path.is_file()}
    for script in catalogue.everything():
        assert not pairs.sync(copy / script.relative_to(catalogue.NOTEBOOKS)), (
            script.name
        )
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.slow
def test_jupyterlab_opens_a_pair_whose_notebook_is_the_newer_half(tmp_path):
    shutil.copy(catalogue.NOTEBOOKS / "jupytext.toml", tmp_path)
    contents = jupytext.TextFileContentsManager(root_dir=str(tmp_path))
    for script in catalogue.everything():
        saved = script.with_suffix(".ipynb")
        os.utime(shutil.copy(script, tmp_path), (0, 0))
        shutil.copy(saved, tmp_path)
        opened = contents.get(saved.name)["content"]
        assert len(opened.cells) == len(notebook.read(script).cells)


@pytest.mark.slow
@pytest.mark.parametrize("half", [".py", ".ipynb"])
def test_an_edit_to_either_half_is_caught_and_kept(script, half):
    ids = [cell.id for cell in notebook.read(script.with_suffix(".ipynb")).cells]
    edit(script.with_suffix(half), "third, 3", "third, 5")
    assert "differ" in pairs.out_of_step(script)
    assert pairs.sync(script) and not pairs.sync(script)
    assert pairs.out_of_step(script) is None
    assert script.read_text() == TINY.replace("third, 3", "third, 5")
    saved = json.loads(script.with_suffix(".ipynb").read_bytes())["cells"]
    assert saved[0]["outputs"][0]["text"] == ["0.33333\n"] and saved[1]["id"] == ids[1]


def test_outputs_left_behind_by_an_edit_to_both_halves_are_caught(script):
    for half in (".py", ".ipynb"):
        edit(script.with_suffix(half), "1 / 3", "2 / 3")
    assert "outputs" in pairs.out_of_step(script)


def test_conflicting_edits_stop_sync(script):
    edit(script, "A third", "One third")
    edit(script.with_suffix(".ipynb"), "A third", "The third")
    with pytest.raises(CourseError, match="different edits"):
        pairs.sync(script)
    assert "One third" in script.read_text()


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("It is 0.33<!--= x -->, or 33%<!--= x -->, or $-0.3$<!--= -x -->.", None),
        (
            r"$\beta_1 = 3.3 \times 10^{-7}$<!--= x / 1e6 --> of 1,000<!--= 1000 -->",
            None,
        ),
        ("0.3 and −0.67<!--= x, -2 * x -->, at 2.5<!-- given --> kg and 95%", None),
        ("```python\ny = 2 * x\n```\nSo 0.667<!--= y -->.", None),
        ("It is 0.34<!--= x -->.", "the prose says"),
        ("It is −0.33<!--= x -->.", "the prose says"),
        ("It is 34%<!--= x -->.", "the prose says"),
        (r"$3.3 \times 10^{-6}$<!--= x / 1e6 -->", "the prose says"),
        ("It is 0.33.", "no marker"),
        ("Both 0.12 and 0.33<!--= x -->.", "0.12 has no marker"),
        ("It is large.<!--= x > 1 -->", "is false"),
    ],
)
def test_the_prose_guard_reads_numbers_as_they_are_written(text, problem):
    nb = notebook.assemble([new_markdown_cell(text)])
    problems = prose.notebook_problems(nb, {"x": 1 / 3})
    assert problems == [] if problem is None else problem in problems[0]
