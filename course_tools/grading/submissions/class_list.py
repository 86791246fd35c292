"""Everyone whom a download may be from: the gradebook's students, and the roster's."""

from dataclasses import replace

from ...errors import CourseError, NeedsAnswer
from ...files import digest
from ..roster import linking
from ..roster.directory import Directory, has_joined_name
from ..roster.lists import Roster
from ..roster.students import Student
from .instructions import Instructions


class ClassList:
    """`directory` has each student once, under their key in the gradebook."""

    def __init__(
        self,
        known: list[Student],
        arriving: list[Student],
        roster: Roster | None,
        instructions: Instructions,
    ) -> None:
        """`known` are in the gradebook, and `arriving` are as the download names them."""
        if "ID" in (instructions.only, *instructions.students.values()):
            raise CourseError("In place of ID, put the student's id or their name.")
        if roster:
            roster = linking.with_lms_ids(
                roster, known, arriving, instructions.students
            )
        self.roster = roster
        self.instructions = instructions
        self.directory = Directory(known)
        self._known = known
        for name, lms_id in instructions.students.items():
            self._give_id(name, lms_id)
        if roster:
            self._add_roster(roster)

    def known_now(self) -> list[Student]:
        """The gradebook's students, with what the roster and the instructions add."""
        return [self.directory.students[student.key] for student in self._known]

    def update(self, student: Student) -> Student:
        """Store what is now known of a student. The roster's name beats a joined one."""
        row = self.roster.directory.find(student) if self.roster else None
        if row and has_joined_name(student):
            student = student.renamed(row.name)
        self.directory.add(student)
        return student

    def with_new_key(self, who: Student) -> Student:
        key = f"k{digest(who.label)[:10]}"
        while key in self.directory.students:
            key = f"k{digest(key)[:10]}"
        return replace(who, key=key)

    def is_group(self, who: Student) -> bool:
        return bool(self.roster and self.roster.members(who))

    def refuse_another_roster(self) -> None:
        """Stop at a roster that has none of the gradebook's students."""
        students = self.known_now()
        if not self.roster or not students or self.instructions.new:
            return
        if not any(self.roster.rows_of(s) or s.is_anonymous for s in students):
            raise NeedsAnswer(
                f"None of the students so far is in this roster.{self.advice_on_ids()}",
                {"If it is another section's, and is to replace the last": ["--new"]},
            )

    def advice_on_ids(self) -> str:
        """A sentence to add when names do not match, if ids in the roster would help."""
        if not self.roster or not self.roster.is_plain:
            return ""
        return (
            " If the roster only writes the names in another way, give it a column "
            "headed id with the LMS's own ids, or use the LMS's class list as the roster."
        )

    def check_without_download(self) -> list[str]:
        """Say which ids --student and --roster have changed, or refuse --student."""
        wrong = [self.instructions.only] if self.instructions.only else []
        for name, lms_id in self.instructions.students.items():
            if self.directory.called(name) != self.directory.called(lms_id):
                wrong.append(f"{name}={lms_id}")
        if wrong:
            raise CourseError(
                "With no download, --student NAME=ID gives a student so far an id that "
                f"is not another's, and {wrong[0]} does not. If one student has two "
                "rows, grade their file with --student ID, and withdraw the other."
            )
        return [
            f"{before.label} is {now.label}."
            for before, now in zip(self._known, self.known_now(), strict=True)
            if before.lms_id != now.lms_id
        ]

    def _give_id(self, name: str, lms_id: str) -> None:
        """--student NAME=ID also applies to one who was graded under that name before."""
        named = self.directory.called(name)
        holders = self.directory.called(lms_id)
        if len(named) != 1 or (holders and holders != named):
            return
        student = named[0]
        rows = self.roster.directory.called(lms_id) if self.roster else []
        if not student.platform and not student.is_called(lms_id):
            student = replace(student, lms_id="" if rows else lms_id)
        if len(rows) == 1 and student.lms_id in ("", rows[0].lms_id):
            student = student.seen_as(rows[0])
        self.directory.add(student)

    def _add_roster(self, roster: Roster) -> None:
        """Join each row to its student, and add those who have handed in nothing yet."""
        joined = set()
        for student in list(self.directory.students.values()):
            row = roster.directory.find(student)
            if row is None:
                continue
            has_own_id = student.platform or student.lms_id == row.lms_id
            if not has_own_id and self.directory.with_id(row):
                continue  # the row's id is another student's
            if not student.platform and student.lms_id in row.aliases:
                student = linking.without_typed_id(student)
            self.update(student.seen_as(row))
            joined.add(row.key)
        for row in roster.rows:
            if row.key not in joined:
                self.directory.add(self.with_new_key(row))
