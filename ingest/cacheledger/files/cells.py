"""A table's cells as values. Other cells are searched for evidence once 1,234 or 03/04/2026 turns up."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache, cached_property
from itertools import zip_longest

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files import polars as pl
from cacheledger.files.grid import CHUNK_CHARACTERS, Grid
from cacheledger.files.numbers import PLAIN_NUMBER, readings
from cacheledger.files.times import DAY_AND_MONTH, parse_time

_FLAGS = dict.fromkeys(("true", "t", "yes", "y", "1", "wahr", "vrai", "verdadero"), True)
_FLAGS |= dict.fromkeys(("false", "f", "no", "n", "0", "falsch", "faux", "falso"), False)
_SEPARATED_DIGITS = re.compile(r"\d[-/.,] ?\d")
_WITH_A_POINT = re.compile(r"([1-9][0-9]{0,2}\.[0-9]{3})|[0-9]+\.[0-9]+")
_NAMED_DAY = r"(20\d\d)[-_]?(1[0-2]|0?[1-9])[-_]?(3[01]|[12]\d|0?[1-9])"
_NAMED_RANGE = re.compile(rf"(?<!\d){_NAMED_DAY}[-_ ]+(?:to[-_ ]+)?{_NAMED_DAY}(?!\d)")
_NAMED_MONTH = re.compile(r"(?<!\d)(20\d\d)[-_](1[0-2]|0?[1-9])(?![-_]?\d)")


class Cells:
    """A cell that is not of the type asked for raises BadRecord; one with two readings, BadFile."""

    def __init__(self, grid: Grid) -> None:
        self._grid = grid
        self._proven, self._named_orders = cache(self._search), cache(self._orders_in_named_period)

    def money(self, column: int, text: str, is_count: bool = False) -> Decimal:
        if re.fullmatch(PLAIN_NUMBER, text):
            return Decimal(text)
        if not (found := readings(text)):
            raise BadRecord("is not a number, or is in a currency other than dollars")
        if len(set(found.values())) == 1:
            return found.popitem()[1]
        if not self._grid.line or (not is_count and self._grid.has_no_decimal_comma):
            return found["."]
        marks = self._proven(_marks, column) or (is_count and self._proven(_count_marks, column))
        marks = marks or self._proven(_marks, None)
        if len(marks) == 1:
            return found[min(marks)]
        if not marks and (is_count or (self._grid.delimiter == "," and "." in text)):
            return max(found.values(), key=abs) if is_count else found["."]
        raise BadFile(
            f"could have `{',' if ',' in text else '.'}` as its decimal mark or between thousands, and the "
            "file's other numbers do not settle it. Save them with four decimals and no thousands separator."
        )

    def count(self, column: int, text: str) -> int:
        number = self._exact(column, text)
        if number < 0 or number != number.to_integral_value():
            raise BadRecord("is not a whole number of zero or more")
        return int(number)

    def flag(self, _column: int, text: str) -> bool:
        if text.lower() not in _FLAGS:
            raise BadRecord("is neither true nor false")
        return _FLAGS[text.lower()]

    def time(self, column: int, text: str) -> datetime:
        if text[4:5] != "-" and readings(text):
            text = f"{self._exact(column, text):f}"
        return parse_time(text, lambda separator: self._date_order(column, separator))

    def _exact(self, column: int, text: str) -> Decimal:
        if (number := self.money(column, text, is_count=True)) and int(number.as_tuple().exponent) > 0:
            raise BadFile(
                "lost its last digits to scientific notation. "
                "Load the original export, or format the column as a number before saving."
            )
        return number

    def _date_order(self, column: int, separator: str) -> str:
        orders = self._proven(_orders, column) or self._proven(_orders, None) or self._named_orders(column)
        if len(orders) > 1:
            raise BadFile(
                "could be day first or month first, and the file has dates of both kinds. "
                "Load the original export, or write the dates as 2026-04-30."
            )
        # No locale writes month.day.year.
        if order := min(orders, default=self._grid.file.options.date_order or "dmy" * (separator == ".")):
            return order
        raise BadFile(
            "could be day first or month first, and no other date in the file settles it. "
            'Set date_order = "dmy" or "mdy" in cacheledger.toml, or write the dates as 2026-04-30.'
        )

    def _orders_in_named_period(self, column: int) -> set[str]:
        """The one order, if there is one, that keeps every date within the period in the file's name."""
        name, orders = f"{self._grid.file.path.name} {self._grid.file.member}", {"dmy", "mdy"}
        if days := _NAMED_RANGE.search(name):
            first, last = date(*map(int, days.groups()[:3])), date(*map(int, days.groups()[3:]))
        elif month := _NAMED_MONTH.search(name):
            first = date(int(month[1]), int(month[2]), 1)
            last = (first + timedelta(31)).replace(day=1) - timedelta(1)
        else:
            return set()
        for cell, order in ((cell, order) for cell in self._numeric[column] for order in set(orders)):
            with suppress(BadRecord):
                day = parse_time(cell, lambda _: order).date()  # noqa: B023
                if (first - day).days > 1 or (day - last).days > 1:  # a day's grace for time zones
                    orders.discard(order)
        return orders if len(orders) == 1 else set()

    def _search(self, evidence: Callable[[str], set[str]], column: int | None) -> set[str]:
        columns = self._numeric if column is None else [self._numeric[column]]
        return {convention for cells in columns for cell in cells for convention in evidence(cell)}

    @cached_property
    def _numeric(self) -> list[set[str]]:
        """Each column's distinct cells that have a separator between digits."""
        columns = [set[str]() for _ in self._grid.names]
        for first_line, text in self._grid.chunks():
            for cells, found in zip(columns, self._distinct(first_line, text), strict=False):
                short = (cell for cell in found - cells if cell and len(cell) < 64)
                cells.update(map(str.strip, filter(_SEPARATED_DIGITS.search, short)))
        return columns

    def _distinct(self, first_line: int, text: str) -> list[set[str]]:
        """Each column's cells in one chunk. A large file is worth polars' start."""
        if len(text) >= CHUNK_CHARACTERS and f'{self._grid.delimiter} "' not in text:
            with suppress(pl.exceptions.PolarsError):
                cells = pl.read_csv(
                    text.encode(), has_header=False, separator=self._grid.delimiter, infer_schema=False
                )
                return [set(column.unique().to_list()) for column in cells]
        rows = (row for _, row in self._grid.split(first_line, text))
        return [set(column) for column in zip_longest(*rows, fillvalue="")]


def _marks(cell: str) -> set[str]:
    if plain := _WITH_A_POINT.fullmatch(cell):  # nearly all of a large export's cells, so worth a short cut
        return set() if plain[1] else {"."}
    return set(found) if len(found := readings(cell.rstrip("% "))) == 1 else set()


def _count_marks(cell: str) -> set[str]:
    """A count has no fraction, so 1.234 in a column of counts shows that the decimal mark is the comma."""
    return set(whole) if len(whole := [m for m, n in readings(cell).items() if n == int(n)]) == 1 else set()


def _orders(cell: str) -> set[str]:
    first, _, second = parts.groups() if (parts := DAY_AND_MONTH.search(cell)) else ("1", "", "1")
    return {"dmy"} if int(second) <= 12 < int(first) else {"mdy"} if int(first) <= 12 < int(second) else set()
