"""Make submissions as students do, and run the `course` command on them."""

import csv
import io
import json
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat

from course_tools.homework import release
from course_tools.notebooks import notebook

ROOT = Path(__file__).parents[2]
COURSE = [sys.executable, "-m", "course_tools"]


def course(*arguments, ok=True, **options):
    done = subprocess.run(
        [*COURSE, *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        **options,
    )
    assert (done.returncode == 0) == ok, done.stderr
    return done


def quiz_source():
    """The example in the manual, which is thereby tested."""
    manual = (ROOT / "docs" / "homework.md").read_text(encoding="utf-8")
    return re.search(r"```py\n(.*?)```", manual, re.S)[1]


def filled_in(homework, solutions=True, checks=True):
    """A correct submission, or a blank one, as a dictionary for a test to spoil."""
    nb = json.loads(
        notebook.dumps(release.issue(homework, solutions=solutions, checks=checks))
    )
    for cell in nb["cells"]:
        cell["source"] = "".join(cell["source"])
    return nb


def code(source):
    return dict(nbformat.v4.new_code_cell(source))


def markdown(source):
    return dict(nbformat.v4.new_markdown_cell(source))


def position(nb, text):
    return next(i for i, cell in enumerate(nb["cells"]) if text in cell["source"])


def replace(nb, old, new):
    cell = nb["cells"][position(nb, old)]
    cell["source"] = cell["source"].replace(old, new)
    return nb


def insert_before(nb, text, *cells):
    at = position(nb, text)
    nb["cells"][at:at] = cells
    return nb


def as_bytes(content):
    """A file's content, from a notebook's dictionary, text or bytes."""
    text = json.dumps(content) if isinstance(content, dict) else content
    return text.encode() if isinstance(text, str) else text


def zipped(members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, member in members.items():
            archive.writestr(name, as_bytes(member))
    return content.getvalue()


def write_zip(path, members):
    path.write_bytes(zipped(members))
    return path


def grades(out):
    with open(out / "grades.csv", encoding="utf-8-sig", newline="") as table:
        return list(csv.DictReader(table))
