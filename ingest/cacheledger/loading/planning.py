"""Decide what to read: nothing of a known content, the tail of a grown log, all of anything else."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import count, zip_longest
from pathlib import Path

from cacheledger import raw
from cacheledger.files.input_file import InputFile
from cacheledger.files.streams import MAX_TEXT_BYTES, MIB
from cacheledger.loading.discovery import Found
from cacheledger.loading.matching import Match
from cacheledger.loading.pieces import UNREADABLE, Piece
from cacheledger.readers import allowed, recognise
from cacheledger.settings.config import Config, Source

PIECE_BYTES = 16 * MIB


@dataclass
class Job:
    match: Match
    pieces: list[Piece]
    kept_lines: int = 0  # lines whose rows stay as they are


class Planner:
    def __init__(self, config: Config) -> None:
        self.piece_numbers = count(1)
        sources: dict[str | None, Source] = {None: Source()} | config.sources
        self.options = {name: config.read_options(source) for name, source in sources.items()}
        self.with_path = {name for name, source in config.sources.items() if source.path is not None}
        self.reader_version = cache(self._reader_version)

    def source_of(self, row: raw.LoadedFile) -> str | None:
        """None for a file that was only named on the command line."""
        return row.source if row.source in self.with_path else None

    def _reader_version(self, file_format: str | None, source: str | None, agents_only: bool) -> str:
        """A file that no reader knew is tried again whenever any reader changes."""
        readers = allowed(agents_only=agents_only)
        versions = [
            f"{reader.name}.{reader.version}" for reader in readers if file_format in (None, reader.name)
        ]
        label = versions[0] if len(versions) == 1 else raw.digest(versions)
        return f"{label}+{raw.digest(self.options[source])}"

    def plan(self, match: Match) -> Job | None:
        found, row, previous = match.found, match.row, match.previous
        if row.copy_of:
            return None
        source, start = self.source_of(row), 0
        agents_only = found.is_in_agents_place and not row.format  # what the user once loaded stays loaded
        row.reader_version = self.reader_version(row.format, source, agents_only)
        # A superseded content may have handed records on to its successor.
        is_whole = previous and not (previous.is_failure or previous.is_superseded)
        if previous and is_whole and previous.reader_version == row.reader_version:
            if previous.size == row.size:
                return None
            start = 0 if previous.problem else previous.complete_bytes
        job, bounds, split_as = Job(match, []), [0], None
        with suppress(*UNREADABLE):  # the worker meets the same fault, and reports it
            if (start or found.size > PIECE_BYTES) and (
                split_as := self._splittable_format(found, source, agents_only)
            ):
                bounds = list(_line_starts(found, start))
                job.kept_lines = previous.complete_lines if previous and start else 0
        for start, end in zip_longest(bounds, bounds[1:]):
            size = (end or found.size) - start
            number, options = next(self.piece_numbers), self.options[source]
            job.pieces.append(
                Piece(
                    number,
                    row.file_id,
                    found.path,
                    found.member,
                    options,
                    size,
                    start,
                    end,
                    split_as,
                    agents_only,
                )
            )
        return job

    def _splittable_format(self, found: Found, source: str | None, agents_only: bool) -> str | None:
        """The file's format, if reading can start at any of its lines."""
        file = InputFile(Path(found.path), found.member, self.options[source])
        if not file.is_plain_lines or not file.looks_like(bool):
            return None
        reader = recognise(file, agents_only=agents_only)
        return reader.name if reader and reader.lines_stand_alone else None


def _line_starts(found: Found, start: int) -> Iterator[int]:
    """`start` may be the very end: a log that grew while it was being read has been read past its size."""
    with Path(found.path).open("rb") as stream:
        while True:
            yield start
            stream.seek(start + PIECE_BYTES)
            stream.readline(MAX_TEXT_BYTES)
            if (start := stream.tell()) >= found.size:
                return
