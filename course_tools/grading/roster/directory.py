"""The one way to look a student up, which grading, sheets and export all use.

A student is an LMS id, or a name that is the same apart from case, accents and spacing.
Anything less is only a likeness, which is shown to the instructor and never acted on.
"""

import difflib
from collections import defaultdict
from collections.abc import Iterable

from .. import lms
from .students import Student, name_key, words


class Directory:
    """Looks people up among some students, each of whom has a key of their own."""

    def __init__(self, students: Iterable[Student] = ()) -> None:
        self.students: dict[str, Student] = {}
        self._index: dict[tuple[str, object], set[str]] = defaultdict(set)
        for student in students:
            self.add(student)

    def add(self, student: Student) -> None:
        """It replaces a student who has the same key."""
        self.students[student.key] = student
        self._index["id", student.lms_id].add(student.key)
        for name in student.names:
            self._index["name", name_key(name)].add(student.key)
        for file_id in _file_ids(student):
            self._index["file", file_id].add(student.key)

    def find(self, who: Student) -> Student | None:
        """The student that `who` certainly is, if there is exactly one."""
        found = self._with_files(who)
        if len(found) != 1:
            if holders := self.with_id(who):
                found = [student for student in holders if _id_is_enough(who, student)]
            else:
                found = self._with_name(who)
        return found[0] if len(found) == 1 else None

    def likely(self, who: Student) -> list[Student]:
        """Those that `who` may be, the likeliest first."""
        if holders := self.with_id(who):
            return holders
        possible = list(self.students.values())
        if who.platform:  # so anyone with another id is another student
            possible = [student for student in possible if not student.lms_id]
        scores = {student: likeness(who, student) for student in possible}
        alike = [student for student in possible if scores[student]]
        return sorted(alike, key=lambda student: scores[student], reverse=True)

    def called(self, text: str) -> list[Student]:
        """Those with this id, or else this name, as an instructor types it."""
        if holders := self.with_id(Student("", "", text)):
            return holders
        named = self.named(text)
        return [student for student in named if student.name == text] or named

    def named(self, name: str) -> list[Student]:
        """Those who have this name or alias."""
        return self._having("name", name_key(name))

    def with_id(self, who: Student) -> list[Student]:
        """Those with the id of `who`. One that a person typed may be of any platform."""
        if not who.lms_id:
            return []
        return [
            student
            for student in self._having("id", who.lms_id)
            if student.lms_id == who.lms_id  # the index also has ids that have changed
            and not _conflict(student.platform, who.platform)
        ]

    def _with_files(self, who: Student) -> list[Student]:
        """A user's id changes when names are revealed, or another speaks for a group."""
        owners = set()
        for file_id in _file_ids(who):
            owners.update(self._having("file", file_id))
        return [
            owner
            for owner in owners
            if who.is_anonymous or owner.is_anonymous or owner.is_called(who.name)
        ]

    def _with_name(self, who: Student) -> list[Student]:
        named = {student for name in who.names for student in self.named(name)}
        return [student for student in named if _name_is_enough(who, student)]

    def _having(self, kind: str, value: object) -> list[Student]:
        return [self.students[key] for key in sorted(self._index[kind, value])]


def has_joined_name(student: Student) -> bool:
    """Whether their name is the one that an LMS runs together, such as leeann."""
    return lms.named(student.platform).joins_names and len(words(student.name)) == 1


def likeness(one: Student, other: Student) -> float:
    """0 unless their names share a word or are spelt much alike, and more the closer."""
    scores = [_name_likeness(a, b) for a in one.names for b in other.names]
    shares_a_surname = has_joined_name(one) and any(
        name_key(one.name).startswith(surname) for surname in words(other.name)[-1:]
    )
    return max(*scores, float(shares_a_surname))


def _name_likeness(a: str, b: str) -> float:
    shared = len(set(words(a)) & set(words(b)))
    if _is_within(a, b) or _is_within(b, a):
        shared += 2
    spelling = difflib.SequenceMatcher(None, name_key(a), name_key(b))
    # quick_ratio is an upper bound, which saves most of the slow comparisons.
    if shared or (spelling.quick_ratio() >= 0.8 and spelling.ratio() >= 0.8):
        return shared + spelling.ratio()
    return 0


def _is_within(part: str, whole: str) -> bool:
    """Whether each word of `part` is in `whole`, as those of Ann Lee are in leemaryann."""
    return len(name_key(part)) >= 3 and all(w in name_key(whole) for w in words(part))


def _file_ids(student: Student) -> list[int]:
    return lms.named(student.platform).file_ids(student)


def _conflict(one: str, other: str) -> bool:
    """Whether both are known, and they differ."""
    return bool(one and other and one != other)


def _id_is_enough(one: Student, other: Student) -> bool:
    """An id may be mistyped, or be given out again, so most need a name that fits too."""
    if one.platform == other.platform and lms.named(one.platform).has_permanent_ids:
        return True
    if one.is_anonymous or other.is_anonymous:
        return True
    pairs = [(a, b) for a in one.names for b in other.names]
    return any(_is_short_for(a, b) or _is_short_for(b, a) for a, b in pairs)


def _name_is_enough(one: Student, other: Student) -> bool:
    """Whether nothing tells apart two students who have a name in common."""
    if _conflict(one.section, other.section):
        return False
    if one.lms_id and other.lms_id:
        return _has_typed_id_of(one, other) or _has_typed_id_of(other, one)
    return not (_hides_the_order(one, other) or _hides_the_order(other, one))


def _has_typed_id_of(one: Student, other: Student) -> bool:
    """A university's number, say, which `other` keeps as an alias beside an LMS's id."""
    return not other.platform and other.lms_id in one.aliases


def _is_short_for(short: str, full: str) -> bool:
    """As Ann Lee is for Mary Ann Lee and for leemaryann, but not for Joanna Leeson."""
    parts = words(short)
    if len(words(full)) > 1:
        return set(parts) <= set(words(full))
    joined = name_key(full)
    ends_that_fit = joined.startswith(parts) + joined.endswith(parts)
    return ends_that_fit >= min(len(parts), 2) and all(p in joined for p in parts)


def _hides_the_order(one: Student, other: Student) -> bool:
    """Wei Li is joined as liwei, so Li Wei may be someone else. Li, Wei is not."""
    if not has_joined_name(one) or any(len(words(x)) > 1 for x in one.aliases):
        return False
    has_comma = any("," in name for name in other.names)
    return len(words(other.name)) > 1 and not has_comma
