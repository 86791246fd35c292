"""Say which student of the class each part of a download belongs to, or stop and ask.

Throughout, `who` is a student as the download names them, and has no key yet.
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from ...errors import CourseError, NeedsAnswer
from .. import lms
from ..roster.directory import Directory, likeness
from ..roster.students import Student
from .claims import own_words
from .class_list import ClassList
from .doubts import ask_who
from .download import Delivery, first_few

#: Whether the student with this key has handed in these very files before.
SeenBefore = Callable[[str, Delivery], bool]


class Identifier:
    """For one download. `messages` gathers what the instructor should be told."""

    def __init__(
        self,
        class_list: ClassList,
        deliveries: list[Delivery],
        homework: str,
        seen_before: SeenBefore,
    ) -> None:
        self.messages: list[str] = []
        self._class = class_list
        self._directory = class_list.directory
        self._instructions = class_list.instructions
        self._deliveries = deliveries
        self._homework = homework
        self._seen_before = seen_before
        self._arriving = [delivery.student for delivery in deliveries]
        # Two similar names in one download are two students, so a newcomer is compared
        # only with those who were there before it.
        self._earlier = Directory(self._directory.students.values())
        matches = [(who, self._earlier.find(who)) for who in self._arriving]
        self._times_matched = Counter(match for _, match in matches)
        self._times_matched_with_id = Counter(m for who, m in matches if who.lms_id)

    def keys(self) -> list[str]:
        """The key of each delivery's student, who is then in the class list."""
        self._refuse_one_student_for_many()
        self._refuse_another_class()
        keys: dict[Student, str] = {}
        doubts: dict[Student, list[Student]] = {}
        # The LMS's files go first, since a file that was added by hand may join them.
        for delivery in sorted(self._deliveries, key=lambda d: not d.student.platform):
            who = delivery.student
            student = self._as_instructed(who) or self._recognised(delivery)
            if student is None:
                candidates = self._candidates(who)
                if candidates is not None:
                    doubts[who] = candidates
                    continue
                student = self._newcomer(who)
            elif not who.lms_id and who.name != student.label:
                self.messages.append(
                    f"The work named {who.name} is that of {student.label}."
                )
            keys[who] = self._remember(student, who).key
        if doubts:
            raise ask_who(doubts, self._directory, lone=len(self._arriving) == 1)
        return [keys[who] for who in self._arriving]

    def _recognised(self, delivery: Delivery) -> Student | None:
        """The student whose work this certainly is."""
        who = delivery.student
        student = self._directory.find(who)
        if student and self._is_certain(student, delivery):
            return student
        # The same id and files under a similar name: the student has a new surname.
        for holder in self._directory.with_id(who):
            if likeness(who, holder) and self._seen_before(holder.key, delivery):
                return holder
        return None

    def _is_certain(self, student: Student, delivery: Delivery) -> bool:
        who = delivery.student
        if who.lms_id and not student.lms_id:
            # An emailed file may be the work of either of two namesakes.
            return self._times_matched_with_id[student] <= 1
        if self._is_nameless(who):
            return self._seen_before(student.key, delivery)
        return True

    def _is_nameless(self, who: Student) -> bool:
        """True of a file called hw05.ipynb, which may be anyone's."""
        return not who.lms_id and not own_words(who.name, self._homework)

    def _candidates(self, who: Student) -> list[Student] | None:
        """Those whom to offer when asking who this is. None if they can only be new."""
        if self._class.is_group(who):
            return None
        if holders := self._directory.with_id(who):
            return holders
        if self._instructions.new or not self._earlier.students:
            return None
        likely = self._earlier.likely(who)
        if who.platform:
            # An LMS's id is a new student, unless one who has no id yet may be them.
            likely = [
                student for student in likely if self._times_matched[student] != 1
            ]
            must_ask = self._roster_lacks_ids() and not who.is_anonymous
        else:
            class_has_ids = any(s.lms_id for s in self._earlier.students.values())
            lacks_id = class_has_ids and not who.lms_id
            must_ask = lacks_id or self._is_nameless(who) or bool(self._class.roster)
        return likely if likely or must_ask else None

    def _roster_lacks_ids(self) -> bool:
        roster = self._class.roster
        return roster is not None and not all(row.lms_id for row in roster.rows)

    def _newcomer(self, who: Student) -> Student:
        if who.section:
            everyone = [*self._arriving, *self._directory.students.values()]
            if sum(student.is_called(who.name) for student in everyone) > 1:
                who = who.renamed(f"{who.name} ({who.section})")
        if self._earlier.students and not who.platform:
            self.messages.append(f"{who.label} is a new student.")
        return self._class.with_new_key(who)

    def _remember(self, student: Student, who: Student) -> Student:
        # A name that was settled for a lone file says nothing of the next such file.
        is_for_this_file = self._is_nameless(who) or bool(self._instructions.only)
        if who.platform or not is_for_this_file:
            student = student.seen_as(who)
        student = self._class.update(student)
        if who.platform:
            self._earlier.add(student)
        return student

    def _instruction_for(self, who: Student) -> str:
        """What --student says of this name. It cannot take an id from an LMS's file."""
        stated = self._instructions.students
        texts = [text for name, text in stated.items() if who.is_called(name)]
        for text in [self._instructions.only, *texts]:
            if text and (not who.platform or text == who.lms_id):
                return text
        return ""

    def _as_instructed(self, who: Student) -> Student | None:
        """The student that --student names for this work. They may be new."""
        text = self._instruction_for(who)
        if not text:
            if who.platform and self._instructions.only:
                raise CourseError(
                    f"The LMS named this file for {who.label}. Rename it."
                )
            return None
        found = self._directory.called(text)
        if len(found) > 1:  # a group may have the same number as a student
            found = [student for student in found if student.handed_in] or found
        if len(found) > 1:
            labels = first_few(student.label for student in found)
            raise CourseError(f"{text} may be {labels}. Say which.")
        if found:
            return found[0]
        if who.platform:
            return None
        if self._class.roster and not self._instructions.new:
            ways = {"To add them": ["--new"]}
            raise NeedsAnswer(f"{text} is not in the roster.", ways)
        newcomer = Student("", text)
        if any(letter.isdigit() for letter in text):
            name = text if self._is_nameless(who) else who.name
            newcomer = replace(newcomer, name=name, lms_id=text)
        self.messages.append(f"{newcomer.label} is a new student.")
        return self._class.with_new_key(newcomer)

    def _refuse_one_student_for_many(self) -> None:
        if self._instructions.only and len(self._arriving) > 1:
            names = first_few(who.name for who in self._arriving)
            raise CourseError(
                f"There is work under {len(self._arriving)} names: {names}. Write "
                "--student NAME=ID for each one that needs it."
            )

    def _refuse_another_class(self) -> None:
        """Stop if the download and the class share fewer than half of the smaller one."""
        smaller = min(len(self._arriving), len(self._directory.students))
        if smaller < 2 or self._instructions.new:
            return
        shared = sum(map(self._may_be_in_the_class, self._arriving))
        if 2 * shared >= smaller:
            return
        # Names that are only written in another way are asked about one by one.
        if all(self._resembles_a_student(who) for who in self._arriving[:10]):
            return
        raise NeedsAnswer(
            f"Of the {len(self._arriving)} students in this download, {shared} are in "
            "the class so far. It may be another class's or another assignment's."
            + self._class.advice_on_ids(),
            {"If they all belong here, as another section would": ["--new"]},
        )

    def _may_be_in_the_class(self, who: Student) -> bool:
        return bool(
            self._directory.find(who)
            or self._instruction_for(who)
            or self._class.is_group(who)
            or self._directory.with_id(who)  # which is asked about by itself
            or (who.is_anonymous and lms.named(who.platform).hides_ids)
        )

    def _resembles_a_student(self, who: Student) -> bool:
        if who.platform and not self._roster_lacks_ids():
            return False
        return bool(self._directory.likely(who))
