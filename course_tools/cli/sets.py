"""The subcommands that work on source notebooks: `assign` and `sync`."""

from pathlib import Path

import click

from ..errors import CourseError
from ..notebooks import catalogue
from .pages import plan_option
from .shared import out_option, pages_argument, say, set_argument


@click.command()
@set_argument
@out_option
@plan_option
@click.option("--solutions", is_flag=True, help="Write it filled in.")
@click.option(
    "--checks/--no-checks",
    default=None,
    help="Whether self-checks confirm answers' values. The folder remembers.",
)
def assign(
    name: str, out: Path, plan_path: Path | None, solutions: bool, checks: bool | None
) -> None:
    """Write the notebook that students get.

    Name a set such as hw05, or give the path of your own. A plan can withhold its
    checks, and give the address from which it installs the course on Colab.
    """
    from ..homework import source
    from ..plan import plan
    from ..publish.assign import assign, checks_withheld

    unit = plan.load(plan_path)
    entry = unit.entry(name)
    homework = source.load(entry.path)
    if checks is None and entry.checks and checks_withheld(homework, out):
        say(
            [f"{homework.name} withholds its checks in {out}, until you give --checks."]
        )
        checks = False
    written = assign(
        homework,
        out,
        solutions=solutions,
        checks=entry.checks and checks is not False,
        address=unit.address,
    )
    say(f"Wrote {path}" for path in written)


@click.command()
@pages_argument
@click.option("--rerun", is_flag=True, help="Run the code even if it has not changed.")
def sync(names: tuple[str, ...], rerun: bool) -> None:
    """For authors: bring each .py and .ipynb pair into step."""
    from ..notebooks import pairs

    known = catalogue.everything()
    for path in [catalogue.find(name, known) for name in names] or known:
        if not catalogue.is_shipped(path):
            raise CourseError(
                f"sync is for the course's own pairs, and {path} is not one."
            )
        if pairs.sync(path.with_suffix(".py"), rerun=rerun):
            say([f"Synced {path.stem}"])
