"""Tell from a file itself whether it may give away a homework's answers."""

import re
from pathlib import Path

from ..errors import CourseError
from ..homework import source
from ..notebooks import notebook
from ..privacy import contents

#: How the heading of a page with solutions ends, under the link to its index.
_PAGE = re.compile(rb'<p class="crumbs">.*\n<h1[^>]*>.* \(solutions\)</h1>')
#: What shows a set's source or an issued copy, without reading it as a notebook.
_HOMEWORK = re.compile(rb"### BEGIN (SOLUTION|KEY)|start\(.{1,100}, format=\d")


def may_be_in(path: Path) -> bool:
    """True of a set's source, an issued copy, a page of solutions, or an archive of any."""
    if path.suffix in (".html", ".htm"):
        return _is_page_of_solutions(path.read_bytes())
    if path.suffix not in (".py", ".ipynb"):
        return any(
            _is_page_of_solutions(start) or _HOMEWORK.search(start)
            for name, start in contents.parts(path)
            if name.endswith((".html", ".htm", ".py", ".ipynb"))
        )
    try:
        nb = notebook.read(path)
    except CourseError:
        return False
    return source.is_homework(nb)


def _is_page_of_solutions(content: bytes) -> bool:
    return bool(_PAGE.search(content.replace(b"\r\n", b"\n")))
