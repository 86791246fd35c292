"""Workbooks that LibreOffice 7.4 saved, after one sheet was opened, typed in and sorted.

They are stored, so that the tests need no LibreOffice. In each, the marker did more:

sorted     typed the marks below, one of them as a formula, added a column of their own,
           and sorted the table by student, from Z to A
corrected  then changed Bob's mark, cleared Zoë's row, and sorted by mark
apart      then sorted the columns up to `comment` by student, without the keys
"""

import secrets

import pytest

from support.classes import ROOT
from support.gradebooks import collect, entry, give, hand_in, result, sheet

STORED = ROOT / "tests" / "stored" / "libreoffice"
CLASS = {"Ann": "007", "Bob": "008", "Cy": "", "Zoë": "123456789012345678"}
PATS = "=Pat's  words,\non two lines: $x_1 < 2$"


@pytest.fixture
def out(tmp_path, monkeypatch):
    out = tmp_path / "marks"
    for name, lms_id in CLASS.items():
        hand_in(out, name, result(f"{name} says."), lms_id=lms_id)
    give(out, "Cy", "cold", 1.5, PATS)
    monkeypatch.setattr(secrets, "token_hex", lambda size: "00112233ee")
    sheet(out)
    return out


def marks(out):
    return [entry(out, name)[:2] for name in CLASS]


def test_a_sorted_sheet_gives_each_mark_to_its_student_and_corrects_itself(out):
    assert "from Jo: 3 new." in collect(out, STORED / "sorted.xlsx")
    assert marks(out) == [
        (2, "1/2"),
        (0.5, "-1 for the scale"),
        (1.5, PATS),
        (1, "Très bien"),
    ]
    assert "from Jo: 1 changed, 1 cleared." in collect(out, STORED / "corrected.xlsx")
    assert marks(out) == [(2, "1/2"), (0, "-1 for the scale"), (1.5, PATS), (None, "")]


def test_a_sheet_that_was_sorted_without_its_keys_is_refused(out):
    assert "sorted without its key" in collect(out, STORED / "apart.xlsx", ok=False)
    assert marks(out) == [(None, ""), (None, ""), (1.5, PATS), (None, "")]
