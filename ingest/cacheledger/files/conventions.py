"""What 1,234 and 03/04/2026 mean in one file. It is searched for evidence only once such a cell turns up."""

import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date
from functools import cached_property
from itertools import islice, zip_longest
from pathlib import PurePath

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.grid import Header, numbered_rows
from cacheledger.files.input_file import InputFile
from cacheledger.files.numbers import COUNT_EVIDENCE, MARK_EVIDENCE
from cacheledger.files.times import ORDER_EVIDENCE, named_period, parse_instant

_BATCH_ROWS = 500
_Evidence = dict[int, set[str]]  # by column, the conventions that its cells prove


class Conventions:
    def __init__(self, file: InputFile, header: Header) -> None:
        self._file, self._header = file, header
        self._named_orders: _Evidence = {}

    def is_decimal_mark(self, column: int, mark: str, is_count: bool = False) -> bool:
        if self._header.delimiter is None:
            return mark == "."
        proven = _proven(self._marks, column)
        if is_count and not self._marks.get(column):
            proven = self._count_marks.get(column) or proven
        if len(proven) == 1:
            return mark in proven
        if is_count and not proven:
            return False
        if not proven and (self._header.delimiter, mark) == (",", "."):
            return True  # plain CSV, as programs write it
        raise BadFile(
            f"could have `{mark}` as its decimal mark or between thousands, and the file's other numbers "
            "do not settle it. Save the numbers with no thousands separator and with four decimals."
        )

    def date_order(self, column: int, separator: str) -> str:
        proven = _proven(self._orders, column)
        if len(proven) > 1:
            raise BadFile(
                "could be day first or month first, and the file has dates of both kinds. "
                "Load the original export, or write the dates as 2026-04-30."
            )
        for order in proven or self._orders_in_named_period(column):
            return order
        if self._file.options.date_order:
            return self._file.options.date_order
        if separator == ".":
            return "dmy"  # no locale writes month.day.year
        raise BadFile(
            "could be day first or month first, and no other date in the file settles it. "
            'Set date_order = "dmy" or "mdy" in cacheledger.toml, or write the dates as 2026-04-30.'
        )

    @cached_property
    def _marks(self) -> _Evidence:
        return self._search(MARK_EVIDENCE)

    @cached_property
    def _count_marks(self) -> _Evidence:
        return self._search(COUNT_EVIDENCE)

    @cached_property
    def _orders(self) -> _Evidence:
        return self._search(ORDER_EVIDENCE)

    def _search(self, patterns: dict[str, re.Pattern[str]]) -> _Evidence:
        found: _Evidence = {}
        for columns in self._batches():
            for column, cells in enumerate(columns):
                proven = found.setdefault(column, set())
                text = "\n".join(cell for cell in cells if len(cell) < 64 and not cell.isdigit())
                proven.update(name for name in patterns.keys() - proven if patterns[name].search(text))
        return found

    def _orders_in_named_period(self, column: int) -> set[str]:
        """The one order, if there is one, that keeps every date within the period in the file's name."""
        if column not in self._named_orders:
            period = named_period(PurePath(self._file.member or self._file.path).name)
            orders = {order for order in ORDER_EVIDENCE if period and self._fits(column, order, *period)}
            self._named_orders[column] = orders if len(orders) == 1 else set()
        return self._named_orders[column]

    def _fits(self, column: int, order: str, first: date, last: date) -> bool:
        for columns in self._batches():
            for cell in columns[column] if column < len(columns) else ():
                with suppress(BadRecord):
                    day = parse_instant(cell.strip(), lambda _: order, ".".__eq__).date()
                    if (first - day).days > 1 or (day - last).days > 1:  # a day's grace for time zones
                        return False
        return True

    def _batches(self) -> Iterator[list[set[str]]]:
        """Each column's distinct cells, for some rows at a time."""
        rows = numbered_rows(self._file, self._header)
        while batch := [cells for _, cells in islice(rows, _BATCH_ROWS)]:
            yield [set(cells) for cells in zip_longest(*batch, fillvalue="")]


def _proven(evidence: _Evidence, column: int) -> set[str]:
    """A column's own cells outrank the others, which a spreadsheet may have left as they were."""
    return evidence.get(column) or set().union(*evidence.values())
