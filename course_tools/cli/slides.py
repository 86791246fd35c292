"""The subcommand for lecturers: `slides`."""

from pathlib import Path

import click

from .pages import plan_option
from .shared import out_option, pages_argument, say


@click.command()
@pages_argument
@out_option
@plan_option
@click.option("--quick", is_flag=True, help="Use the saved figures, with no sliders.")
def slides(
    names: tuple[str, ...], out: Path, plan_path: Path | None, quick: bool
) -> None:
    """Write a deck to project for each lesson.

    Name lessons such as 05_budworm or a notebook's path, or none for the course.
    """
    from ..plan import plan
    from ..publish.slides.build import build

    say(build(plan.load(plan_path), names, out, quick=quick))
