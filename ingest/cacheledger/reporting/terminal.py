"""Figures and tables as a terminal shows them. Unknown is never shown as zero."""

import sys
from collections.abc import Callable, Iterable, Mapping
from decimal import ROUND_HALF_UP, Decimal
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table

from cacheledger.reporting.output import Result, Row, printable

UNKNOWN = "unknown"
_CENT = Decimal("0.01")
Cell = Callable[[Row], object]


def console(out: TextIO | None = None) -> Console:
    """In a pipe or a log, lines are never folded."""
    out = out or sys.stdout
    return Console(
        file=out, markup=False, emoji=False, highlight=False, width=None if out.isatty() else 10_000
    )


def dollars(amount: Decimal | None) -> str:
    if amount is None:
        return UNKNOWN
    size = abs(amount)
    digits = f"{size:.2g}" if _CENT / 1000 < size < _CENT else f"{size.quantize(_CENT, ROUND_HALF_UP):,}"
    return f"{'-' if amount < 0 else ''}${digits}"


def percent(rate: float | None) -> str:
    return UNKNOWN if rate is None else f"{rate:.1%}"


def count(number: int | None) -> str:
    return UNKNOWN if number is None else f"{number:,}"


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def table(
    rows: Iterable[Row], labels: Mapping[str, Cell], figures: Mapping[str, Cell] | None = None
) -> Table:
    """Labels go on the left, and figures on the right."""
    figures = figures or {}
    drawn = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for heading in labels:
        drawn.add_column(printable(heading), overflow="fold")
    for heading in figures:
        drawn.add_column(printable(heading), justify="right", no_wrap=True)
    for row in rows:
        drawn.add_row(*(printable(cell(row)) for cell in (*labels.values(), *figures.values())))
    return drawn


def column(name: str) -> Cell:
    def cell(row: Row) -> object:
        value = row[name]
        return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else value

    return cell


def plain_table(result: Result) -> Table:
    drawn = table(result.rows, {name: column(name) for name in result.columns})
    for name, drawn_column in zip(result.columns, drawn.columns, strict=True):
        if any(isinstance(row[name], int | float | Decimal) for row in result.rows[:100]):
            drawn_column.justify = "right"
    return drawn
