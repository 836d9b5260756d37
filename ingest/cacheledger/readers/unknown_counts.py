"""SDKs dump a cache count of zero as null. One that is NaN, blank or other text is unknown."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from typing import TypeVar

import msgspec

from cacheledger.files.input_file import InputFile
from cacheledger.files.mending import CACHE_COUNT
from cacheledger.records import Call, Record

T = TypeVar("T")

_NUMBER_OR_NULL = r"-?\d+(?:\.\d+)?|null"
_UNKNOWN = re.compile(rf'"({CACHE_COUNT})"\s*:\s*"(?!(?:{_NUMBER_OR_NULL})")[^"\\]*"'.encode())
_WRITES = re.compile("write|creation|ephemeral", re.IGNORECASE)


def is_unknown(count: object) -> bool:
    return isinstance(count, str) and not re.fullmatch(_NUMBER_OR_NULL, count)


def mark_unknown(call: Call, names: Collection[str]) -> None:
    """A count that the record also gives under another name is known after all."""
    if any(_WRITES.search(name) for name in names):
        call.cache_write_tokens = call.cache_write_tokens or None
        call.cache_write_long_tokens = call.cache_write_long_tokens or None
    if not call.cache_read_tokens and not all(_WRITES.search(name) for name in names):
        call.quirk = "cache_counts_missing"


def despite_unknown_counts(convert: Callable[[bytes], Iterable[Record]], text: bytes) -> Iterable[Record]:
    """`convert` must decode the text before it returns."""
    try:
        return convert(text)
    except msgspec.ValidationError:
        if not (names := {name.decode() for name in _UNKNOWN.findall(text)}):
            raise
    records = list(convert(_UNKNOWN.sub(rb'"\1": null', text)))
    for record in records:
        if isinstance(record, Call):
            mark_unknown(record, names)
    return records


def read_log(file: InputFile, shape: type[T], convert: Callable[[T], Iterable[Record]]) -> Iterator[Record]:
    """As `file.json`, which would set such a record aside."""
    decode = msgspec.json.Decoder(shape, strict=False).decode

    def converted(text: bytes) -> Iterable[Record]:
        file.text = text
        return convert(decode(text))

    return file.each_text(lambda text: despite_unknown_counts(converted, text))
