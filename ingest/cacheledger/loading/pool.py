"""Read jobs in batches, on every core, starting while later ones are still being planned."""

import gc
import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path

from cacheledger.errors import UserError
from cacheledger.loading.pieces import Outcome, Piece, prepare_worker, read_pieces
from cacheledger.loading.planning import PIECE_BYTES, Job
from cacheledger.loading.result import Progress


def read_jobs(
    planned: Iterable[Job], spool: Path, fingerprint_key: bytes, progress: Progress | None
) -> tuple[list[Job], dict[int, Outcome]]:
    """The jobs, and each piece's outcome by its number."""
    jobs: list[Job] = []
    total = done = 0

    def pieces() -> Iterator[Piece]:
        nonlocal total
        for job in planned:
            jobs.append(job)
            total += sum(piece.size for piece in job.pieces)
            yield from job.pieces

    outcomes: dict[int, Outcome] = {}
    read = partial(read_pieces, spool=spool, fingerprint_key=fingerprint_key)
    for finished in _read_batches(_batches(pieces()), read):
        outcomes |= {outcome.piece.number: outcome for outcome in finished}
        done += sum(outcome.piece.size for outcome in finished)
        if progress:
            progress(done, total)
    return jobs, outcomes


def _batches(pieces: Iterable[Piece]) -> Iterator[list[Piece]]:
    batch, size = [], 0
    for piece in pieces:
        batch.append(piece)
        size += piece.size
        if size >= PIECE_BYTES:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _read_batches(
    batches: Iterator[list[Piece]], read: Callable[[list[Piece]], list[Outcome]]
) -> Iterator[list[Outcome]]:
    first = list(islice(batches, 3))
    if len(first) < 3:  # starting workers would take longer
        yield from map(read, first)
        return
    from concurrent.futures import ProcessPoolExecutor, as_completed
    from concurrent.futures.process import BrokenProcessPool
    from multiprocessing import get_context

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    # Spawned, because forking a process that runs DuckDB's threads can deadlock.
    pool = ProcessPoolExecutor(cores, get_context("spawn"), prepare_worker, gc.get_threshold())
    try:
        for future in as_completed([pool.submit(read, batch) for batch in chain(first, batches)]):
            yield future.result()
    except BrokenProcessPool:
        raise UserError(
            "A reading process was killed, probably for lack of memory. Nothing was loaded."
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)
