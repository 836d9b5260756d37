"""A table by the column. Polars reads the plain cells, and any other is read once, as a row would read it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from cacheledger.errors import BadRecord
from cacheledger.files import polars as pl
from cacheledger.files.input_file import MISSHAPEN, reason_for
from cacheledger.files.numbers import PLAIN_NUMBER
from cacheledger.files.table import NULLS, TOTAL, Column, Row, Table, names_of

_LARGEST = 10**18
_AS_A_SPREADSHEET_ROUNDS = r"^[1-9][.,][0-9]{2,5}E\+(?:0[6-9]|1[0-9])$"  # which `Row.count` refuses
_TIME_SPELLINGS = (  # first those that have a zone
    (r"^2[0-9-]{9}[T ].{8,18}(Z|[-+]..:..)$", "%+"),
    (r"^1[0-9]{9}$", "%s"),
    (r"^2[0-9-]{9} [0-9:.]+$", "%Y-%m-%d %H:%M:%S%.f"),
    (r"^2[0-9-]{9}T[0-9:.]+$", "%Y-%m-%dT%H:%M:%S%.f"),
)


def read_columns(table: Table, convert: Callable[[Batch], Mapping[str, Any]]) -> pl.DataFrame:
    """One frame for the file. `convert` gives a series, an expression or a constant for each field."""
    return pl.concat([batch.select(convert(batch)) for batch in batches(table)], how="diagonal_relaxed")


def batches(table: Table) -> Iterator[Batch]:
    schema, text = dict.fromkeys(map(str, range(len(table.names))), pl.String), None
    for line, text in table.grid.chunks():
        if (cells := _regular(table, text, schema)) is not None:
            yield Batch(table, cells.with_columns(line=pl.int_range(line, line + cells.height)))
        else:
            rows = [
                (*(cell or None for cell in row), line) for line, row in table.data_rows(line, text, True)
            ]
            yield Batch(table, pl.DataFrame(rows, schema | {"line": pl.Int64}, orient="row"))
    if text is None:
        yield Batch(table, pl.DataFrame(schema=schema | {"line": pl.Int64}))


def _regular(table: Table, text: str, schema: dict[str, Any]) -> pl.DataFrame | None:
    """The cells, if every line is one full row of data, as programs write them."""
    delimiter, data = table.grid.delimiter, text.removesuffix("\n").encode()
    with suppress(pl.exceptions.PolarsError):
        cells = pl.read_csv(data, has_header=False, separator=delimiter, schema=schema)
        first = cells.select(
            pl.coalesce(pl.all()).unique().fill_null("").str.strip_chars("\ufeff ")
        ).to_series()
        is_odd = first.is_in(table.names).any() or first.str.contains(rf"^(?:{TOTAL}|\s*)$").any()
        if b'"' in data:
            is_odd |= f'{delimiter} "' in text or data.count(b"\n") >= cells.height
        # Polars pads a short row with nulls, so that only the count of delimiters shows it.
        if not is_odd and cells[:, -1].has_nulls():
            inside = pl.all().str.count_matches(delimiter, literal=True).sum()
            quoted = sum(cells.select(inside).row(0)) if b'"' in data else 0
            is_odd = data.count(delimiter.encode()) - quoted != (cells.width - 1) * cells.height
        return None if is_odd else cells
    return None


class Batch:
    """Some thousands of rows. One with a cell that is not of the type asked for is set aside."""

    def __init__(self, table: Table, cells: pl.DataFrame) -> None:
        self.table, self.cells, self._faults = table, cells, dict[int, str]()

    def text(self, column: Column) -> pl.Series:
        return _only(text := self._cells(column).str.strip_chars(), text != "")

    def label(self, column: Column, nulls: frozenset[str] = NULLS) -> pl.Series:
        return _only(text := self.text(column), ~text.is_in(list(nulls)))

    def count(self, column: Column, *, is_required: bool = False) -> pl.Series:
        text = self._cells(column)
        plain = text.str.strip_suffix(".0").cast(pl.Int64, strict=False)
        plain = _only(plain, plain.is_between(0, _LARGEST - 1))
        return self._numbers(plain, text, Row.count, column, is_required)

    def money(self, column: Column, *, is_required: bool = False) -> pl.Series:
        text = self._cells(column)
        plain = _only(text, text.str.contains(f"^{PLAIN_NUMBER}$")).cast(pl.Decimal(38, 14))
        return self._numbers(plain, text, Row.money, column, is_required)

    def quantity(self, column: Column) -> pl.Series:
        """A number that may have a fraction, and of which every digit matters."""
        text = self._cells(column)
        rounded = self.cells.filter(text.str.contains(_AS_A_SPREADSHEET_ROUNDS))
        if rounded.height:
            self._derive(rounded, lambda row: {"value": row.count(column)}, (column,))
        return self.money(column)

    def instant(
        self, read: Callable[[Row], datetime | None], *columns: Column, is_utc: bool = True
    ) -> pl.Series:
        """From the first column. `is_utc` says that `read` takes a time without a zone for UTC."""
        text = self._cells(columns[0])
        plain = pl.repeat(None, len(text), dtype=pl.Datetime("us", "UTC"), eager=True)
        for pattern, spelling in _TIME_SPELLINGS[: None if is_utc else 2]:
            if plain.has_nulls() and (fits := text.str.contains(pattern)).any():
                times = _only(text, fits).str.to_datetime(spelling, time_zone="UTC", strict=False)
                plain = plain.fill_null(times.cast(plain.dtype))
        return self._completed(plain, plain.is_null(), read, *columns)

    def derive(self, convert: Callable[[Row], Mapping[str, Any]], *columns: Column) -> dict[str, pl.Series]:
        """Fields that depend on these columns alone, worked out once for each distinct set of their cells."""
        return self._derive(self.cells, convert, columns).to_dict()

    def set_aside(self, where: pl.Series, reason: str) -> None:
        self._faults = dict.fromkeys(self.cells["line"].filter(where), reason) | self._faults

    def select(self, fields: Mapping[str, Any]) -> pl.DataFrame:
        for line, reason in sorted(self._faults.items()):
            self.table.file.reject(BadRecord(reason), line)
        values = {name: pl.lit(value) if isinstance(value, str) else value for name, value in fields.items()}
        frame = self.cells.select("line").with_columns(**values)
        return frame.filter(~pl.col("line").is_in(list(self._faults)))

    def _cells(self, column: Column) -> pl.Series:
        if (position := self.table.position(column)) is None:
            return pl.repeat(None, self.cells.height, dtype=pl.String, eager=True)
        return self.cells.to_series(position)

    def _numbers(
        self, plain: pl.Series, text: pl.Series, read: Any, column: Column, is_required: bool
    ) -> pl.Series:
        def other(row: Row) -> str | None:
            if (number := read(row, column)) is not None and abs(number) >= _LARGEST:
                raise BadRecord(f"`{names_of(column)[0]}` is too large")
            is_zero = is_required and row.text(column) == "-"  # in the accounting format
            return "0" if is_zero else None if number is None else str(number)

        numbers = self._completed(plain, plain.is_null() & text.is_not_null(), other, column)
        if is_required:
            self.set_aside(numbers.is_null(), f"`{names_of(column)[0]}` is blank")
        return numbers

    def _completed(
        self, plain: pl.Series, odd: pl.Series, read: Callable[[Row], Any], *columns: Column
    ) -> pl.Series:
        if not odd.any():
            return plain
        found = self._derive(self.cells.filter(odd), lambda row: {"value": read(row)}, columns)
        return plain.scatter(odd.arg_true(), found["value"].cast(plain.dtype)) if found.width else plain

    def _derive(
        self, cells: pl.DataFrame, convert: Callable[[Row], Any], columns: tuple[Column, ...]
    ) -> pl.DataFrame:
        keys = {str(self.table.position(column)) for column in columns if self.table.has(column)}
        firsts = cells.select(pl.col("line").first().over(*keys or [pl.lit(0)])).to_series()
        distinct, values, faults = cells.filter(cells["line"] == firsts), [], {}
        for *row, self.table.file.line in distinct.with_columns(pl.col(pl.String).fill_null("")).iter_rows():
            try:
                fields = convert(Row(self.table, self.table.file.line, row)).items()
                values.append({name: v.astimezone(UTC) if type(v) is datetime else v for name, v in fields})
            except MISSHAPEN as error:
                faults[self.table.file.line] = reason_for(error)
                values.append({})
        if faults:
            pairs = zip(cells["line"], firsts, strict=True)
            self._faults = {line: faults[first] for line, first in pairs if first in faults} | self._faults
        if not any(values):
            return pl.DataFrame()
        return pl.DataFrame(values, infer_schema_length=None)[distinct["line"].search_sorted(firsts)]


def _only(values: pl.Series, where: pl.Series) -> pl.Series:
    return values if where.all() else pl.select(pl.when(where).then(values)).to_series()
