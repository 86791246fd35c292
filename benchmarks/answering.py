"""Time a site's pages in Chromium, as a phone whose processor is four times slower.

Give it a site's folder, or it builds one.
"""

import os
import shutil
import statistics
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

#: Milliseconds from a script's action on an element to the paint of its result.
TO_PAINT = """async (element, action) => {
    const start = performance.now();
    if (action == "move") {
        element.value = (element.valueAsNumber + 1) % (Number(element.max) + 1);
        element.dispatchEvent(new Event("input", {bubbles: true}));
        await element.closest("figure").querySelector(".moving").decode();
    } else {
        element.value = Math.random();
        element.form.requestSubmit();
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""
READABLE = """() => new Promise((done) => new PerformanceObserver((seen) => {
    const [paint] = seen.getEntriesByName("first-contentful-paint");
    const [loaded] = performance.getEntriesByType("navigation");
    if (paint) done([paint.startTime, loaded.domContentLoadedEventEnd]);
}).observe({type: "paint", buffered: true}))"""


def times(page: Page, selector: str, action: str) -> list[float]:
    """Five actions on the page's first such element, once it is on the screen."""
    element = page.locator(selector).first
    if not element.count():
        return []
    element.scroll_into_view_if_needed()
    element.focus()
    page.wait_for_timeout(700)  # as a student takes to type
    return [element.evaluate(TO_PAINT, action) for _ in range(5)]


def main(site: Path) -> None:
    pages = [path for path in sorted(site.glob("*.html")) if ".slides" not in path.name]
    largest = max(pages, key=lambda path: path.stat().st_size)
    print(f"The largest page is {largest.name}: {largest.stat().st_size / 1e6:.1f} MB")
    lessons = [path for path in pages if path.name[0].isdigit()]
    found: dict[str, list[float]] = {
        "readable": [],
        "loaded": [],
        "reply": [],
        "frame": [],
    }
    with sync_playwright() as playwright:
        chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
        browser = playwright.chromium.launch(executable_path=chromium)
        page = browser.new_page(viewport={"width": 390, "height": 800})
        tools = page.context.new_cdp_session(page)
        for path in [*lessons, site / "practice_01.html", site / "practice_05.html"]:
            tools.send("Emulation.setCPUThrottlingRate", {"rate": 4})
            page.goto(path.as_uri())
            readable, loaded = page.evaluate(READABLE)
            found["readable"].append(readable)
            found["loaded"].append(loaded)
            found["reply"] += times(page, ".typed input", "answer")
            found["frame"] += times(page, "[type=range]", "move")
    for name, values in found.items():
        median, high = statistics.median(values), statistics.quantiles(values, n=20)[-1]
        print(f"{name}: median {median:.0f} ms, 95th percentile {high:.0f} ms")


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        if not sys.argv[1:]:
            command = [
                sys.executable,
                "-m",
                "course_tools",
                "handouts",
                "--out",
                temporary,
            ]
            subprocess.run(command, check=True)
        main(Path((sys.argv[1:] or [temporary])[0]).resolve())
