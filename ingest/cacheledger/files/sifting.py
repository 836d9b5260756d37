"""The few rows and columns that matter in a large CSV, Parquet or JSON table, as batches of text cells.

A dotted name such as `sku.description` is a column of that name, or else a path into a nested one.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from msgspec import json

from cacheledger.files import polars as pl
from cacheledger.files.columns import Batch, batches
from cacheledger.files.grid import Grid, column_key, scanned
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import Column, Table, find_table, names_of

_BATCH_ROWS = 250_000
_TEXT_BATCH_ROWS = 20_000


def has_columns(file: InputFile, needed: Sequence[Column]) -> bool:
    columns = [_with_parents(column) for column in needed]

    def fits(record: Json) -> bool:
        keys = set(map(column_key, record))
        return all(keys.intersection(map(column_key, names)) for names in columns)

    if find_table(file, *columns):
        return True
    return not file.head.startswith(b"PAR1") and file.looks_like(fits)


@dataclass
class Sieve:
    needed: Sequence[Column]  # by which the header is found
    wanted: Sequence[Column]  # the cells of other columns may be left blank
    is_wanted: Callable[[str], object] = lambda _: False  # for columns that are known by their name's shape
    searched: Sequence[Column] = ()  # a row is kept if one of these has the pattern, or if there are none
    pattern: str = ""
    left_out: int = 0

    def batches(self, file: InputFile) -> Iterator[Batch]:
        table = find_table(file, *map(_with_parents, self.needed))
        found = (
            self._json(file) if not table else self._csv(table) if table.grid.line else self._parquet(table)
        )
        return map(self._with_paths, found)

    def _csv(self, table: Table) -> Iterator[Batch]:
        searched = [pl.nth(position) for position, _ in _places(table, self.searched)]
        unwanted = {str(position) for position in set(range(len(table.names))) - self._wanted(table)}
        held: list[pl.DataFrame] = []
        for batch in batches(table):
            kept = batch.cells.filter(self._test(searched)).with_columns(**dict.fromkeys(unwanted, _blank()))
            self.left_out += batch.cells.height - kept.height
            held.append(pl.DataFrame.deserialize(kept.serialize()))  # a copy, which lets the chunk's text go
            if sum(map(len, held)) >= _TEXT_BATCH_ROWS:
                yield Batch(table, pl.concat(held, rechunk=True))
                held = []
        if held:
            yield Batch(table, pl.concat(held, rechunk=True))

    def _parquet(self, table: Table) -> Iterator[Batch]:
        wanted = self._wanted(table)
        with scanned(table.file) as frame:
            types = frame.collect_schema().dtypes()
            searched = []
            for position, path in _places(table, self.searched):
                column, is_struct = pl.col(table.names[position]), types[position] == pl.Struct
                searched.append(column.struct[path] if path and is_struct else _text(column, types[position]))
            cells = {
                str(position): _text(pl.col(name), types[position]) if position in wanted else _blank()
                for position, name in enumerate(table.names)
            }
            # Numbered apart, since a scan that numbers its rows must decode every one of them.
            is_kept = (
                frame.with_columns(self._test(searched).alias("#")).select("#").collect(engine="streaming")
            )
            lines = is_kept.to_series().arg_true().cast(pl.Int64) + 1
            self.left_out += is_kept.height - len(lines)
            kept = frame.filter(self._test(searched)).select(table.names[position] for position in wanted)
            for rows in kept.collect_batches(chunk_size=_BATCH_ROWS):
                yield Batch(table, rows.select(**cells, line=lines[: rows.height]))
                lines = lines[rows.height :]

    def _json(self, file: InputFile) -> Iterator[Batch]:
        search, decode = re.compile(self.pattern.encode()).search, json.Decoder(Json).decode

        def kept(text: bytes) -> list[Any]:
            record = decode(text)  # before the search, so that a broken line is reported
            self.left_out += not (found := search(text))
            return [(file.line, record)] if found else []

        records: Iterator[Any] = file.each_text(kept)
        while some := list(islice(records, _TEXT_BATCH_ROWS)):
            names = tuple({name: None for _, record in some for name in record})
            rows = [(*(_json_text(record.get(name)) for name in names), line) for line, record in some]
            schema = dict.fromkeys(map(str, range(len(names))), pl.String) | {"line": pl.Int64}
            yield Batch(Table(Grid(file, names), ()), pl.DataFrame(rows, schema, orient="row"))

    def _wanted(self, table: Table) -> set[int]:
        named = {position for position, _ in _places(table, [*self.wanted, *self.searched])}
        return named | {position for position, name in enumerate(table.names) if self.is_wanted(name)}

    def _test(self, searched: list[pl.Expr]) -> pl.Expr:
        tests = [column.fill_null("").str.contains(self.pattern) for column in searched]
        return pl.any_horizontal(tests) if tests else pl.lit(True)

    def _with_paths(self, batch: Batch) -> Batch:
        """Give each wanted path into a nested column a column of its own."""
        table, width = batch.table, len(batch.table.names)
        paths = {(position, path) for position, path in _places(table, self.wanted) if path}
        if not paths:
            return batch
        names = (*table.names, *(f"{table.names[position]}.{path}" for position, path in paths))
        cells = {
            str(width + number): _at_path(batch.cells.to_series(position), path)
            for number, (position, path) in enumerate(paths)
        }
        widened = batch.cells.drop("line").with_columns(**cells, line=batch.cells["line"])
        return Batch(Table(replace(table.grid, names=names), ()), widened)


def _with_parents(column: Column) -> tuple[str, ...]:
    return (*names_of(column), *(name.partition(".")[0] for name in names_of(column)))


def _places(table: Table, columns: Sequence[Column]) -> Iterator[tuple[int, str]]:
    """The position of each name that the table has, and the path within that column, if any."""
    for name in (name for column in columns for name in names_of(column)):
        parent, _, path = name.partition(".")
        if (position := table.position(name)) is not None:
            yield position, ""
        elif (position := table.position(parent)) is not None:
            yield position, path


def _at_path(cells: pl.Series, path: str) -> pl.Series:
    distinct = cells.drop_nulls().unique()
    # An object; a map as a list of pairs; or either as Athena, DuckDB or pandas print it.
    printed = distinct.str.extract(rf"[{{ ,]'?{re.escape(path)}'?(?:=|: )'?([^,'}}]*)")
    paired = distinct.str.json_path_match(f"$[?(@.key == '{path}')].value")
    values = distinct.str.json_path_match(f"$.{path}").fill_null(paired).fill_null(printed)
    return cells.replace_strict(distinct, values, default=None, return_dtype=pl.String)


def _blank() -> pl.Expr:
    return pl.lit(None, pl.String)


def _text(column: pl.Expr, kind: pl.DataType) -> pl.Expr:
    if kind.is_nested():
        wrapped = pl.struct(value=column).struct.json_encode()
        return wrapped.str.strip_prefix('{"value":').str.strip_suffix("}")
    if kind.is_float():  # in fixed notation, which reads the same in any locale
        column = column.cast(pl.Decimal(38, 14), strict=False)
    return column.cast(pl.String, strict=False)


def _json_text(value: object) -> str | None:
    return value if value is None or isinstance(value, str) else json.encode(value).decode()
