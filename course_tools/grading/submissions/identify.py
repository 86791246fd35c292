"""Say which student of the class each part of a download belongs to, or stop and ask."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ...errors import CourseError, NeedsAnswer
from ...files import digest
from ..roster.lists import Roster
from ..roster.students import Directory, Student, likeness
from .download import Delivery, some
from .plain import own_words


@dataclass(frozen=True)
class Told:
    """What the instructor has said on the command line, to settle a doubt.

    students  the id or name of the student behind a name. "" stands for the only one.
    new       whoever is not recognised is a new student
    replace   whether this download is the later work, where that is not known
    editions  these editions are the same set
    hold      go on, although most of the download is not of this set
    """

    students: dict[str, str] = field(default_factory=dict)
    new: bool = False
    replace: bool | None = None
    editions: tuple[str, ...] = ()
    hold: bool = False


class ClassList:
    """The students in the gradebook, with those of the roster who are not yet there."""

    def __init__(
        self, students: list[Student], roster: Roster | None, told: Told
    ) -> None:
        self.directory, self.said = Directory(students), list[str]()
        self._roster, self._told = roster, told
        for name, lms_id in told.students.items():
            if lms_id == "ID":
                raise CourseError("In place of ID, put the student's id or their name.")
            self._give_id(name, lms_id)
        rows = dict(roster.directory.students) if roster else {}
        for student in list(self.directory.students.values()) if roster else []:
            row = roster and roster.directory.find(student)
            if row and (student.lms_id or not self.directory.with_id(row)):
                self.directory.add(student.seen_as(row))
                rows.pop(row.key, None)
        for row in rows.values():
            self.directory.add(self._with_key(row))

    def identify(
        self,
        deliveries: list[Delivery],
        homework: str,
        seen_before: Callable[[str, Delivery], object],
    ) -> list[str]:
        """The key of each delivery's student, who is then in the directory.

        `seen_before` says whether the student with a key has handed in these very files.
        """
        found = [delivery.student for delivery in deliveries]
        self._refuse_another_class(found)
        before = Directory(self.directory.students.values())
        matches = [before.find(who) for who in found]
        keys, doubts = {}, {}
        for delivery in sorted(deliveries, key=lambda d: not d.student.platform):
            who = delivery.student
            nameless = not who.lms_id and not own_words(who.name, homework)
            student = self.directory.find(who)
            if student and who.lms_id and not student.lms_id:
                rivals = zip(found, matches, strict=True)
                if sum(match == student for s, match in rivals if s.lms_id) > 1:
                    student = None  # an emailed file may be either namesake's
            if student and nameless and not seen_before(student.key, delivery):
                student = None  # anyone may call a file hw05.ipynb
            for holder in [] if student else self.directory.with_id(who):
                if likeness(who, holder) and seen_before(holder.key, delivery):
                    student = holder  # who has a new surname
            student = self._as_told(who, nameless) or student
            if student is None:
                likely = self._likely(who, before, matches, nameless)
                if likely is not None:
                    doubts[who] = likely
                    continue
                student = self._newcomer(who, found, announce=bool(before.students))
            elif not who.lms_id and who.name != student.label:
                self.said.append(
                    f"The work named {who.name} is that of {student.label}."
                )
            # A name that was settled for a lone file says nothing of the next file.
            if who.platform or not (nameless or "" in self._told.students):
                student = student.seen_as(who)
            self.directory.add(student)
            keys[who] = student.key
            if who.platform:  # a file that was added by hand may be theirs
                before.add(student)
        if doubts:
            raise _question(doubts, lone=len(found) == 1)
        return [keys[who] for who in found]

    def check_without_download(self, known: list[Student]) -> list[str]:
        """Say what --student and --roster did to the `known` students, or refuse them."""
        for name, text in self._told.students.items():
            if not name or self.directory.called(name) != self.directory.called(text):
                raise CourseError(
                    "With no download, --student NAME=ID gives a student so far an id "
                    f"that is not another's, and {name}={text} does not. If one student "
                    "has two rows, grade their file with --student ID, and withdraw "
                    "the other."
                )
        now = [self.directory.students[student.key] for student in known]
        pairs = zip(known, now, strict=True)
        return [f"{a.label} is {b.label}." for a, b in pairs if a.lms_id != b.lms_id]

    def refuse_another_roster(self, known: list[Student]) -> None:
        roster, now = self._roster, [self.directory.students[s.key] for s in known]
        if roster and now and not any(roster.rows_of(s) or s.is_anonymous for s in now):
            raise NeedsAnswer(
                "None of the students so far is in this roster.",
                {"If it is another section's, and is to replace the last": ["--new"]},
            )

    def _refuse_another_class(self, found: list[Student]) -> None:
        if "" in self._told.students and len(found) > 1:
            raise CourseError(
                f"There is work under {len(found)} names: {some(s.name for s in found)}. "
                "Write --student NAME=ID for each one that needs it."
            )
        smaller = min(len(found), len(self.directory.students))
        if smaller < 2 or self._told.new:
            return
        shared = sum(
            bool(self.directory.find(who) or self._says(who) or self._is_group(who))
            or bool(self.directory.with_id(who))  # which is asked about by itself
            or (who.is_anonymous and who.platform == "canvas")
            for who in found
        )
        # Names that are only written in another way are asked about one by one.
        alike = (not who.platform and self.directory.likely(who) for who in found[:10])
        if 2 * shared < smaller and not all(alike):
            is_typed = self._roster and not self._roster.platform
            ids = (
                " A roster's ids must be the LMS's own, or be left out."
                if is_typed
                else ""
            )
            raise NeedsAnswer(
                f"Of the {len(found)} students in this download, {shared} are in the "
                f"class so far. It may be another class's or another assignment's.{ids}",
                {"If they all belong here, as another section would": ["--new"]},
            )

    def _likely(
        self,
        who: Student,
        before: Directory,
        matches: list[Student | None],
        nameless: bool,
    ) -> list[Student] | None:
        """Those whom a newcomer may be, or None if they can only be new."""
        if self._is_group(who):
            return None
        if holders := self.directory.with_id(who):
            return holders
        if self._told.new or not before.students:
            return None
        likely = before.likely(who)
        if (
            who.platform
        ):  # an LMS's id is a student, unless their work came by email too
            taken = [s for s in likely if matches.count(s) == 1]
            return [s for s in likely if s not in taken] or None
        lacks_id = not who.lms_id and any(s.lms_id for s in before.students.values())
        return likely if likely or lacks_id or nameless or self._roster else None

    def _newcomer(self, who: Student, found: list[Student], announce: bool) -> Student:
        everyone = [*found, *self.directory.students.values()] if who.section else []
        if sum(student.is_called(who.name) for student in everyone) > 1:
            who = replace(who, name=f"{who.name} ({who.section})", aliases=(who.name,))
        if announce and not who.platform:
            self.said.append(f"{who.label} is a new student.")
        return self._with_key(who)

    def _with_key(self, who: Student) -> Student:
        """No spreadsheet alters a key of this form."""
        key = f"k{digest(who.label)[:10]}"
        while key in self.directory.students:
            key = f"k{digest(key)[:10]}"
        return replace(who, key=key)

    def _is_group(self, who: Student) -> bool:
        return bool(self._roster and self._roster.members(who))

    def _says(self, who: Student) -> str:
        """What --student says of this name. It cannot take an id from an LMS's file."""
        said = self._told.students
        texts = [text for name, text in said.items() if not name or who.is_called(name)]
        return next((x for x in texts if not who.platform or x == who.lms_id), "")

    def _as_told(self, who: Student, nameless: bool) -> Student | None:
        if not (text := self._says(who)):
            if who.platform and "" in self._told.students:
                raise CourseError(
                    f"The LMS named this file for {who.label}. Rename it."
                )
            return None
        found = self.directory.called(text)
        if len(found) > 1:  # a Moodle group may have the number of a participant
            found = [student for student in found if student.handed_in] or found
        if len(found) > 1:
            raise CourseError(
                f"{text} may be {some(s.label for s in found)}. Say which."
            )
        if found or who.platform:
            return found[0] if found else None
        if self._roster and not self._told.new:
            raise NeedsAnswer(
                f"{text} is not in the roster.", {"To add them": ["--new"]}
            )
        is_id = any(letter.isdigit() for letter in text)
        name = who.name if is_id and not nameless else text
        return self._newcomer(
            Student("", name, text if is_id else ""), [], announce=True
        )

    def _give_id(self, name: str, lms_id: str) -> None:
        """--student NAME=ID also applies to one who was graded under that name before."""
        named = [s for s in self.directory.called(name) if name]
        if len(named) == 1 and self.directory.called(lms_id) in ([], named):
            (student,) = named
            rows = self._roster.directory.called(lms_id) if self._roster else []
            if not student.platform and not student.is_called(lms_id):
                student = replace(student, lms_id="" if rows else lms_id)
            if len(rows) == 1 and student.lms_id in ("", rows[0].lms_id):
                student = student.seen_as(rows[0])
            self.directory.add(student)


def _question(doubts: dict[Student, list[Student]], lone: bool) -> NeedsAnswer:
    sentences, first_choices, ways, may_be_new = [], [], {}, True
    for who, likely in doubts.items():
        choices = " or ".join(student.label for student in likely[:3])
        if likely and who.lms_id and likely[0].lms_id == who.lms_id:
            sentences.append(f"{who.label} has the id of {choices}.")
            may_be_new = False
        elif likely:
            sentences.append(f"{who.label} may be {choices}.")
        else:
            sentences.append(f"{who.label} is not the name of a student so far.")
        for student in likely[:3] if len(doubts) == 1 else []:
            ways[f"If it is {student.label}"] = _option(who, student, lone)
        first_choices += _option(who, likely[0], lone) if likely else []
    if not first_choices:
        name = "" if lone else f"{next(iter(doubts)).name}="
        ways["If you know whose it is, put their id or name for ID"] = [
            "--student",
            f"{name}ID",
        ]
    elif len(doubts) > 1:
        rest = [] if all(doubts.values()) else ["--new"]
        ways["If each is the first that is named for them"] = first_choices + rest
    if may_be_new:
        ways["If they are new to the class"] = ["--new"]
    return NeedsAnswer(" ".join(sentences), ways)


def _option(who: Student, student: Student, lone: bool) -> list[str]:
    if who.lms_id and not student.lms_id:
        return ["--student", f"{student.name}={who.lms_id}"]
    text = student.lms_id or student.name
    return ["--student", text if lone else f"{who.name}={text}"]
