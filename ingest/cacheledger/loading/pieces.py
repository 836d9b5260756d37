"""Read pieces of files into spool files. This runs in worker processes, so it never imports DuckDB."""

import gc
import os
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path
from typing import IO

from cacheledger.errors import BadFile
from cacheledger.files.input_file import INCOMPLETE_LINE, InputFile
from cacheledger.files.options import ReadOptions
from cacheledger.loading.admission import Admitted, admit
from cacheledger.readers import READERS, recognise
from cacheledger.records import Fingerprint, LeftOut, Record, Rejected

UNREADABLE = (BadFile, OSError, sqlite3.Error, MemoryError)
_READERS = {reader.name: reader for reader in READERS}
_FINGERPRINTS = {kind.__name__ for kind in Fingerprint.__subclasses__()}


@dataclass
class Piece:
    number: int
    file_id: int
    path: str
    member: str | None
    options: ReadOptions
    size: int
    start: int = 0
    end: int | None = None
    format: str | None = None  # known already, where the file was split
    agents_only: bool = False


@dataclass
class Outcome:
    piece: Piece
    format: str | None = None
    failure: str | None = None
    record_count: int = 0
    rejected_count: int = 0
    left_out_lines: int = 0
    first_rejected: Rejected | None = None  # of the complete lines
    complete_bytes: int = 0
    complete_lines: int = 0


def prepare_worker(*gc_threshold: int) -> None:
    gc.set_threshold(*gc_threshold)
    os.environ.setdefault("POLARS_MAX_THREADS", "1")  # every core has a worker already
    os.environ.setdefault("_RJEM_MALLOC_CONF", "dirty_decay_ms:10000")  # the next chunk reuses the memory


def read_pieces(pieces: list[Piece], spool: Path, fingerprint_key: bytes) -> list[Outcome]:
    """Write the pieces' records to a JSON Lines file for each kind of record, and columns to Parquet."""
    with ExitStack() as stack:

        @cache
        def output(kind: str) -> IO[bytes]:
            return stack.enter_context(
                (spool / f"{kind}.{pieces[0].number}.jsonl").open("wb", buffering=2**20)
            )

        outcomes, parts = [Outcome(piece) for piece in pieces], count()
        for outcome in outcomes:
            for kind, admitted in _read(outcome, fingerprint_key):
                lines = output(kind)  # even if empty, it gives the Parquet files' missing columns their types
                if isinstance(admitted, bytes):
                    lines.write(admitted + b"\n")
                else:
                    path = spool / f"{kind}.{pieces[0].number}.{next(parts)}.parquet"
                    admitted.write_parquet(path, compression="lz4", statistics=False)
    return outcomes


def _read(outcome: Outcome, fingerprint_key: bytes) -> Iterator[Admitted]:
    """The caller writes, so that a full disk is never taken for a fault in the file."""
    piece = outcome.piece
    file = InputFile(Path(piece.path), piece.member, piece.options, piece.start, piece.end)
    file.fingerprint_key = fingerprint_key
    try:
        if (
            reader := _READERS[piece.format]
            if piece.format
            else recognise(file, agents_only=piece.agents_only)
        ):
            outcome.format = reader.name
            for kind, admitted in admit(file, _kept(reader.read(file), outcome), piece.number):
                if kind not in _FINGERPRINTS:
                    outcome.record_count += 1 if isinstance(admitted, bytes) else admitted.height
                yield kind, admitted
    except UNREADABLE as error:
        outcome.failure = _failure(error)
        return
    outcome.rejected_count = len(file.rejected)
    outcome.first_rejected = next((bad for bad in file.rejected if bad.reason != INCOMPLETE_LINE), None)
    outcome.complete_bytes, outcome.complete_lines = file.complete_bytes, file.complete_lines
    yield from admit(file, list(file.rejected), piece.number)


def _kept(records: Iterable[Record], outcome: Outcome) -> Iterator[Record]:
    for record in records:
        if type(record) is LeftOut:
            outcome.left_out_lines += record.line_count
        else:
            yield record


def _failure(error: Exception) -> str:
    if isinstance(error, BadFile):
        return str(error)
    if isinstance(error, MemoryError):
        return "one of its records does not fit in memory. Save it as JSON Lines, one call a line."
    return f"cannot be read: {getattr(error, 'strerror', None) or error}"
