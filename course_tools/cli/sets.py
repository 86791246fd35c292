"""The subcommands that work on source notebooks: `assign`, `adapt` and `sync`."""

from pathlib import Path

import click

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
@click.argument("name")
@out_option
def adapt(name: str, out: Path) -> None:
    """Copy the source of a lesson or a set, to make it your own.

    NAME is such as 05 or hw05. Run it again to see what has changed in the original.
    """
    from ..publish.adapt import adapt

    say(adapt(name, out))


@click.command()
@pages_argument
@click.option("--rerun", is_flag=True, help="Run the code even if it has not changed.")
@click.option(
    "--numbers",
    "renumber",
    is_flag=True,
    help="Rewrite the marked numbers from the code, and list what to reread.",
)
def sync(names: tuple[str, ...], rerun: bool, renumber: bool) -> None:
    """Bring a notebook's .py, its .ipynb and its outputs into step.

    Name your own notebooks or the course's, or none for all of the course's.
    """
    from ..notebooks import numbers, pairs

    known = catalogue.everything()
    if renumber and not names:
        raise click.UsageError("Name the notebook whose numbers to rewrite.")
    for path in [catalogue.find(name, known) for name in names] or known:
        if renumber:
            say([f"{path}:", *numbers.rewrite(path)])
        elif pairs.sync(path, rerun=rerun or not catalogue.is_shipped(path)):
            say([f"Synced {path.stem}"])
