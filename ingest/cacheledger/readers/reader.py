"""What a format must supply."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cacheledger.files.input_file import InputFile
from cacheledger.records import Record


@dataclass(frozen=True)
class Reader:
    name: str  # also the source of a path given on the command line
    title: str
    version: int  # raise it when the records change, so that files still on disk are read again
    recognises: Callable[[InputFile], bool]
    read: Callable[[InputFile], Iterable[Record]]
    # No line depends on another, so a large file is read in parallel and a grown one from where it ended.
    lines_stand_alone: bool = False
