"""What the instructor has said on the command line, to settle a doubt."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Instructions:
    """Each field is an option of `course grade`.

    students  the id or name of the student behind each name, from --student NAME=ID
    only      the id or name of the download's only student, from --student ID
    new       whoever is not recognised is a new student
    replace   whether this download is the later work, where that is not known
    editions  these editions are the same set
    hold      go on, although most of the download is not of this set
    """

    students: dict[str, str] = field(default_factory=dict)
    only: str = ""
    new: bool = False
    replace: bool | None = None
    editions: tuple[str, ...] = ()
    hold: bool = False
