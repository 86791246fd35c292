"""Run a lesson in `course lab`, save it, restart the server, and open it again."""

import contextlib
import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from playwright.sync_api import expect

from course_tools.notebooks import notebook
from course_tools.publish.workspace.update import update

LESSON = "05_budworm.ipynb"
SETTINGS = {
    "notebook-extension/tracker": {"windowingMode": "none"},
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
}


@contextlib.contextmanager
def course_lab(folder, home):
    """Start the command, and give the server's address."""
    for plugin, settings in SETTINGS.items():
        path = home / f"lab/user-settings/@jupyterlab/{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(settings))
    places = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [sys.executable, "-m", "course_tools", "lab", str(folder), "--no-browser"]
    command += ["--port=0", "--IdentityProvider.token=t", "--expose-app-in-browser"]
    server = subprocess.Popen(
        command, env=os.environ | dict.fromkeys(places, str(home))
    )
    try:
        while not (
            found := [p for p in home.glob("jpserver-*.json") if p.stat().st_size]
        ):
            assert server.poll() is None, "JupyterLab did not start"
            time.sleep(0.1)
        yield json.loads(found[0].read_text())["url"]
    finally:
        server.terminate()
        server.wait()


def command(page, name):
    page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)


@pytest.mark.slow
def test_a_lesson_keeps_its_figures_through_a_restart(browser, tmp_path):
    folder, home = tmp_path / "course", tmp_path / "jupyter"
    update(folder, [("data/budworm.csv", b"an earlier version")])
    page = browser.new_page()
    page.set_default_timeout(120_000)
    patience = {"timeout": 120_000}
    figures = page.locator(".jp-RenderedImage img")
    cell = page.locator(".jp-CodeCell", has_text="explore(draw")

    with course_lab(folder, home) as address:
        page.goto(f"{address}?token=t")
        expect(page.locator("h1")).to_contain_text("course has changed", **patience)

        nb = notebook.read(folder / LESSON)
        drawn = sum("alt" in cell.metadata for cell in nb.cells)
        nb.cells.append(nbformat.v4.new_code_cell("n = 10\nbudworm['dose'] = 0"))
        nbformat.write(nb, folder / LESSON)
        page.evaluate(
            """async path => {
                const tab = await jupyterapp.commands.execute("docmanager:open", {path})
                await tab.context.ready
                await tab.sessionContext.ready
            }""",
            LESSON,
        )
        command(page, "notebook:run-all-cells")
        first = cell.locator("img").get_attribute("src")
        cell.locator(".noUi-handle").press("ArrowLeft")
        expect(cell.locator("img")).not_to_have_attribute("src", first, **patience)
        moved = cell.locator("img").get_attribute("src")
        command(page, "docmanager:save")
        told = cell.get_by_text("The kernel has stopped.")
        expect(told).to_be_hidden()
        page.evaluate(
            "() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()"
        )
        expect(told).to_be_visible(**patience)
        page.goto("about:blank")

    with course_lab(folder, home) as address:
        page.goto(f"{address}lab/tree/{LESSON}?token=t")
        expect(figures).to_have_count(drawn, **patience)
        expect(cell.locator("img")).to_have_attribute("src", moved)
        expect(cell).to_contain_text("Run this cell to use its controls.")
        expect(page.get_by_text("Error displaying widget")).to_have_count(0)
        page.close()
