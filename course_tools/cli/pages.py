"""The subcommands that publish: `handouts`."""

from pathlib import Path

import click

from .shared import out_option, pages_argument, path, say

plan_option = click.option(
    "--plan",
    "plan_path",
    type=path,
    metavar="FILE",
    help="A TOML file with your own title, selection and order.",
)


@click.command()
@pages_argument
@out_option
@plan_option
@click.option("--solutions", is_flag=True, help="Show solutions on homework pages.")
@click.option("--no-code", is_flag=True, help="A reading version, without the code.")
@click.option(
    "--checks/--no-checks",
    default=None,
    help="Whether downloads check answers' values. The folder remembers.",
)
def handouts(
    names: tuple[str, ...],
    out: Path,
    plan_path: Path | None,
    solutions: bool,
    no_code: bool,
    checks: bool | None,
) -> None:
    """Write a site: HTML pages, downloads, data and a search.

    Name pages such as 05_budworm, hw05 or a notebook's path, or none for them all.
    """
    from ..plan import plan
    from ..publish.handouts.build import build

    unit = plan.load(plan_path) if plan_path else None
    say(
        build(
            names, out, unit=unit, solutions=solutions, code=not no_code, checks=checks
        )
    )
