"""The subcommands that draw from the question bank: `exam` and `quiz`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from ..privacy import folders
from .shared import out_option, say


def _options(command: Callable) -> Callable:
    """Those that both commands have. A TOML file may set the same things."""
    for option in [
        click.option("--title", help="The heading that students see."),
        click.option(
            "--bank",
            multiple=True,
            metavar="PATH",
            help="A file or folder of your own questions, to add to the course's.",
        ),
        click.option(
            "--seed",
            type=click.IntRange(0, 2**63 - 1),
            metavar="S",
            help="Gives the same draws again. Leave it out, so that nobody can guess it.",
        ),
        out_option,
        click.argument("lessons", nargs=-1, required=True),
    ]:
        command = option(command)
    return command


_VERSIONS, _MINUTES = click.IntRange(1, 200), click.IntRange(1, 600)


@click.command()
@_options
@click.option("--versions", type=_VERSIONS, metavar="N", help="How many papers: 1.")
@click.option("--minutes", type=_MINUTES, metavar="M", help="The time to fill: 50.")
def exam(lessons: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write exam papers to print, each version with its own numbers, and their keys.

    LESSONS is such as 1-6 16, or a TOML file that names the questions.
    """
    from ..publish.exams import papers, request

    folders.check_private(out, folders.EXAM)
    say(papers.write(request.read(lessons, options, minutes=50, versions=1), out))


@click.command()
@_options
@click.option("--versions", type=_VERSIONS, metavar="N", help="Draws of each: 30.")
@click.option("--minutes", type=_MINUTES, metavar="M", help="The time to fill: 20.")
def quiz(lessons: tuple[str, ...], out: Path, **options: Any) -> None:
    """Write a quiz for Canvas and Moodle, in which each student gets their own numbers.

    LESSONS is such as 1-6 16, or a TOML file that names the questions.
    """
    from ..publish.exams import quizzes, request

    folders.check_private(out, folders.QUIZ)
    say(quizzes.write(request.read(lessons, options, minutes=20, versions=30), out))
