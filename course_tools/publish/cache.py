"""Keep what is slow to draw, so that a site, its decks and a working folder share it."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import filelock
import platformdirs

from .. import files
from ..notebooks import software

environment = cache(software.environment)


@dataclass(frozen=True)
class Slot:
    """Holds one thing as JSON. A new `version` of it replaces the old."""

    name: str
    version: str

    @property
    def is_filled(self) -> bool:
        return self._path.exists()

    def get(self, make: Callable[[], Any]) -> Any:
        """What it holds. If another process is making that, this waits for it."""
        folder = self._path.parent
        folder.mkdir(parents=True, exist_ok=True)
        with filelock.FileLock(folder / "lock"):
            if not self.is_filled:
                made = make()
                for old in folder.glob("*.json"):
                    old.unlink()
                files.write(self._path, json.dumps(made))
            return json.loads(self._path.read_bytes())

    @property
    def _path(self) -> Path:
        usual = platformdirs.user_cache_dir("logit-course", appauthor=False)
        folder = Path(os.environ.get("COURSE_CACHE") or usual, files.digest(self.name))
        return folder / f"{files.digest(self.version + environment())}.json"
