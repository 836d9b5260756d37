"""A file's bytes, out of its archive and within the stated limits."""

import gzip
import io
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from cacheledger.errors import BadFile

MIB = 2**20
MAX_TEXT_BYTES = 256 * MIB  # one line, or one JSON document
MAX_EXPANSION = 200  # times the archive's own size; real logs stay under 50
ALWAYS_EXPANDABLE_BYTES = 32 * MIB
GZIP_MAGIC = b"\x1f\x8b"
_LZMA_ERRORS: tuple[type[Exception], ...] = ()
with suppress(ImportError):  # some builds of Python lack it
    from lzma import LZMAError

    _LZMA_ERRORS = (LZMAError,)


@contextmanager
def open_bytes(path: Path, member: str | None = None) -> Iterator[IO[bytes]]:
    """Open a plain or gzipped file, or such a file inside a zip archive."""
    with ExitStack() as stack:
        stream: io.BufferedReader[Any] = io.BufferedReader(stack.enter_context(io.FileIO(path)), MIB // 4)
        stat = path.stat()
        allowed = max(ALWAYS_EXPANDABLE_BYTES, MAX_EXPANSION * stat.st_size)
        if member is not None:
            archive, unpacked_bytes = _archive(path, stat.st_size, stat.st_mtime_ns)
            if unpacked_bytes > allowed:
                raise _too_large()
            if archive.getinfo(member).flag_bits & 1:
                raise BadFile("the archive is encrypted. Unpack it and load its files.")
            stream = io.BufferedReader(_Capped(stack.enter_context(archive.open(member)), allowed))
        if stream.peek(2).startswith(GZIP_MAGIC):
            stream = io.BufferedReader(_Capped(gzip.GzipFile(fileobj=stream), allowed), MIB // 4)
        yield stream


@lru_cache(maxsize=1)  # listing it again for each member would take quadratic time
def _archive(path: Path, *_version: int) -> tuple[zipfile.ZipFile, int]:
    archive = zipfile.ZipFile(path)
    return archive, sum(entry.file_size for entry in archive.infolist())


def _too_large() -> BadFile:
    return BadFile(f"the archive expands more than {MAX_EXPANSION} times. If it is genuine, unpack it first.")


class _Capped(io.RawIOBase):
    def __init__(self, stream: IO[bytes] | gzip.GzipFile, allowed: int) -> None:
        self._stream, self._allowed = stream, allowed

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        try:
            data = self._stream.read(len(buffer))
        except _LZMA_ERRORS as error:
            raise zipfile.BadZipFile from error
        self._allowed -= len(data)
        if self._allowed < 0:
            raise _too_large()
        buffer[: len(data)] = data
        return len(data)
