"""A student, and the form in which two names are compared."""

import re
import unicodedata
from dataclasses import dataclass, replace
from functools import cache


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
    handed_in  the names under which the LMS gave out their files or folder. Feedback
               must go back under such a name.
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

    def is_called(self, name: str) -> bool:
        return name_key(name) in map(name_key, self.names)

    def renamed(self, name: str) -> "Student":
        """The old name becomes an alias."""
        aliases = tuple(sorted(set(self.names) - {name}))
        return replace(self, name=name, aliases=aliases)

    def seen_as(self, other: "Student") -> "Student":
        """This student, with what another sighting of them adds.

        An LMS's id and name replace ours, unless they hide the name or are out of date.
        """
        is_named_by_lms = bool(self.platform) and not self.is_anonymous
        hides_the_name = is_named_by_lms and other.is_anonymous
        source = other if other.platform and not hides_the_name else self
        is_an_old_name = is_named_by_lms and self.is_called(other.name)
        name = self.name if is_an_old_name else source.name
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
