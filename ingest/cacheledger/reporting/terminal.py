"""Lines and tables as a terminal shows them. In a pipe or a log they are never folded or coloured."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from shutil import get_terminal_size
from textwrap import fill
from typing import Any

import click
import tabulate

from cacheledger.reporting.output import Result, Row, printable

Cell = Callable[[Row], object]
_GAP, _NARROWEST_COLUMN = 2, 10
tabulate.MIN_PADDING = 0


def say(text: str = "", *, indent: int = 0, **style: Any) -> None:
    margin, text = " " * indent, printable(text)
    if width := _width():
        text = fill(text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False)
    else:
        text = margin + text
    click.echo(click.style(text, **style) if style else text)


def heading(text: str) -> None:
    say()
    say(text, bold=True)


def note(text: str, indent: int = 0) -> None:
    say(text, indent=indent, dim=True)


def column(name: str) -> Cell:
    def cell(row: Row) -> object:
        value = row[name]
        return "" if value is None else f"{value:f}" if isinstance(value, Decimal) else value

    return cell


def print_table(rows: Iterable[Row], labels: Mapping[str, Cell], figures: Mapping[str, Cell]) -> None:
    """Labels go on the left, and figures on the right."""
    _print_columns(rows, {**labels, **figures}, ["left"] * len(labels) + ["right"] * len(figures))


def print_result(result: Result) -> None:
    def side(name: str) -> str:
        is_number = any(isinstance(row[name], int | float | Decimal) for row in result.rows[:100])
        return "right" if is_number else "left"

    if result.columns:
        columns = {name: column(name) for name in result.columns}
        _print_columns(result.rows, columns, [side(name) for name in columns])


def _print_columns(rows: Iterable[Row], columns: Mapping[str, Cell], sides: Sequence[str]) -> None:
    cells = [[printable(cell(row)) for cell in columns.values()] for row in rows]
    texts = [place for place, side in enumerate(sides) if side == "left"]  # a figure never folds
    print_grid(cells, sides, [printable(name) for name in columns], texts)


def print_grid(
    cells: Sequence[Sequence[str]], sides: Sequence[str], headings: Sequence[str], foldable: Sequence[int]
) -> None:
    """The cells are printable already, and may be styled."""
    limits = (
        _fitted([headings, *cells], foldable, width) if cells and foldable and (width := _width()) else None
    )
    click.echo(
        tabulate.tabulate(
            cells,
            headings,
            "simple" if headings else "plain",
            disable_numparse=True,
            colalign=sides,
            maxcolwidths=limits,
        )
    )


def _fitted(rows: Sequence[Sequence[str]], foldable: Sequence[int], width: int) -> list[int | None]:
    """Where to fold each column. The widest gives way first."""
    needs = [
        max(len(click.unstyle(text)) for text in texts) for texts in zip(*filter(None, rows), strict=True)
    ]
    limits = list(needs)
    while sum(limits) + _GAP * (len(limits) - 1) > width:
        widest = max(foldable, key=limits.__getitem__)
        if limits[widest] <= _NARROWEST_COLUMN:
            break
        limits[widest] = min(limits[widest] - 1, width)
    return [limit if limit < need else None for limit, need in zip(limits, needs, strict=True)]


def _width() -> int | None:
    return get_terminal_size().columns if sys.stdout.isatty() else None
