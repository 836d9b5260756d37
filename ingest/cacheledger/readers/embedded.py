"""JSON that is held inside a string or a table's cell."""

import ast
from contextlib import suppress
from typing import TypeVar

from msgspec import DecodeError, Raw, json

from cacheledger.files.mending import decode_mended
from cacheledger.files.table import Column, Row

T = TypeVar("T")


def nested(decoder: json.Decoder[T], value: Raw) -> T | None:
    """JSON that is in place or inside a string. None if it is absent or unreadable."""
    if not value:
        return None
    try:
        is_string = memoryview(value)[0] == ord('"')
        return decode_mended(decoder.decode, json.decode(value, type=str) if is_string else value)
    except DecodeError:
        return None


def cell_json(row: Row, column: Column) -> Raw:
    text = row.text(column) or ""
    if text[1:2] == "'":  # pandas writes Python's notation
        with suppress(ValueError, SyntaxError, TypeError, MemoryError):
            return Raw(json.encode(ast.literal_eval(text)))
    return Raw(text.encode())
