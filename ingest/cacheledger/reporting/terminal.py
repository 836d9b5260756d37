"""Lines and tables as a terminal shows them. In a pipe or a log they are never folded or coloured."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from shutil import get_terminal_size
from textwrap import fill
from typing import Any, Literal

import click
import wcwidth
from prettytable import PrettyTable

from cacheledger.reporting.output import Result, Row, printable

Side = Literal["l", "r"]
Cell = Callable[[Row], object]
_NARROWEST_COLUMN = 6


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
    columns = {**labels, **figures}
    _print_columns(rows, columns, ["r" if name in figures else "l" for name in columns])


def print_result(result: Result) -> None:
    def side(name: str) -> Side:
        is_number = any(isinstance(row[name], int | float | Decimal) for row in result.rows[:100])
        return "r" if is_number else "l"

    if result.columns:
        columns = {name: column(name) for name in result.columns}
        _print_columns(result.rows, columns, [side(name) for name in columns])


def _print_columns(rows: Iterable[Row], columns: Mapping[str, Cell], sides: Sequence[Side]) -> None:
    cells = [[printable(cell(row)) for cell in columns.values()] for row in rows]
    texts = [place for place, side in enumerate(sides) if side == "l"]  # a figure never folds
    print_grid(cells, sides, [printable(name) for name in columns], texts)


def print_grid(
    cells: Sequence[Sequence[str]], sides: Sequence[Side], headings: Sequence[str], foldable: Sequence[int]
) -> None:
    """The cells are printable already, and may be styled."""
    # Its columns need distinct names, which headings may not be.
    table = PrettyTable(
        [str(place) for place in range(len(sides))], header=False, border=False, padding_width=0
    )
    table.align = dict(zip(table.field_names, sides, strict=True))
    table.right_padding_width = 2
    rows = [headings, *cells] if headings else cells
    needs = [max(map(_widest_line, texts)) for texts in zip(*rows, strict=True)]
    widths = needs
    if (room := _width()) and sum(needs) + 2 * (len(needs) - 1) > room:
        table.right_padding_width = 1
        widths = _fitted(needs, foldable, room - (len(needs) - 1))
        table.max_width = dict(zip(table.field_names, widths, strict=True))
    if headings:
        table.add_row([click.style(text, bold=True) for text in headings])
        table.add_row(["-" * width for width in widths])
    table.add_rows([list(row) for row in cells])
    click.echo("\n".join(line.rstrip(" ") for line in table.get_string().split("\n")))


def _widest_line(text: str) -> int:
    return max(map(wcwidth.width, text.split("\n")))


def _fitted(needs: list[int], foldable: Sequence[int], room: int) -> list[int]:
    """The widest text gives way first. A table that can never fit is left whole."""
    widths = [min(need, room) if place in foldable else need for place, need in enumerate(needs)]
    while sum(widths) > room:
        widest = max(foldable, key=widths.__getitem__, default=None)
        if widest is None or widths[widest] <= _NARROWEST_COLUMN:
            return needs
        widths[widest] -= 1
    return widths


def _width() -> int | None:
    return get_terminal_size().columns if sys.stdout.isatty() else None
