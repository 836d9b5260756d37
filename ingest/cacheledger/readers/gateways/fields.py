"""Times, labels and nested JSON, which each gateway spells in several ways."""

import ast
from contextlib import suppress
from datetime import datetime
from typing import TypeVar

from msgspec import DecodeError, Raw, json

from cacheledger.errors import BadRecord
from cacheledger.files.table import Column, Row
from cacheledger.files.times import parse_instant
from cacheledger.readers.bodies.dialects import as_tags

T = TypeVar("T")
Time = str | float | None

_LONGEST_LABEL = 80
_MOST_WORDS = 4


def instant(value: Time) -> datetime | None:
    """From ISO text or a count since 1970. A time without a zone is UTC."""
    if not value:
        return None
    try:
        return parse_instant(str(value), _refuse_order, ".".__eq__)
    except BadRecord as error:
        raise BadRecord(f"its time {error}") from None


def start(value: Time) -> datetime:
    if found := instant(value):
        return found
    raise BadRecord("the call has no start time")


def _refuse_order(_separator: str) -> str:
    raise BadRecord("could be day first or month first. Write it as 2026-04-30 17:45:00")


def nested(decoder: json.Decoder[T], value: Raw) -> T | None:
    """JSON that is in place or inside a string. None if it is absent or unreadable."""
    if not value:
        return None
    try:
        return decoder.decode(json.decode(value, type=str) if memoryview(value)[0] == ord('"') else value)
    except DecodeError:
        return None


def cell_json(row: Row, column: Column) -> Raw:
    text = row.text(column) or ""
    if text[1:2] == "'":  # pandas writes Python's notation
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            return Raw(json.encode(ast.literal_eval(text)))
    return Raw(text.encode())


def short_labels(labels: object) -> dict[str, str] | None:
    """Applications put anything in tags, so whatever could be a sentence is left out."""
    pairs = (as_tags(labels) or {}).items() if labels else ()
    return {name: value.strip() for name, value in pairs if _is_label(name) and _is_label(value)} or None


def _is_label(text: str) -> bool:
    return len(text) <= _LONGEST_LABEL and len(text.split()) <= _MOST_WORDS and "\n" not in text
