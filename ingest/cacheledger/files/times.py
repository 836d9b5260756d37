"""Dates and times as people and spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, timezone
from decimal import Decimal

from cacheledger.errors import BadRecord
from cacheledger.files.numbers import IsDecimalMark, parse_decimal, require_every_digit

_EPOCH, _SERIAL_ZERO = datetime(1970, 1, 1, tzinfo=UTC), datetime(1899, 12, 30, tzinfo=UTC)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NUMERIC = re.compile(r"\d+(?:[.,]\d+)?(?:e\+?\d+)?|\d{1,3}(?:[.,\s']\d{3})+(?:[.,]\d+)?", re.IGNORECASE)
_MOMENT = re.compile(
    r"""(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,?\s+)?
    (?P<first>\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?(?P<separator>[-/.,\s年]{1,2})
    (?P<second>\d{1,2}|[a-z]{3,9})(?:st|nd|rd|th)?[-/.,\s月]{1,2}
    (?P<third>\d{1,4})[.日]?
    (?:(?:t|,?\s+(?:at\s)?)(?P<hour>\d{1,2})
        (?::(?P<minute>\d\d)(?::(?P<seconds>\d\d)(?:[.,](?P<fraction>\d+))?)?|(?=\s*[ap]))
        \s*(?:(?P<half>[ap])\.?m\.?)?)?
    \s*(?:z|utc|gmt)?\s*(?:(?P<sign>[-+])(?P<zone_hours>\d\d?):?(?P<zone_minutes>\d\d)?)?""",
    re.IGNORECASE | re.VERBOSE,
)
_SMALL, _LARGE, _REST = r"(?:0?[1-9]|1[0-2])", r"(?:1[3-9]|2\d|3[01])", r"[-/.] ?(?:20)?\d\d(?![\d.])"
# Each finds, among cells that stand one on a line, a date that can be read in only this order.
ORDER_EVIDENCE = {
    "dmy": re.compile(rf"^ *{_LARGE}[-/.] ?{_SMALL}{_REST}", re.MULTILINE),
    "mdy": re.compile(rf"^ *{_SMALL}[-/.] ?{_LARGE}{_REST}", re.MULTILINE),
}
_NAMED_DAY = r"(20\d\d)[-_]?(\d\d?)[-_]?(\d\d?)"
_NAMED_RANGE = re.compile(rf"(?<!\d){_NAMED_DAY}[-_ ]+(?:to[-_ ]+)?{_NAMED_DAY}(?!\d)")
_NAMED_MONTH = re.compile(r"(?<!\d)(20\d\d)[-_](\d\d?)(?![-_]?\d)")


def parse_instant(text: str, date_order: Callable[[str], str], is_decimal_mark: IsDecimalMark) -> datetime:
    """A time without a zone is UTC. `date_order` is asked, with the separator, only about 03/04/2026."""
    with suppress(ValueError, OverflowError):
        if text[4:5] == "-" or (len(text) == len("20260725") and text.isdigit()):
            with suppress(ValueError):
                moment = datetime.fromisoformat(text)
                return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
        if _NUMERIC.fullmatch(text):
            return _from_number(parse_decimal(text, is_decimal_mark))
        if parts := _MOMENT.fullmatch(text):
            return _at_time(_day(parts, date_order), parts)
    raise BadRecord("is not a date or time. Write it as 2026-04-30 or 2026-04-30 17:45:00")


def named_period(file_name: str) -> tuple[date, date] | None:
    """The first and last day of the range or month in an export's name."""
    with suppress(ValueError):
        if match := _NAMED_RANGE.search(file_name):
            numbers = [int(part) for part in match.groups()]
            return date(*numbers[:3]), date(*numbers[3:])
        if match := _NAMED_MONTH.search(file_name):
            first = date(int(match[1]), int(match[2]), 1)
            return first, (first + timedelta(days=31)).replace(day=1) - timedelta(days=1)
    return None


def _from_number(number: Decimal) -> datetime:
    require_every_digit(number)
    if 20_000 <= number < 80_000:  # a spreadsheet's count of days
        return _SERIAL_ZERO + timedelta(seconds=round(number * 86_400))
    for unit in (1, 10**3, 10**6, 10**9):  # seconds to nanoseconds since 1970
        if 10**9 * unit <= number < 10**10 * unit:
            return _EPOCH + timedelta(microseconds=int(number * 10**6 / unit))
    raise ValueError


def _day(parts: re.Match[str], date_order: Callable[[str], str]) -> date:
    first, second, year = parts.group("first", "second", "third")
    if first.isalpha():
        month, day = first, second
    elif len(first) == 4:
        year, month, day = first, second, year
    elif second.isalpha() or int(first) > 12 or int(first) == int(second):
        day, month = first, second
    elif int(second) > 12 or date_order(parts["separator"][0]) == "mdy":
        month, day = first, second
    else:
        day, month = first, second
    if len(year) not in (2, 4):
        raise ValueError
    month_number = _MONTHS.index(month[:3].lower()) + 1 if month.isalpha() else int(month)
    return date(int(year) + 2000 * (len(year) == 2), month_number, int(day))


def _at_time(day: date, parts: re.Match[str]) -> datetime:
    hour, minute, second, zone_hours, zone_minutes = (
        int(part or 0) for part in parts.group("hour", "minute", "seconds", "zone_hours", "zone_minutes")
    )
    if parts["half"]:
        hour = hour % 12 + 12 * (parts["half"] in "pP")
    microsecond = int((parts["fraction"] or "").ljust(6, "0")[:6])
    offset = timedelta(hours=zone_hours, minutes=zone_minutes)
    zone = timezone(-offset if parts["sign"] == "-" else offset)
    return datetime(day.year, day.month, day.day, hour, minute, second, microsecond, zone)
