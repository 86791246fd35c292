"""Random terms of downloads, emails, slips and marking, against a model of the totals.

The model knows what really happened. Where grading stops to ask, the test gives the true
answer by running the command that was offered.
"""

import dataclasses
import random
import shutil
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from course_tools.errors import CourseError
from course_tools.grading import folder
from course_tools.grading.marking import actions
from support.classes import grades
from support.gradebooks import decide, give, record, settle, type_marks
from support.instructor import QUIZ, moodle, quiz, reworded, work

NAMES = {51: "Ann Lee", 52: "Bo Roy", 53: "Cy Wu"}


@dataclass
class Version:
    """One piece of work. `time` orders all that a student has handed in."""

    time: int
    right: bool
    notebook: dict


@dataclass
class Pupil:
    in_lms: Version
    surname: str = ""
    counts: Version | None = None
    #: Each marker's points, with the time of the work that they saw.
    marks: dict[str, tuple[float, int]] = field(default_factory=dict)
    adjustment: float = 0


class Term:
    def __init__(self, instructor, rng, platform):
        self.instructor, self.rng, self.platform = instructor, rng, platform
        self.time, self.worth, self.downloads = 0, 2, []
        self.pupils = {lms_id: Pupil(self._version()) for lms_id in NAMES}
        self.jo_saw = None
        self.download()

    def resubmit_to_the_lms(self):
        self._anyone()[1].in_lms = self._version()

    def download(self):
        """It is made now, and may be graded now, later or both."""
        held = {lms_id: pupil.in_lms for lms_id, pupil in self.pupils.items()}
        wrapper = self.rng.choice(["", "unzipped/"])
        files = {wrapper + self._path(n, v): v.notebook for n, v in held.items()}
        path = self.instructor.zip(f"{len(self.downloads)}.zip", files)
        self.downloads.append((path, held))
        if len(self.downloads) == 1 or self.rng.random() < 0.7:
            self._grade(path, held)

    def grade_an_old_download(self):
        self._grade(*self.rng.choice(self.downloads))

    def email(self):
        lms_id, _ = self._anyone()
        name = self.rng.choice([self._name(lms_id), "quiz", f"{NAMES[lms_id]} final"])
        version = self._version()
        self._grade(
            self.instructor.file(f"{name}.ipynb", version.notebook), {lms_id: version}
        )

    def email_a_pdf(self):
        pdf = self.instructor.file("scan.pdf", f"%PDF {self._version().time}")
        self.instructor.grade(pdf, "--student", self._anyone()[0])

    def new_surname(self):
        self._anyone()[1].surname = self.rng.choice([" Fox", " Day"])

    def wrong_zip(self):
        other = self.rng.choice([reworded(), quiz()])
        shift = 10 * (other is quiz())  # the right set, but another class
        files = {
            f"other{'abc'[n % 3]}_{n + shift}_99{n}_q.ipynb": work(
                str(n), homework=other
            )
            for n in NAMES
        }
        self.instructor.is_stopped(self.instructor.zip("wrong.zip", files))

    def mark_on_the_page(self):
        (lms_id, pupil), points = self._anyone(), self.rng.choice([0, 1, 2])
        give(self.instructor.out, self._name(lms_id), "cold", points)
        pupil.marks = {"Pat": (points, pupil.counts.time)}

    def jo_sends_a_workbook(self):
        """Jo keeps the copy that she got at the start, and corrects it."""
        (lms_id, pupil), points = self._anyone(), self.rng.choice([0.5, 1, 1.5])
        if self.jo_typed.get(lms_id) != points:
            self.jo_typed[lms_id] = points
            type_marks("jo.xlsx", **{self.jo_names[lms_id]: points})
            shutil.copy("jo.xlsx", self.instructor.out)
            pupil.marks["Jo"] = points, self.jo_saw[lms_id]

    def two_tabs(self):
        (lms_id, pupil), out = self._anyone(), self.instructor.out
        stale = record(out, self._name(lms_id))
        pupil.adjustment = self.rng.choice([-1, 0.5])
        decide(
            out,
            stale.student.name,
            action="adjust",
            adjustment=str(pupil.adjustment),
            reason="A",
        )
        form = {
            "action": "adjust",
            "adjustment": "2",
            "reason": "B",
            "seen": stale.decision.at,
        }
        with (
            pytest.raises(CourseError, match="has changed this"),
            folder.connected(out) as (book, _),
        ):
            actions.decide(book, stale.student.key, form, "Al")

    def correct_the_key(self):
        self.worth = 5 - self.worth
        homework = self.instructor.homework = reworded("", "")
        question = homework.questions["odds_ratio"]
        homework.questions["odds_ratio"] = dataclasses.replace(
            question, points=self.worth
        )
        self.instructor.grade()

    def expected(self):
        """Each total, and whether it may be exported."""
        totals = {}
        for lms_id, pupil in self.pupils.items():
            marks = list(pupil.marks.values())
            total = 1 + self.worth * pupil.counts.right + pupil.adjustment
            agree = len({points for points, _ in marks}) == 1
            final = agree and any(saw == pupil.counts.time for _, saw in marks)
            totals[lms_id] = (total + marks[0][0], final) if agree else (None, False)
        return totals

    def _grade(self, path, held):
        later = {n: v for n, v in held.items() if self._is_later(n, v)}
        words = ["grade", QUIZ, path, "--out", self.instructor.out]
        for _ in range(3):
            before = self.instructor.state()
            status, said = self.instructor.run(*words)
            if status == 0:
                break
            assert "Nothing was changed" in said and self.instructor.state() == before
            if "which is the later" not in said:
                words += self._whose(path, held, said)
                continue
            doubted = {
                n in later for n in held if f"({n})" in said.split("gradebook for")[1]
            }
            if len(doubted) > 1:
                return  # one option cannot say it, so the instructor leaves this download
            words.append("--replace" if doubted.pop() else "--keep")
        assert status == 0, said
        for lms_id, version in later.items():
            self.pupils[lms_id].counts = version
        if self.jo_saw is None:
            shutil.copy(self.instructor.out / "written_marks.xlsx", "jo.xlsx")
            self.jo_saw = {n: version.time for n, version in held.items()}
            self.jo_names, self.jo_typed = {n: self._name(n) for n in held}, {}

    def _whose(self, path, held, said):
        if Path(path).suffix == ".ipynb":
            return ["--student", next(iter(held))]
        command = next(line for line in said.splitlines() if line.startswith("    "))
        return [
            w
            for pair in command.split("'")[1::2]
            if "=" in pair
            for w in ("--student", pair)
        ]

    def _is_later(self, lms_id, version):
        counts = self.pupils[lms_id].counts
        return counts is None or version.time > counts.time

    def _version(self):
        self.time, right = self.time + 1, self.rng.random() < 0.5
        return Version(self.time, right, work(f"Version {self.time}.", right))

    def _path(self, lms_id, version):
        name, surname = NAMES[lms_id], self.pupils[lms_id].surname
        name = name.split()[0] + surname if surname else name
        if self.platform == "moodle":
            return moodle(name, lms_id)
        surname_first = "".join(name.lower().split()[::-1])
        return f"{surname_first}_{lms_id}_{9000 + version.time}_q.ipynb"

    def _name(self, lms_id):
        rows = grades(self.instructor.out)
        return next(row["student"] for row in rows if row["lms_id"] == str(lms_id))

    def _anyone(self):
        return self.rng.choice(list(self.pupils.items()))


STEPS = [name for name in vars(Term) if not name.startswith(("_", "expected"))]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_the_totals_follow_what_really_happened(instructor, seed):
    rng = random.Random(seed)
    term, done = Term(instructor, rng, ["moodle", "canvas"][seed % 2]), []
    for step in rng.sample(3 * STEPS + 3 * ["download", "resubmit_to_the_lms"], 36):
        done.append(step)
        getattr(term, step)()
        rows = {int(row["lms_id"]): row for row in settle(instructor.out)[0].values()}
        assert rows.keys() == NAMES.keys(), done
        for lms_id, (total, final) in term.expected().items():
            assert (rows[lms_id]["to_mark"] == "0") == final, (lms_id, done)
            assert total is None or float(rows[lms_id]["total"]) == max(total, 0), done
