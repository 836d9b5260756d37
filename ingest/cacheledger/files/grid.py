"""A CSV or Parquet file as a header and numbered rows of text."""

import codecs
import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import IO, TYPE_CHECKING

import msgspec

from cacheledger.errors import BadFile
from cacheledger.files.input_file import InputFile
from cacheledger.files.streams import MAX_TEXT_BYTES, MIB

if TYPE_CHECKING:
    import polars

MAX_ROW_CHARACTERS = 32 * MIB
MAX_TITLE_LINES = 50
PARQUET_MAGIC = b"PAR1"
_PARQUET_BATCH_ROWS = 5_000
_DELIMITERS = ",;\t|"
# What spreadsheets save. Given every code page to choose from, a short file's accents are misread.
_CODE_PAGES = ["cp1252", "gb18030", "cp932"]
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\{|\[\s*[\[{\]"])')


@dataclass(frozen=True)
class Header:
    """A line that may name the columns."""

    names: tuple[str, ...]
    line: int = 0
    delimiter: str | None = None  # None in Parquet
    encoding: str = "utf_8"

    @cached_property
    def keys(self) -> tuple[str, ...]:
        return tuple(map(column_key, self.names))


@lru_cache(maxsize=4096)
def column_key(name: str) -> str:
    """`Cache Read`, `cache_read` and `cacheRead` are one column."""
    return re.sub(r"[\W_]+", "", name).casefold()


def possible_headers(file: InputFile) -> tuple[Header, ...]:
    if file.head.startswith(PARQUET_MAGIC):
        with _parquet(file) as frame:
            return (Header(tuple(frame.collect_schema())),)
    return () if _JSON_START.match(file.head) else _first_lines(file.head, file.encoding)


def numbered_rows(file: InputFile, header: Header) -> Iterator[tuple[int, list[str]]]:
    """The rows under a header, each with the line on which it starts (in Parquet, its number)."""
    return _csv_rows(file, header, header.delimiter) if header.delimiter else _parquet_rows(file)


def _encoding(head: bytes, unicode_encoding: str) -> str:
    """Valid Unicode is never put to a guess: most UTF-8 is also valid in some code page."""
    with suppress(UnicodeError):
        codecs.getincrementaldecoder(unicode_encoding)().decode(head)
        return unicode_encoding
    import charset_normalizer

    whole_lines = head[: head.rfind(b"\n") + 1] if len(head) > 2**15 else head  # no half character
    match = charset_normalizer.from_bytes(whole_lines, cp_isolation=_CODE_PAGES, threshold=1).best()
    return match.encoding if match else unicode_encoding


@lru_cache(maxsize=1)  # every reader asks about the same file in turn
def _first_lines(head: bytes, unicode_encoding: str) -> tuple[Header, ...]:
    encoding, headers = _encoding(head, unicode_encoding), []
    lines = re.split(r"\r\n?|\n", head.decode(encoding, "replace"))
    for number, line in enumerate(lines[: MAX_TITLE_LINES + 1], 1):
        for delimiter in filter(line.__contains__, _DELIMITERS):
            with suppress(csv.Error):
                names = next(csv.reader([line.lstrip("\ufeff")], delimiter=delimiter, skipinitialspace=True))
                headers.append(Header(tuple(map(str.strip, names)), number, delimiter, encoding))
    return tuple(headers)


def _csv_rows(file: InputFile, header: Header, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(MAX_ROW_CHARACTERS)
    with file.open() as stream:
        lines = _lines(io.TextIOWrapper(stream, header.encoding, errors="replace", newline=""))
        for _ in range(header.line):
            next(lines)
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
        line = first = header.line + 1
        try:
            for cells in reader:
                yield line, cells
                line = first + reader.line_num
        except csv.Error:
            raise BadFile(
                f"line {line}: a quotation mark is unclosed or out of place, or a cell is over "
                f"{MAX_ROW_CHARACTERS // MIB} MiB. Correct the line, or export the file again."
            ) from None


def _lines(stream: IO[str]) -> Iterator[str]:
    for number, line in enumerate(iter(partial(stream.readline, MAX_ROW_CHARACTERS), ""), 1):
        if len(line) == MAX_ROW_CHARACTERS:
            raise BadFile(f"line {number} is over {MAX_ROW_CHARACTERS // MIB} MiB. Export fewer columns.")
        yield line


@contextmanager
def _parquet(file: InputFile) -> Iterator["polars.LazyFrame"]:
    import polars

    with file.path.open("rb") as plain, file.open() as unpacked:
        is_plain = plain.read(len(PARQUET_MAGIC)) == PARQUET_MAGIC
        data = b"" if is_plain else unpacked.read(MAX_TEXT_BYTES + 1)
    if len(data) > MAX_TEXT_BYTES:
        raise BadFile(f"the packed Parquet file is over {MAX_TEXT_BYTES // MIB} MiB. Unpack it first.")
    try:
        yield polars.scan_parquet(data or file.path.resolve(), glob=False)
    except (polars.exceptions.PolarsError, polars.exceptions.PanicException):
        raise BadFile("the Parquet file is damaged or incomplete. Export it again.") from None


def _parquet_rows(file: InputFile) -> Iterator[tuple[int, list[str]]]:
    with _parquet(file) as frame:
        batches = frame.collect_batches(chunk_size=_PARQUET_BATCH_ROWS)
        for number, values in enumerate((row for batch in batches for row in batch.iter_rows()), 1):
            yield number, [value if type(value) is str else _as_text(value) for value in values]


def _as_text(value: object) -> str:
    if value is None or value != value:  # data frames write a missing number as NaN
        return ""
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return msgspec.json.encode(value).decode() if isinstance(value, dict | list) else str(value)
