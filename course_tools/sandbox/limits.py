"""What one submission may use while it is graded."""

from dataclasses import dataclass

#: Code that sleeps or waits uses no CPU. It may do so for this multiple of a time limit.
SLEEP_FACTOR = 2
#: What each further statement gets, once one in its cell has run out of time.
GRACE_SECONDS = 3
MAX_PROCESSES = 100
MAX_FILE_MB, MAX_FOLDER_MB, MAX_FILES = 200, 1000, 20_000


@dataclass(frozen=True)
class Limits:
    """The seconds are of CPU time, in all of a submission's processes together."""

    cell_seconds: float = 30
    total_seconds: float = 300
    memory_mb: float = 2000

    @property
    def over_memory(self) -> str:
        return f"it used over {self.memory_mb:g} MB of memory"
