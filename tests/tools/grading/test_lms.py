"""What is known about each platform stands in one place, and is assumed of no other."""

import re
from dataclasses import replace

import pytest

from course_tools.cli.marks import LAYOUTS
from course_tools.errors import CourseError
from course_tools.grading import lms
from course_tools.grading.roster import lists
from course_tools.grading.roster.directory import Directory
from course_tools.grading.roster.students import Student
from course_tools.grading.submissions.claims import PLAIN_LAYOUTS
from support.classes import ROOT
from support.platforms import as_csv, moodle_roster


def test_the_command_offers_every_layout():
    assert set(LAYOUTS) == {*lms.KNOWN, *PLAIN_LAYOUTS}


def test_no_other_code_tests_for_a_platforms_name():
    quoted = re.compile(f'"({"|".join(lms.KNOWN)})"')
    for path in (ROOT / "course_tools" / "grading").rglob("*.py"):
        if path.parent.name not in ("lms", "migrations"):
            assert not quoted.search(path.read_text(encoding="utf-8")), path


@pytest.mark.parametrize("platform", ["blackboard", "brightspace", "sakai"])
def test_another_platform_is_not_given_moodles_file(platform):
    roster = lists.parse(as_csv(moodle_roster({51: "Ann Lee"})), "roster.csv")
    with pytest.raises(CourseError, match="neither Canvas's"):
        lms.named(platform).marks_file(roster.table, roster.rows, "hw05", None)
    assert not roster.rows_of(Student("k", "Ann Lee", "51", platform))


def test_an_unknown_platforms_id_is_not_trusted_by_itself():
    ann = Student("k", "Ann Lee", "51", "sakai")
    assert Directory([ann]).find(replace(ann, key="")) == ann
    assert Directory([ann]).find(replace(ann, name="Cy Wu")) is None
