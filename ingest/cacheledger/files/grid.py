"""A CSV or Parquet file as a header and the CSV text below it."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import IO

from msgspec import json

from cacheledger.errors import BadFile
from cacheledger.files import polars as pl
from cacheledger.files.input_file import InputFile
from cacheledger.files.streams import MAX_TEXT_BYTES, MIB

MAX_ROW_CHARACTERS = 32 * MIB
MAX_TITLE_LINES = 50
CHUNK_CHARACTERS = 4 * MIB
# What spreadsheets save. Given every code page to choose from, a short file's accents are misread.
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "gb18030", "cp932")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{|\[\s*[\[{\]"])')


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """`Cache Read`, `cache_read` and `cacheRead` are one column."""
    return re.sub(r"[\W_]+", "", name).casefold()


@dataclass
class Grid:
    file: InputFile
    names: tuple[str, ...]
    line: int = 0  # of the header; 0 in Parquet
    delimiter: str = ","

    @cached_property
    def has_no_decimal_comma(self) -> bool:
        """Between commas such a number is quoted, which is quick to look for."""
        quoted = (re.search(r'"[^"a-z]{0,40}\d,\d', text) for _, text in self.chunks())
        return self.delimiter == "," and not any(quoted)

    def chunks(self) -> Iterator[tuple[int, str]]:
        """Whole rows, with the number of their first line."""
        line = self.line + 1
        for text in self._csv() if self.line else self._parquet():
            if self.line and len(text) >= CHUNK_CHARACTERS + MAX_ROW_CHARACTERS:
                raise _broken(line + text.count("\n", 0, CHUNK_CHARACTERS))
            yield line, text.replace("\u00a0", " ")
            line += text.count("\n")

    def split(self, first_line: int, text: str) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(MAX_ROW_CHARACTERS)
        rows = csv.reader(io.StringIO(text), delimiter=self.delimiter, skipinitialspace=True, strict=True)
        line = first_line
        try:
            for cells in rows:
                yield line, cells
                line = first_line + rows.line_num
        except csv.Error:
            raise _broken(line) from None

    def _csv(self) -> Iterator[str]:
        with self.file.open() as stream:
            encoding = _encoding(stream)
        with self.file.open() as stream:
            source = io.TextIOWrapper(stream, encoding, errors="replace")
            for _ in range(self.line):
                source.readline()
            while text := source.read(CHUNK_CHARACTERS):
                rest, quotes = io.StringIO(), text.count('"')
                while rest.tell() < MAX_ROW_CHARACTERS and (line := source.readline(MAX_ROW_CHARACTERS)):
                    rest.write(line)
                    if (quotes := quotes + line.count('"')) % 2 == 0:
                        break
                yield text + rest.getvalue()

    def _parquet(self) -> Iterator[str]:
        with scanned(self.file) as frame:
            for batch in frame.collect_batches(chunk_size=20_000):
                nested = [column for column in batch if column.dtype.is_nested()]
                texts = [
                    pl.Series(cells.name, [(cell and json.encode(cell)) or None for cell in cells.to_list()])
                    for cells in nested
                ]
                batch = batch.with_columns(texts).with_columns(pl.col(pl.Float32, pl.Float64).fill_nan(None))
                batch = batch.with_columns(pl.col(pl.Duration).dt.to_string()).cast(pl.String, strict=False)
                yield batch.write_csv(include_header=False)


def possible_grids(file: InputFile) -> Iterator[Grid]:
    if file.head.startswith(b"PAR1"):
        with scanned(file) as frame:
            names = tuple(frame.collect_schema())
        yield Grid(file, names)
    elif not _JSON_START.match(file.head):
        yield from (Grid(file, *header) for header in _first_lines(file.head))


def _broken(line: int) -> BadFile:
    fault = f"a quotation mark is unclosed or misplaced, or the row is over {MAX_ROW_CHARACTERS // MIB} MiB"
    return BadFile(f"line {line}: {fault}. Correct the line, or export the file again.")


def _encoding(stream: IO[bytes]) -> str:
    """The first accent may be far down. Most files have none, and are spared a slow import."""
    for block in iter(lambda: stream.read(2**16) + stream.readline(MIB), b""):
        if not block.isascii() or b"\0" in block:
            from chardet import detect

            return detect(block, include_encodings=_ENCODINGS, compat_names=False)["encoding"] or "utf-8"
    return "utf-8"


@lru_cache(maxsize=1)  # every reader asks about the same file in turn
def _first_lines(head: bytes) -> list[tuple[tuple[str, ...], int, str]]:
    headers, lines = [], re.split(r"\r\n?|\n", head.decode(_encoding(io.BytesIO(head)), "replace"))
    for number, line in enumerate(lines[: MAX_TITLE_LINES + 1], 1):
        for delimiter in filter(line.__contains__, ",;\t|"):
            with suppress(csv.Error):
                names = next(csv.reader([line.lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True))
                headers.append((tuple(map(str.strip, names)), number, delimiter))
    return headers


@contextmanager
def scanned(file: InputFile) -> Iterator["pl.LazyFrame"]:
    with file.open() as stream:
        data = b"" if stream.seekable() else stream.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BadFile(f"the packed Parquet file is over {MAX_TEXT_BYTES // MIB} MiB. Unpack it first.")
    try:
        yield pl.scan_parquet(data or file.path.resolve(), glob=False)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        raise BadFile("the Parquet file is damaged or incomplete. Export it again.") from None
