"""What a load tells its caller, while it runs and after."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cacheledger.raw import LoadedFile

Progress = Callable[[int, int], None]  # bytes done, bytes in all


@dataclass
class LoadResult:
    found_files: int
    read_files: int = 0
    record_count: int = 0
    rejected_count: int = 0
    passed_over: list[LoadedFile] = field(default_factory=list)

    @property
    def unchanged_files(self) -> int:
        return self.found_files - self.read_files - len(self.passed_over)
