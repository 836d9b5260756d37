"""A CSV or Parquet file as rows of typed cells, however it was saved.

    if table := find_table(file, "Date", ("Output Tokens", "Output")):
        yield from table.records(lambda row: [Call(started_at=row.instant("Date"), ...)])

A column is a name, or a tuple of names of which the first present counts. Letter case, spacing and
punctuation in names do not matter. A blank cell and an absent column both read as None.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date, datetime
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.conventions import Conventions
from cacheledger.files.grid import Header, column_key, numbered_rows, possible_headers
from cacheledger.files.input_file import InputFile
from cacheledger.files.numbers import parse_count, parse_decimal
from cacheledger.files.times import parse_instant
from cacheledger.records import Record

Column = str | tuple[str, ...]

NULLS = frozenset(("NULL", "null", "\\N", "None", "nan", "NaN"))  # as databases and data frames write it
_NO_VALUE = frozenset(("", "-", "--", "–", "—", "n/a", "null", "none", "nan", "\\n"))
_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "0", "falsch", "faux", "falso"), False)
_TOTAL = re.compile(
    r"(?:grand |sub-?)?totals?\b.{0,20}|sum(?:me)?:?|gesamt\w*:?|[合总]计|合計", re.IGNORECASE
)
_CUT_OFF = "the last row has fewer cells than the header, so the file may be cut off. Export it again"
_ABSENT = -1  # every row ends with an added blank cell


def find_table(file: InputFile, *needed: Column) -> "Table | None":
    """The table whose header has all these columns. Cheap enough to recognise a format with."""
    for header in possible_headers(file):
        if all(any(column_key(name) in header.keys for name in _names(column)) for column in needed):
            return Table(file, header, needed)
    return None


def require_table(file: InputFile, *needed: Column) -> "Table":
    """As `find_table`, for a file whose format is known, so that a missing column is an error."""
    if table := find_table(file, *needed):
        return table
    missing = [column for column in needed if not find_table(file, column)] or needed
    names = ", ".join(f"`{_names(column)[0]}`" for column in missing)
    raise BadFile(f"the header lacks {names}. Keep the header row and all of its columns.")


class Table:
    def __init__(self, file: InputFile, header: Header, needed: tuple[Column, ...]) -> None:
        self.file, self.header, self._needed = file, header, needed
        self.names = header.names
        self.positions = _Positions(header)
        self._conventions = Conventions(file, header)
        self.parse = lru_cache(maxsize=2**15)(self._parse)

    def has(self, column: Column) -> bool:
        return self.positions[column] != _ABSENT

    def records(self, convert: Callable[["Row"], Iterable[Record]]) -> Iterator[Record]:
        """Convert each row, setting aside those that fail."""
        return self.file.each(self._whole_rows(), convert)

    def _whole_rows(self) -> Iterator["Row"]:
        """Spreadsheets drop blank cells from a row's end, but a short last row may have lost digits too."""
        file, short = self.file, None
        for row in self.rows():
            if short:
                file.line = short.line
                yield short
                file.line, short = row.line, None
            if row.is_short:
                short = row
            else:
                yield row
        if short:
            file.reject(BadRecord(_CUT_OFF), short.line)

    def rows(self) -> Iterator["Row"]:
        """The rows that hold data, with `file.line` kept current. Misshapen ones go to `file.rejected`."""
        file, width = self.file, len(self.names)
        named_width = max(position for position, name in enumerate(self.names, 1) if name)
        needed = [self.positions[column] for column in self._needed]
        shortest, header_cells = max(needed, default=0) + 1, {self.names[position] for position in needed}
        for line, cells in numbered_rows(file, self.header):
            file.line = line
            first = (cells and cells[0].strip()) or next(filter(None, map(str.strip, cells)), "")
            if not first or (not first[0].isdigit() and _is_total(first, cells)):
                continue
            if not header_cells.isdisjoint(cells) and self._is_header(cells):
                continue
            is_short = len(cells) < named_width
            if len(cells) != width:
                if len(cells) < shortest or any(map(str.strip, cells[width:])):
                    if not first.startswith("#"):  # a comment
                        file.reject(BadRecord(f"the row has {len(cells)} cells and the header has {width}"))
                    continue
                cells += [""] * (width - len(cells))
            cells.append("")
            yield Row(self, line, cells, is_short)

    def _is_header(self, cells: list[str]) -> bool:
        """Files joined end to end repeat their header."""
        again = Header(tuple(cell[:200] for cell in cells))
        if len(set(again.keys) & set(self.header.keys)) <= len(set(self.header.keys)) / 2:
            return False
        if list(filter(None, again.keys)) != list(filter(None, self.header.keys)):
            raise BadFile(f"line {self.file.line}: a second header has other columns. Save each table alone.")
        return True

    def _parse(self, kind: str, position: int, cell: str) -> Any:
        text = cell.strip().removeprefix("'")  # a spreadsheet's mark for "keep as text"
        if text.lower() in _NO_VALUE:
            return None
        is_decimal_mark = partial(self._conventions.is_decimal_mark, position, is_count=kind != "money")
        try:
            if kind == "money":
                return parse_decimal(text, is_decimal_mark)
            if kind == "count":
                return parse_count(text, is_decimal_mark)
            if kind == "instant":
                return parse_instant(text, partial(self._conventions.date_order, position), is_decimal_mark)
            if text.lower() not in _FLAGS:
                raise BadRecord("is neither true nor false")
            return _FLAGS[text.lower()]
        except BadRecord as error:
            raise BadRecord(f"`{self.names[position]}` {error}") from None
        except BadFile as error:
            if str(error).startswith("line "):  # met further down, in the search for evidence
                raise
            raise BadFile(f"line {self.file.line}: `{self.names[position]}` {error}") from None


class Row:
    """A cell that is not of the type asked for raises BadRecord; one with two readings, BadFile."""

    __slots__ = ("_cells", "_positions", "is_short", "line", "table")

    def __init__(self, table: Table, line: int, cells: list[str], is_short: bool) -> None:
        self.table, self.line, self._cells, self._positions = table, line, cells, table.positions
        self.is_short = is_short

    def text(self, column: Column) -> str | None:
        return self._cells[self._positions[column]].strip().replace("\u00a0", " ") or None

    def label(self, column: Column) -> str | None:
        """Text from a database's export, where a null may be spelled out."""
        text = self.text(column)
        return None if text in NULLS else text

    def count(self, column: Column) -> int | None:
        position = self._positions[column]
        cell = self._cells[position]
        if (digits := cell.removesuffix(".0")).isdecimal():  # data frames write counts as 12.0
            return int(digits)
        count: int | None = self.table.parse("count", position, cell)
        return count

    def money(self, column: Column) -> Decimal | None:
        """Any exact number, with or without a dollar sign."""
        position = self._positions[column]
        amount: Decimal | None = self.table.parse("money", position, self._cells[position])
        return amount

    def flag(self, column: Column) -> bool | None:
        position = self._positions[column]
        flag: bool | None = self.table.parse("flag", position, self._cells[position])
        return flag

    def instant(self, column: Column) -> datetime | None:
        """With the cell's own UTC offset, else in UTC. A bare date is its midnight."""
        position = self._positions[column]
        instant: datetime | None = self.table.parse("instant", position, self._cells[position])
        return instant

    def day(self, column: Column) -> date | None:
        instant = self.instant(column)
        return instant.date() if instant else None

    def required_count(self, column: Column) -> int:
        count = self.count(column)
        if count is None and self.text(column) != "-":  # zero, in the accounting format
            raise _blank(column)
        return count or 0

    def required_money(self, column: Column) -> Decimal:
        amount = self.money(column)
        if amount is None and self.text(column) != "-":
            raise _blank(column)
        return amount or Decimal(0)

    def required_instant(self, column: Column) -> datetime:
        if instant := self.instant(column):
            return instant
        raise _blank(column)


class _Positions(dict[Column, int]):
    def __init__(self, header: Header) -> None:
        self._header = header

    def __missing__(self, column: Column) -> int:
        found = (position for position in map(self._find, _names(column)) if position != _ABSENT)
        self[column] = next(found, _ABSENT)
        return self[column]

    def _find(self, name: str) -> int:
        names, keys, key = self._header.names, self._header.keys, column_key(name)
        if names.count(name) == 1:
            return names.index(name)
        if keys.count(key) > 1:
            raise BadFile(f"line {self._header.line}: two columns are called `{name}`. Remove one.")
        return keys.index(key) if key in keys else _ABSENT


def _names(column: Column) -> tuple[str, ...]:
    return (column,) if isinstance(column, str) else column


def _blank(column: Column) -> BadRecord:
    return BadRecord(f"`{_names(column)[0]}` is blank")


def _is_total(first: str, cells: list[str]) -> bool:
    """A label and then only numbers, unlike the row of a team that is called Total."""
    if not _TOTAL.fullmatch(first):
        return False
    return sum(re.search(r"[^\W\deE]|\d[-/:]\d", cell) is not None for cell in cells) == 1
