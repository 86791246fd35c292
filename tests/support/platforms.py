"""Rosters as Canvas and Moodle write them, and uploads read by their importers' rules."""

import csv
import io
import re
import zipfile
from datetime import datetime

MOODLE = [
    "Identifier",
    "Full name",
    "Email address",
    "Status",
    "Grade",
    "Maximum Grade",
]
MOODLE += ["Grade can be changed", "Last modified (submission)"]
MOODLE += ["Last modified (grade)", "Feedback comments"]


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def canvas_roster(students, title="hw05", out_of=19):
    """`students` maps an id to a name."""
    facts = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
    return [
        [*facts, "Quiz 1 (76)", f"{title} (77)", "Current Score"],
        ["", "", "", "", "", "", "Manual Posting", ""],
        ["    Points Possible", "", "", "", "", "5.00", f"{out_of:.2f}", "(read only)"],
        *(
            [name, n, f"00{n}", f"u{n}", "A", "4.00", "", "80"]
            for n, name in students.items()
        ),
    ]


def moodle_roster(students, out_of=19):
    when = "Thursday, 1 October 2026, 12:00 PM"
    rest = ["Submitted for grading", "", f"{out_of:.2f}", "Yes", when, "-", ""]
    return [
        list(MOODLE),
        *(
            [f"Participant {n}", name, f"u{n}@example.edu", *rest]
            for n, name in students.items()
        ),
    ]


def _rows(out):
    with open(out / "marks.csv", encoding="utf-8", newline="") as table:
        return list(csv.reader(table))


def canvas_upload(out):
    """The mark for each user, and the page for each (user, attachment)."""
    headings, *rows = _rows(out)
    assert headings[:2] == ["Student", "ID"] and headings[-2] == "Section"
    assert headings[2:-2] in ([], ["SIS User ID", "SIS Login ID"])
    assert re.fullmatch(r".+ \(\d+\)", headings[-1])
    assert not re.search("(Current|Final|Override) (Score|Points|Grade)", headings[-1])
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        pages = {
            tuple([int(p) for p in name.split("_") if p.isdigit()][:2]): archive.read(
                name
            )
            for name in archive.namelist()
        }
    return {int(row[1]): float(row[-1]) for row in rows}, pages


def moodle_upload(out, needs=("Identifier", "Grade", "Last modified (grade)")):
    """The mark for each participant, and the page under each folder's number.

    Feedback has just been uploaded, so a row with an earlier time would be skipped.
    """
    headings, *rows = _rows(out)
    who, mark, when = map(headings.index, needs)
    for row in rows:
        assert datetime.strptime(row[when], "%A, %d %B %Y, %I:%M %p") > datetime.now()
    pages = {}
    with zipfile.ZipFile(out / "feedback.zip") as archive:
        for name in archive.namelist():
            folder, _ = name.split("/")
            _, participant, *plugin = folder.split("_", 4)
            assert plugin[:2] == ["assignsubmission", "file"]
            pages[int(participant)] = archive.read(name)
    return {int(re.sub(r"\D", "", row[who])): float(row[mark]) for row in rows}, pages
