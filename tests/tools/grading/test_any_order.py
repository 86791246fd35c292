"""Random terms of downloads, emails, slips, marking and sheets, against a model.

The model knows what really happened. Where grading stops to ask, the test gives the true
answer by running the command that was offered.
"""

import dataclasses
import random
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
BLANK = (None, "")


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
    #: The points and the comment, and the time of the work that their marker saw.
    mark: tuple = BLANK
    saw: int = 0
    #: The row of each sheet that is in the queue, by the sheet's path.
    waiting: dict[Path, tuple] = field(default_factory=dict)
    adjustment: float = 0

    @property
    def is_outdated(self):
        return self.mark != BLANK and self.saw != self.counts.time

    @property
    def current(self):
        return BLANK if self.is_outdated else self.mark


@dataclass
class Row:
    """A sheet's row: what its marker has in it now, and what was last sent and agreed."""

    name: str
    saw: int
    cells: tuple
    sent: tuple
    agreed: tuple


class Term:
    def __init__(self, instructor, rng, platform):
        self.instructor, self.rng, self.platform = instructor, rng, platform
        self.time, self.worth, self.downloads = 0, 2, []
        self.pupils = {lms_id: Pupil(self._version()) for lms_id in NAMES}
        self.sheets, self.collected = {}, []
        self.download()
        self.hand_out_a_sheet()
        self.hand_out_a_sheet()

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
        lms_id, pupil = self._anyone()
        self._give(lms_id, (self.rng.choice([0, 1, 2]), pupil.mark[1]))

    def choose_in_the_queue(self):
        for lms_id, pupil in self.pupils.items():
            if pupil.waiting:
                self._give(
                    lms_id, self.rng.choice([pupil.mark, *pupil.waiting.values()])
                )

    def hand_out_a_sheet(self):
        """A marker may have several sheets at once."""
        marker, into = self.rng.choice(["Jo", "Sam"]), f"sheets{len(self.sheets)}"
        self._run("sheet", self.instructor.out, "--marker", marker, "--out", into)
        self.sheets[Path(into, f"{marker}.xlsx")] = {
            lms_id: Row(self._name(lms_id), pupil.counts.time, *[pupil.current] * 3)
            for lms_id, pupil in self.pupils.items()
        }

    def a_sheet_comes_back(self):
        """With rows filled in, corrected or cleared, and under any name."""
        path, rows = self.rng.choice(list(self.sheets.items()))
        for row in self.rng.sample(list(rows.values()), 2):
            comment = self.rng.choice(["", "correct scale", "incorrect scale"])
            typed = self.rng.choice([0.5, 1, None]), comment
            row.cells = self.rng.choice([typed, typed, BLANK, row.agreed])
        type_marks(path, **{row.name: row.cells for row in rows.values()})
        returned = self.instructor.file(
            f"{len(self.collected)}.xlsx", path.read_bytes()
        )
        self.collected.append(returned)
        self._run("collect", self.instructor.out, returned)
        for lms_id, row in rows.items():
            if row.cells != row.sent:
                self._take(self.pupils[lms_id], row, path)

    def collect_an_old_file_again(self):
        if self.collected:
            self._run("collect", self.instructor.out, self.rng.choice(self.collected))

    def a_sheet_has_a_bad_row(self):
        path, rows = self.rng.choice(list(self.sheets.items()))
        spoilt = self.instructor.file("spoilt.xlsx", path.read_bytes())
        good, bad = self.rng.sample(list(rows.values()), 2)
        type_marks(spoilt, **{good.name: 2, bad.name: 7})
        assert self.instructor.run("collect", self.instructor.out, spoilt)[0] == 1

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
        """Each total and comment, and whether the total may be exported."""
        found = {}
        for lms_id, pupil in self.pupils.items():
            points, comment = pupil.mark
            total = (
                1 + self.worth * pupil.counts.right + pupil.adjustment + (points or 0)
            )
            final = points is not None and not pupil.is_outdated and not pupil.waiting
            found[lms_id] = max(total, 0), comment, final
        return found

    def _take(self, pupil, row, path):
        was_waiting = pupil.waiting.pop(path, None) is not None
        same_answer = row.saw == pupil.counts.time
        if same_answer and pupil.current in (row.agreed, row.sent):
            pupil.mark, pupil.saw = row.cells, row.saw
        is_the_mark = row.cells == pupil.mark and not pupil.is_outdated
        if is_the_mark or (was_waiting and row.cells == row.agreed):
            row.agreed = row.cells
        else:
            pupil.waiting[path] = row.cells
        row.sent = row.cells

    def _give(self, lms_id, mark):
        pupil, points = self.pupils[lms_id], "" if mark[0] is None else mark[0]
        give(self.instructor.out, self._name(lms_id), "cold", points, mark[1])
        pupil.mark, pupil.saw, pupil.waiting = mark, pupil.counts.time, {}

    def _run(self, *words):
        status, said = self.instructor.run(*words)
        assert status == 0, said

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
    often = ["download", "resubmit_to_the_lms", *3 * ["a_sheet_comes_back"]]
    for step in rng.sample(3 * (STEPS + often), 40):
        done.append(step)
        getattr(term, step)()
        rows = {int(row["lms_id"]): row for row in settle(instructor.out)[0].values()}
        assert rows.keys() == NAMES.keys(), done
        for lms_id, expected in term.expected().items():
            row = rows[lms_id]
            standing = record(instructor.out, row["student"]).standings["cold"]
            found = float(row["total"]), standing.comment, row["to_mark"] == "0"
            assert found == expected, (lms_id, done)
            waiting = [(mark.points, mark.comment) for mark in standing.waiting]
            assert waiting == list(term.pupils[lms_id].waiting.values()), (lms_id, done)
