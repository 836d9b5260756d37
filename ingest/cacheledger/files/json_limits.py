"""Parsed, `{}` takes thirty times its size, so bytes alone do not bound what a JSON value needs in memory."""

from cacheledger.errors import BadFile
from cacheledger.files.streams import MIB

MAX_CONTAINERS = 2_000_000  # objects and arrays
MAX_ITEMS = 10_000_000
_BYTES_A_PART = 64


def parsed_size(text: bytes) -> int:
    """Roughly, in bytes."""
    return len(text) + _BYTES_A_PART * sum(_parts(text))


def require_few_parts(text: bytes, line: int) -> None:
    if _is_over(*_parts(text)) and _is_over(*_parts_outside_strings(text)):
        raise BadFile(
            f"line {line}: one JSON value holds over {MAX_CONTAINERS:,} objects or {MAX_ITEMS:,} items. "
            "Save one record a line."
        )


def _is_over(containers: int, items: int) -> bool:
    return containers > MAX_CONTAINERS or items > MAX_ITEMS


def _parts(text: bytes) -> tuple[int, int]:
    return text.count(b"{") + text.count(b"["), text.count(b",")


def _parts_outside_strings(text: bytes) -> tuple[int, int]:
    text = text.replace(b"\\\\", b"").replace(b'\\"', b"")
    containers = items = quotes = 0
    for start in range(0, len(text), MIB):
        stretches = text[start : start + MIB].split(b'"')
        more_containers, more_items = _parts(b"".join(stretches[quotes % 2 :: 2]))
        containers, items = containers + more_containers, items + more_items
        quotes += len(stretches) - 1
    return containers, items
