"""The subcommands that work on a class's marks: `grade` and `mark`."""

import getpass
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..notebooks import catalogue
from ..sandbox.limits import Limits
from .shared import out_option, path, say, set_argument

_CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
LAYOUTS = [
    "canvas",
    "moodle",
    "blackboard",
    "brightspace",
    "folders",
    "files",
    "sections",
]


def _limit(option: str, default: float, text: str) -> Callable[[Any], Any]:
    positive = click.FloatRange(0, min_open=True)
    text += f" It starts at {default:g}, and the folder remembers a change."
    return click.option(option, type=positive, metavar="N", help=text)


@click.command()
@set_argument
@click.argument("submissions", type=path, required=False)
@out_option
@click.option(
    "--roster",
    type=path,
    metavar="FILE",
    help="The class list. The folder remembers it.",
)
@click.option(
    "--student",
    "students",
    multiple=True,
    metavar="[NAME=]ID",
    help="Whose a lone file is, or whose the work under NAME is.",
)
@click.option("--new", is_flag=True, help="Whoever is not recognised is a new student.")
@click.option(
    "--replace/--keep",
    default=None,
    help="Whether this download is the later work, where nothing shows it.",
)
@click.option(
    "--same-set",
    "editions",
    multiple=True,
    metavar="EDITION",
    help="This edition is the same set. The folder remembers it.",
)
@click.option(
    "--hold", is_flag=True, help="Go on although most work is of another set."
)
@_limit("--cell-seconds", Limits.cell_seconds, "The CPU time for a cell.")
@_limit("--total-seconds", Limits.total_seconds, "The CPU time for a notebook.")
@_limit("--memory-mb", Limits.memory_mb, "The memory limit for a notebook.")
@click.option(
    "--jobs",
    type=click.IntRange(1),
    default=min(_CORES or 1, 4),
    metavar="N",
    help="How many notebooks to run at once.",
)
@click.option(
    "--layout",
    type=click.Choice(LAYOUTS),
    metavar="NAME",
    help=f"How the download is laid out, if that is in doubt: {', '.join(LAYOUTS)}.",
)
@click.option("--rerun", is_flag=True, help="Run every notebook again.")
@click.option(
    "--unconfined",
    is_flag=True,
    help="Run students' code with your own rights, outside the sandbox.",
)
def grade(
    name: str,
    submissions: Path | None,
    out: Path,
    roster: Path | None,
    students: tuple[str, ...],
    new: bool,
    replace: bool | None,
    editions: tuple[str, ...],
    hold: bool,
    jobs: int,
    layout: str | None,
    rerun: bool,
    unconfined: bool,
    **limits: float | None,
) -> None:
    """Grade a class, add a late file to it, or apply a corrected key.

    SUBMISSIONS is a zip, a folder or one notebook. Without it, the files that are
    already in the gradebook are graded.
    """
    from ..grading.grade import Options, grade
    from ..grading.submissions.instructions import Instructions
    from ..homework import source
    from ..sandbox.runner import Runner

    for edition in editions:
        if not re.fullmatch("[0-9a-f]{8}", edition):
            raise click.UsageError(
                f"{edition!r} is not an edition as grading prints one."
            )
    homework = source.load(catalogue.find(name, catalogue.homework()))
    pairs = [text.rpartition("=") for text in students]
    whose = {name.strip(): student.strip() for name, _, student in pairs}
    only = whose.pop("", "")
    instructions = Instructions(whose, only, new, replace, editions, hold)
    given = {name: limit for name, limit in limits.items() if limit}
    options = Options(jobs, layout, rerun, roster, given, instructions)
    with Runner(Limits(), confined=not unconfined) as runner:
        grade(homework, submissions, out, runner, options, say)


@click.command()
@click.argument("marks", type=path)
@click.option(
    "--marker",
    default=getpass.getuser,
    show_default="your login name",
    metavar="NAME",
    help="Who is marking, for the record.",
)
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=0,
    show_default="any free one",
    metavar="N",
    help="The port to serve on.",
)
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(marks: Path, marker: str, port: int, no_browser: bool) -> None:
    """Mark written answers, give partial credit and adjust totals, in the browser.

    MARKS is the --out folder of course grade.
    """
    from ..grading.marking import server

    server.mark(marks, marker, port, not no_browser, say)
