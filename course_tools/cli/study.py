"""The subcommands for students: `init` and `lab`."""

from pathlib import Path

import click

from .pages import plan_option
from .shared import path, say

DEFAULT_FOLDER = "my-course"


@click.command()
@click.argument("folder", type=path, default=DEFAULT_FOLDER, metavar="[DIR]")
@plan_option
def init(folder: Path, plan_path: Path | None) -> None:
    """Copy the course to a working folder. Edits are kept.

    DIR is my-course unless you name another. It remembers its plan.
    """
    from ..publish.workspace import practice
    from ..publish.workspace.prepare import prepare

    say(prepare(folder, plan_path).told)
    say(["Drawing the practice questions. The first time, that takes a minute."])
    say(practice.draw(folder))


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("words", nargs=-1, metavar="[DIR] [--option=value]...")
@plan_option
def lab(words: tuple[str, ...], plan_path: Path | None) -> int:
    """Do init, then open JupyterLab there.

    DIR is my-course unless you name another. Any other option goes to JupyterLab.
    """
    from ..publish.workspace.prepare import prepare
    from ..publish.workspace.server import serve

    options = [word for word in words if word.startswith("-")]
    name, *others = [word for word in words if word not in options] or [DEFAULT_FOLDER]
    if others:
        raise click.UsageError("Name one folder, and write options as --option=value.")
    prepared = prepare(path(name), plan_path)
    say(prepared.told)
    return serve(path(name), prepared.first_page, options)
