"""A student, and the one matcher that grading, workbooks and export all use.

A student is an LMS id, or a name that is the same apart from case, accents and spacing.
Anything less is only a likeness, which is shown to the instructor and never acted on.
"""

import difflib
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property


@cache
def words(name: str) -> tuple[str, ...]:
    """In small letters, with no accents. Punctuation counts as a space."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", name))
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in bare.casefold())
    return tuple("".join(kept).split())


def name_key(name: str) -> str:
    return "".join(words(name)) or name


@dataclass(frozen=True)
class Student:
    """A student, or a group that hands in as one.

    key        identifies them in a gradebook, whatever happens to their name
    platform   the LMS that gave the id. It is empty if a person typed the id.
    section    the folders around their work, where there is no LMS
    handed_in  the names under which Canvas or Moodle gave out their files or folder.
               Feedback must go back under such a name.
    aliases    every other name or id that is known to be theirs
    """

    key: str
    name: str
    lms_id: str = ""
    platform: str = ""
    section: str = ""
    handed_in: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        """The name, with the id that tells namesakes apart."""
        has_id = self.lms_id not in ("", self.name)
        return f"{self.name} ({self.lms_id})" if has_id else self.name

    @property
    def names(self) -> tuple[str, ...]:
        return self.name, *self.aliases

    @property
    def is_anonymous(self) -> bool:
        """Whether the name only repeats the id, as in Participant 51."""
        return bool(self.lms_id) and self.name.split()[-1:] == [self.lms_id]

    @cached_property
    def attachments(self) -> list[int]:
        """The ids of their files on Canvas, oldest first."""
        after_user = re.compile(rf"(?:^|_){re.escape(self.lms_id)}_(\d+)_")
        found = map(after_user.search, self.handed_in)
        return sorted(int(m[1]) for m in found if m and self.platform == "canvas")

    def is_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names)

    def seen_as(self, other: "Student") -> "Student":
        """This student, with what another sighting of them adds.

        An LMS's id and name replace ours, unless they hide the name or are out of date.
        """
        hides = other.is_anonymous and not self.is_anonymous and self.platform
        source = other if other.platform and not hides else self
        is_old = self.platform and not self.is_anonymous and self.is_called(other.name)
        name = self.name if is_old else source.name
        lms_id = source.lms_id or other.lms_id
        aliases = {*self.names, *other.names, self.lms_id} - {name, lms_id, ""}
        return replace(
            self,
            name=name,
            lms_id=lms_id,
            platform=source.platform,
            section=self.section or other.section,
            handed_in=tuple(dict.fromkeys(self.handed_in + other.handed_in)),
            aliases=tuple(sorted(aliases)),
        )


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
        facts: list[tuple[str, object]] = [("id", student.lms_id)]
        facts += [("name", name_key(name)) for name in student.names]
        facts += [("file", number) for number in student.attachments]
        for fact in facts:
            self._index[fact].add(student.key)

    def find(self, who: Student) -> Student | None:
        """The student that `who` certainly is, if there is exactly one."""
        if len(found := self._with_files(who)) != 1:
            holders = self.with_id(who)
            found = [student for student in holders if _id_is_enough(who, student)]
            found = found if holders else self._with_name(who)
        return found[0] if len(found) == 1 else None

    def likely(self, who: Student) -> list[Student]:
        """Those that `who` may be, the likeliest first."""
        possible = [
            s for s in self.students.values() if not (who.platform and s.lms_id)
        ]
        scores = {student: likeness(who, student) for student in possible}
        alike = [student for student in possible if scores[student]]
        return self.with_id(who) or sorted(alike, key=scores.__getitem__, reverse=True)

    def called(self, text: str) -> list[Student]:
        """Those with this id, or else this name, as an instructor types it."""
        named = self._having("name", name_key(text))
        by_id = self.with_id(Student("", "", text))
        return by_id or [student for student in named if student.name == text] or named

    def with_id(self, who: Student) -> list[Student]:
        """An id that a person typed may be of any platform."""
        return [
            s
            for s in self._having("id", who.lms_id)
            if who.lms_id and s.lms_id == who.lms_id
            if len({s.platform, who.platform} - {""}) < 2
        ]

    def _with_files(self, who: Student) -> list[Student]:
        """Canvas's id changes when names are revealed, or another speaks for a group."""
        owners = {s for number in who.attachments for s in self._having("file", number)}
        hidden = who.is_anonymous
        return [s for s in owners if hidden or s.is_anonymous or s.is_called(who.name)]

    def _with_name(self, who: Student) -> list[Student]:
        named = {s for name in who.names for s in self._having("name", name_key(name))}
        return [
            s
            for s in named
            if not (who.lms_id and s.lms_id)
            if len({s.section, who.section} - {""}) < 2
            if not (_hides_the_order(s, who) or _hides_the_order(who, s))
        ]

    def _having(self, kind: str, value: object) -> list[Student]:
        return [self.students[key] for key in sorted(self._index[kind, value])]


def likeness(one: Student, other: Student) -> float:
    """0 unless their names share a word or are spelt much alike, and more the closer."""
    scores = [0.0]
    for a in one.names:
        for b in other.names:
            shared = len(set(words(a)) & set(words(b))) + 2 * _within(a, b)
            spelling = difflib.SequenceMatcher(None, name_key(a), name_key(b))
            if shared or spelling.quick_ratio() >= 0.8 and spelling.ratio() >= 0.8:
                scores.append(shared + spelling.ratio())
    return max(scores)


def _id_is_enough(one: Student, other: Student) -> bool:
    """An id may be mistyped, and Moodle gives the same numbers to groups and people."""
    permanent = one.platform == other.platform and one.platform not in ("", "moodle")
    if permanent or one.is_anonymous or other.is_anonymous:
        return True
    pairs = [(a, b) for a in one.names for b in other.names]
    return any(_is_short_for(a, b) or _is_short_for(b, a) for a, b in pairs)


def _is_short_for(short: str, full: str) -> bool:
    """As Ann Lee is for Mary Ann Lee and for Canvas's leemaryann, but not Joanna Leeson."""
    parts, whole = words(short), name_key(full)
    if len(words(full)) > 1:
        return set(parts) <= set(words(full))
    ends = whole.startswith(parts) + whole.endswith(parts)
    return ends >= min(len(parts), 2) and all(part in whole for part in parts)


def _hides_the_order(one: Student, other: Student) -> bool:
    """Canvas writes Wei Li as liwei, so Li Wei may be someone else. Li, Wei is not."""
    is_run_together = all(len(words(name)) == 1 for name in one.names)
    has_order = len(words(other.name)) > 1 and not any("," in x for x in other.names)
    return one.platform == "canvas" and is_run_together and has_order


def _within(a: str, b: str) -> bool:
    """Whether each word of one is in the other, as those of Ann Lee are in leemaryann."""
    return any(
        len(name_key(part)) >= 3 and all(w in name_key(whole) for w in words(part))
        for part, whole in ((a, b), (b, a))
    )
