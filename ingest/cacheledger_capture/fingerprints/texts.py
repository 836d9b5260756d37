"""Three ways to look at a text: without its volatile values, with its JSON sorted, and in pieces."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple
from zlib import crc32

# Only a few values are masked. Two tables of figures in one layout are different texts, not a volatile one.
_MOST_VALUES, _LONGEST_VALUE, _END_LENGTH = 12, 64, 300
_FROM_A_DIGIT = re.compile(r"[0-9][A-Za-z0-9_:.+/-]*")
_WORD_END = re.compile(r"[A-Za-z0-9_-]*\Z")
# A clock, a date, a UUID, or a long run of digits and letters.
_STAMP = re.compile(r"[0-9](?:[0-9]?:[0-9]{2}|[0-9]{3}-[0-9]{2}-|[0-9a-f]{0,7}-[0-9a-f]{4}-|[A-Za-z0-9]{9,})")
_TIME = re.compile(r"\d:\d\d|\d{4}-\d\d-\d\d|\d\d?/\d\d?/\d\d|^1\d{9}(?:\d{3})?\b")
_OBJECT_START = re.compile(r'\{\s*"')
_decode_object = json.JSONDecoder().raw_decode

_USUAL_PIECE, _SHORTEST_PIECE, _LONGEST_UNIT, _WINDOW = 512, 48, 1024, 48
_SEPARATORS = (b"\n", b". ", "\N{IDEOGRAPHIC FULL STOP}".encode(), b",", b" ")


class Value(NamedTuple):
    start: int
    end: int
    kind: str  # time, id or number


def volatile_values(text: str) -> list[Value]:
    """Every word with a digit. Of many, the times and ids and then those near either end."""
    starts = [found.start() for found in islice(_FROM_A_DIGIT.finditer(text), _MOST_VALUES + 1)]
    if len(starts) > _MOST_VALUES:
        first = [start for start in starts if start < _END_LENGTH]
        last = [found.start() for found in _FROM_A_DIGIT.finditer(text, max(len(text) - _END_LENGTH, 0))]
        stamps = [found.start() for found in islice(_STAMP.finditer(text), 6)]
        starts = sorted({*stamps, *first[:3], *last[-3:]})
    values: list[Value] = []
    for digit in starts:
        before, after = (
            _WORD_END.search(text, max(digit - _LONGEST_VALUE, 0), digit),
            _FROM_A_DIGIT.match(text, digit),
        )
        assert before and after
        start, end = before.start(), after.end()
        if end - start <= _LONGEST_VALUE and not (values and start < values[-1].end):
            values.append(Value(start, end, _kind(text[start:end])))
    return values


def _kind(word: str) -> str:
    return "time" if _TIME.search(word) else "id" if any(map(str.isalpha, word)) else "number"


def masked(text: str, values: list[Value]) -> str:
    ends = [0, *(value.end for value in values)]
    starts = [*(value.start for value in values), len(text)]
    return "\0".join(text[end:start] for end, start in zip(ends, starts, strict=True))


def with_sorted_keys(text: str) -> str:
    """Applications paste JSON into prompts, often from dictionaries whose order varies."""
    parts: list[str] = []
    done = position = 0
    while len(parts) < 100 and (found := _OBJECT_START.search(text, position)):
        parts.append(text[done : found.start()])
        done, position = found.start(), found.end()
        with suppress(ValueError, RecursionError):
            value, done = _decode_object(text, done)
            parts.append(json.dumps(value, sort_keys=True))
            position = done
    return "".join(parts) + text[done:]


def pieces(data: bytes) -> Iterator[bytes]:
    """Cut where the text itself says, so that the same passage gives the same pieces wherever it stands."""
    start = end = 0
    for length in _unit_lengths(data, _SEPARATORS):
        end += length
        is_cut = crc32(data[max(end - _WINDOW, 0) : end]) % _USUAL_PIECE < length
        if (is_cut and end - start >= _SHORTEST_PIECE) or end - start > 2 * _USUAL_PIECE:
            yield data[start:end]
            start = end
    if start < len(data):
        yield data[start:]


def _unit_lengths(data: bytes, separators: tuple[bytes, ...]) -> list[int]:
    """Of lines or, within a long one, of sentences, clauses or words."""
    separator, *finer = separators
    lengths = []
    for unit in data.split(separator):
        if len(unit) > _LONGEST_UNIT and finer:
            lengths += _unit_lengths(unit, tuple(finer))
            lengths[-1] += len(separator)
        else:
            lengths.append(len(unit) + len(separator))
    lengths[-1] -= len(separator)
    return lengths
