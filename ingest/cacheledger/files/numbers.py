"""Numbers as people and spreadsheets write them."""

import re
from collections.abc import Callable
from decimal import Decimal

from cacheledger.errors import BadFile, BadRecord

# Given the mark in a number such as 1,234, whether this file uses it as its decimal mark.
IsDecimalMark = Callable[[str], bool]

_SPACES = " \u00a0\u202f\u2009'\u2019_"
_DECORATION = re.compile(r"US\$|USD|\$", re.IGNORECASE)
_PLAIN = re.compile(r"-?(?:0|\d{4,})\.\d+|-?\d+(?:\.\d\d?|\.\d{4,})?", re.ASCII)
_TWO_READINGS = re.compile(r"[1-9]\d{0,2}([.,])\d{3}", re.ASCII)


def _spelling(mark: str, grouping: str) -> str:
    """One separator throughout, or 1 234,567 would also read as a million."""
    whole = rf"(?:[1-9]\d{{0,2}}(?P<gap>[{grouping}{_SPACES}])(?:\d{{2,3}}(?P=gap))*\d{{3}}|\d+)"
    return rf"(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,4}})?"


_SPELLINGS = {".": _spelling(".", ","), ",": _spelling(",", ".")}
_NUMBERS = {mark: re.compile(spelling, re.ASCII) for mark, spelling in _SPELLINGS.items()}
# Finds, among cells that stand one on a line, a number that can be read with only this decimal mark.
MARK_EVIDENCE = {
    mark: re.compile(
        rf"^[-+($ ]*(?=[\d{_SPACES}]*[.,])(?!{_TWO_READINGS.pattern}[ $%)]*$){spelling}[ \u00a0$%)]*$",
        re.MULTILINE,
    )
    for mark, spelling in _SPELLINGS.items()
}
# A count has no fraction, so 1.234 in a column of counts shows that the decimal mark is the comma.
COUNT_EVIDENCE = {
    mark: re.compile(rf"^ *[1-9]\d{{0,2}}[{grouping}](?!000)\d{{3}} *$", re.MULTILINE)
    for mark, grouping in ((".", ","), (",", "."))
}


def parse_decimal(text: str, is_decimal_mark: IsDecimalMark) -> Decimal:
    if _PLAIN.fullmatch(text):
        return Decimal(text)
    digits, sign = _DECORATION.sub("", text).replace("−", "-").strip(), ""
    if digits == "-":  # zero, in the accounting format
        return Decimal(0)
    if digits.startswith("(") and digits.endswith(")"):
        digits, sign = digits[1:-1].strip(), "-"
    elif digits.startswith(("-", "+")):
        digits, sign = digits[1:].strip(), digits[0]
    marks = [mark for mark, number in _NUMBERS.items() if number.fullmatch(digits)]
    if not marks:
        raise BadRecord("is not a number, or is in a currency other than dollars")
    if doubt := _TWO_READINGS.fullmatch(digits):
        marks = [mark for mark in marks if (mark == doubt[1]) == is_decimal_mark(doubt[1])]
    return Decimal(sign + re.sub(rf"[^\deE+\-{marks[0]}]", "", digits).replace(",", "."))


def parse_count(text: str, is_decimal_mark: IsDecimalMark) -> int:
    number = parse_decimal(text, is_decimal_mark)
    require_every_digit(number)
    if number < 0 or number != number.to_integral_value():
        raise BadRecord("is not a whole number of zero or more")
    return int(number)


def require_every_digit(number: Decimal) -> None:
    """1.23457E+11 stands for any of a million numbers."""
    if number and int(number.as_tuple().exponent) > 0:
        raise BadFile(
            "lost its last digits to scientific notation. "
            "Load the original export, or format the column as a number before saving."
        )
