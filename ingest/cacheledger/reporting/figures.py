"""Figures as people read them. Unknown is never shown as zero."""

from decimal import ROUND_HALF_UP, Decimal

UNKNOWN = "unknown"
_CENT = Decimal("0.01")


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
