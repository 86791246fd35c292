"""Read the two earlier formats of a working folder's record."""

import json
from pathlib import Path
from typing import Any

from ..manifest import Version, saved_form

#: Format 1 kept only a digest of each file's bytes. These are its pages' fingerprints.
_FORMAT_1_PAGES = Path(__file__).with_name("format_1_pages.json")


def upgrade(saved: dict[str, Any]) -> dict[str, Any]:
    histories = saved["files"] if "format" in saved else _from_format_1(saved)
    versions, given = {}, {}
    for name, old in histories.items():
        versions[name] = [Version(x) for x in [*old["fingerprints"], old["latest"]]]
        if not name.startswith(("updates/", "what_changed")):
            given[name] = {"digest": old["latest"], "offer": old["offer"]}
    return saved_form(versions, {"plan": saved.get("plan", ""), "given": given})


def _from_format_1(digests: dict[str, str]) -> dict[str, Any]:
    pages, histories = json.loads(_FORMAT_1_PAGES.read_bytes()), {}
    for name, digest in digests.items():
        offer = f"updates/{name}" if f"updates/{name}" in digests else ""
        histories[name] = {
            "fingerprints": [pages.get(name.removeprefix("updates/"), ""), digest],
            "latest": digests.get(offer, digest),
            "offer": offer,
        }
    return histories
