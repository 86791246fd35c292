"""Tell from a file itself whether it may give a homework's answers away."""

import re
from pathlib import Path

from ..errors import CourseError
from ..homework import source
from ..notebooks import notebook

#: How the heading of a page with solutions ends, under the link to its index.
_PAGE = re.compile(rb'<p class="crumbs">.*\n<h1[^>]*>.* \(solutions\)</h1>')


def may_be_in(path: Path) -> bool:
    """True of a set's source, an issued copy of one, and a page of solutions."""
    if path.suffix in (".html", ".htm"):
        return bool(_PAGE.search(path.read_bytes().replace(b"\r\n", b"\n")))
    if path.suffix not in (".py", ".ipynb"):
        return False
    try:
        nb = notebook.read(path)
    except CourseError:
        return False
    return source.is_homework(nb)
