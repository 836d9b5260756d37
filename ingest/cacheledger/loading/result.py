"""What a load tells its caller, while it runs and after."""

from collections.abc import Callable
from dataclasses import dataclass, field

from cacheledger.raw import LoadedFile, ReplacedBill

Progress = Callable[[int, int], None]  # bytes done, bytes in all


@dataclass
class SetAside:
    """A file's records that were set aside, with the line and the reason of the first."""

    path: str
    count: int
    line: int
    reason: str


@dataclass
class LoadResult:
    found_files: int
    read_files: int = 0
    record_count: int = 0
    rejected_count: int = 0
    left_out_lines: int = 0
    passed_over: list[LoadedFile] = field(default_factory=list)
    # What is new in this load, and so is said once.
    barren: list[tuple[LoadedFile, bool]] = field(default_factory=list)  # and whether that is odd
    copies: list[tuple[LoadedFile, LoadedFile]] = field(default_factory=list)  # each with its original
    set_aside: list[SetAside] = field(default_factory=list)
    replaced_bills: list[tuple[str, ReplacedBill]] = field(default_factory=list)  # each with its path

    @property
    def unchanged_files(self) -> int:
        return self.found_files - self.read_files - len(self.passed_over) - len(self.copies)
