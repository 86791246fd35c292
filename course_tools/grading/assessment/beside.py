"""Lay a student's other files around their notebook, as they had them."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath

from .. import lms
from ..submissions.uploads import MAX_STUDENT_FILES, MAX_STUDENT_MB, Unusable, Upload


@dataclass
class Beside:
    """`files` are by relative path, and `folder` is the notebook's own among them."""

    folder: str
    files: dict[str, bytes] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)

    def add(self, path: PurePosixPath, content: bytes) -> None:
        """The first to take a name keeps it, whether as a file or as a folder."""
        blocked = any(str(name) in self.files for name in (path, *path.parents))
        if not blocked and not any(name.startswith(f"{path}/") for name in self.files):
            self.files[str(path)] = content


def lay_out(
    notebook: Upload, uploads: list[Upload], supplied: dict[str, bytes], platform: str
) -> Beside:
    """Supplied files come first, then those handed in with it, then the newest."""
    beside = Beside(str(_place(notebook).parent).removesuffix("."))
    for name, content in supplied.items():
        beside.add(PurePosixPath(beside.folder, name), content)
    others = [u for u in uploads if u != notebook]
    others.sort(key=lambda u: (u.age[:1] == notebook.age[:1], u.age), reverse=True)
    contents = _within_limits(others, beside.problems)
    text = notebook.content() if contents else b""
    loose: dict[PurePosixPath, bytes] = {}
    for upload, content in contents.items():
        place = _place(upload)
        places = [place]
        original = lms.named(platform).original_name(place.name)
        if original != place.name and place.stem.encode() not in text:
            places.append(place.with_name(original))  # which the notebook may ask for
        for path in places:
            beside.add(path, content)
            if len(path.parts) == 1:
                loose.setdefault(path, content)
    for path, content in loose.items():  # handed in next to a zip with the notebook
        beside.add(beside.folder / path, content)
    return beside


def _within_limits(uploads: list[Upload], problems: list[str]) -> dict[Upload, bytes]:
    contents: dict[Upload, bytes] = {}
    room = MAX_STUDENT_MB * 1e6
    for upload in uploads:
        try:
            if any(PureWindowsPath(part).drive for part in _place(upload).parts):
                raise Unusable(f"{upload.name} is not a name that a file can have")
            if upload.size > room or len(contents) == MAX_STUDENT_FILES:
                raise Unusable(
                    f"{upload.name} is past the limit of {MAX_STUDENT_MB} MB and "
                    f"{MAX_STUDENT_FILES} files for one student"
                )
            contents[upload] = upload.content()
            room -= upload.size
        except Unusable as reason:
            problems.append(str(reason))
    return contents


def _place(upload: Upload) -> PurePosixPath:
    """What a zip holds lies where the zip did."""
    *folders, file = re.split(r"[/\\]", upload.name)
    kept = [f for f in folders if f.strip(".") and not f.lower().endswith(".zip")]
    return PurePosixPath(*kept, file if file.strip(".") else "file")
