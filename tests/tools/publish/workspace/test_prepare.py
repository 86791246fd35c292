"""A plan decides what a working folder holds, and the folder remembers it."""

from pathlib import Path

import pytest

from course_tools.errors import CourseError
from course_tools.notebooks import notebook
from course_tools.publish.workspace.prepare import prepare

PLAN = """title = "STAT 301"
reference = []
[[week]]
pages = ["05", "notes.py"]
"""
NOTES = "# %% [markdown]\n# # Notes\n# [Data](assay.csv) and [5](05_budworm.ipynb).\n"


@pytest.fixture
def unit(tmp_path):
    (tmp_path / "unit.toml").write_text(PLAN)
    (tmp_path / "notes.py").write_text(NOTES)
    (tmp_path / "assay.csv").write_text("dose\n1\n")
    return tmp_path / "unit.toml"


def test_a_folder_holds_its_plan_and_follows_it(unit, tmp_path):
    folder = tmp_path / "mine"
    prepared = prepare(folder, unit)
    assert "needs 02_grouped_data" in prepared.told[0]
    pages = {path.relative_to(folder).as_posix() for path in folder.rglob("*.ipynb")}
    assert pages == {prepared.first_page, "05_budworm.ipynb", "notes/notes.ipynb"}
    assert (folder / "notes/assay.csv").read_text() == "dose\n1\n"
    start = notebook.read(folder / prepared.first_page)
    assert start.cells[0].source.startswith("# STAT 301\n")

    unit.write_text(PLAN + '[[week]]\npages = ["06"]\n')
    prepare(folder, None)
    assert (folder / "06_submodels.ipynb").exists()
    assert not (folder / "01_logit_model.ipynb").exists()
    unit.unlink()
    with pytest.raises(CourseError, match="no longer there"):
        prepare(folder, None)


def test_a_plans_own_folder_is_refused(unit, tmp_path):
    (tmp_path / "notes.py").write_text("# %% [markdown]\n# # Notes\n")
    with pytest.raises(CourseError, match="sources"):
        prepare(tmp_path, unit)


@pytest.mark.slow
def test_a_folder_can_leave_its_plan(unit, tmp_path):
    prepare(tmp_path / "mine", unit)
    prepare(tmp_path / "mine", Path("course"))
    assert (tmp_path / "mine/01_logit_model.ipynb").exists()
    assert (tmp_path / "mine/notes/notes.ipynb").exists()
