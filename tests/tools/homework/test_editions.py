"""A copy's stamp follows what the student was given, and nothing else."""

from copy import deepcopy

import pytest

from course_tools import cli
from course_tools.homework import editions, release, source
from course_tools.notebooks import catalogue, notebook

HW05 = source.load(catalogue.find("hw05", catalogue.homework()))


def edited(old, new):
    homework = deepcopy(HW05)
    cell = next(cell for cell in homework.nb.cells if old in cell.source)
    cell.source = cell.source.replace(old, new)
    return homework


def set_up(nb):
    (found,) = editions.set_ups(cell.source for cell in nb.cells)
    return found


@pytest.mark.parametrize(
    ("old", "new", "same"),
    [
        ("The zoologists want", "The keepers want", False),
        ('load("snails")', 'load("snails").head(50)', False),
        ("The zoologists want", "The  zoologists\nwant<!-- a note -->", True),
        ("doubling = np.exp(", "doubling = 2 * np.exp(", True),
        ("points=1", "points=3", True),
        ("The deviance is 24.5", "Its deviance is 24.5", True),
    ],
)
def test_the_edition_changes_with_wording_and_given_code_alone(old, new, same):
    assert (editions.edition(edited(old, new)) == editions.edition(HW05)) == same


def test_the_edition_changes_with_the_data(tmp_path, monkeypatch):
    def with_file(content):
        homework = deepcopy(HW05)
        homework.files["mine.csv"] = content
        return editions.edition(homework)

    assert with_file(b"x\n1\n") == with_file(b"x\r\n1\r\n") != with_file(b"x\n2\n")
    before = editions.edition(HW05)
    (tmp_path / "snails.csv").write_text("r,n\n1,2\n")
    monkeypatch.setattr(editions, "DATA", tmp_path)
    assert editions.edition(HW05) != before


def test_every_kind_of_copy_carries_the_same_stamp():
    for options in ({}, {"solutions": True}, {"checks": False}):
        nb = release.issue(HW05, **options)
        stamps = {set_up(nb).edition, nb.metadata.course["edition"]}
        assert stamps == {editions.edition(HW05)}
        assert set_up(nb).checked == set(() if "checks" in options else HW05.questions)


@pytest.mark.parametrize("packed", ["", "AAAA", "eJyLjgUAARUAuQ=="])
def test_a_damaged_set_up_cell_still_names_its_set(packed):
    cell = f'start(\n    "hw05",\n    format=2,\n    checks="{packed}",\n)'
    assert editions.set_ups([cell]) == [editions.SetUp("hw05")]


def test_checks_that_were_withheld_stay_so_until_they_are_asked_for(tmp_path, capsys):
    def has_checks(*options):
        assert cli.main(["assign", "hw05", "--out", str(tmp_path), *options]) == 0
        return bool(set_up(notebook.read(tmp_path / "hw05.ipynb")).checked)

    assert has_checks() and not has_checks("--no-checks") and not has_checks()
    assert "until you give --checks" in capsys.readouterr().out
    assert has_checks("--checks") and has_checks()
