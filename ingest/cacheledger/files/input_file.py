"""One file, or one stretch of it, as a reader sees it: what it cannot convert is set aside."""

import hashlib
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property
from itertools import tee
from typing import Any, TypeVar

import msgspec

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.json_texts import TOO_DEEP, JsonTexts
from cacheledger.files.mending import mended
from cacheledger.files.sample import first_objects
from cacheledger.records import Record, Rejected
from cacheledger_capture.fingerprints import Fingerprinter

T = TypeVar("T")
Json = dict[str, Any]

MAX_REJECTED = 1_000_000
INCOMPLETE_LINE = "the last line is incomplete; it loads once it has been written in full"
# What a conversion raises on a record of the wrong shape. msgspec's errors are ValueErrors.
MISSHAPEN = (BadRecord, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RecursionError)


@dataclass
class InputFile(JsonTexts):
    line: int = 0  # being read, counted from `start`
    text: bytes = b""  # being read
    rejected: list[Rejected] = field(default_factory=list)
    fingerprint_key: bytes = field(default=b"", repr=False)
    _sample: Iterator[Json] | None = None

    @cached_property
    def fingerprinter(self) -> Fingerprinter:
        return Fingerprinter(self.fingerprint_key)

    def looks_like(self, test: Callable[[Json], object]) -> bool:
        """Whether one of the first JSON objects passes the test. Parses no further than it must."""
        if b"{" not in self.head:
            return False
        self._sample, records = tee(self._sample or first_objects(copy(self)))
        for record in records:
            try:
                if test(record):
                    return True
            except MISSHAPEN:
                continue
        return False

    def json(
        self, shape: type[T], convert: Callable[[T], Iterable[Record]], count_keys: Collection[str] = ()
    ) -> Iterator[Record]:
        """Decode and convert each value of JSON Lines, of an array or of indented documents."""
        decode = msgspec.json.Decoder(shape, strict=False).decode
        return self.each_text(lambda text: convert(decode(text)), count_keys)

    def each_text(
        self,
        convert: Callable[[bytes], Iterable[Record]],
        count_keys: Collection[str] = (),
        texts: Iterable[tuple[int, bytes]] | None = None,
    ) -> Iterator[Record]:
        """`count_keys` are a log's own names for cache counts, whose NaN must not pass for null.

        `texts` are numbered JSON values, for a file that wraps them in some other syntax.
        """
        for line, text in texts or self.texts():
            self.line, self.text = line, text
            try:
                try:
                    records = convert(text)
                except msgspec.DecodeError as error:
                    self.text = mended(text, error, count_keys)
                    records = convert(self.text)
                yield from records
            except MISSHAPEN as error:
                if not text.isspace():
                    self.reject(error)

    def each(self, items: Iterable[T], convert: Callable[[T], Iterable[Record]]) -> Iterator[Record]:
        """Convert rows, or the parts of one document, setting aside those that fail."""
        for item in items:
            try:
                yield from convert(item)
            except MISSHAPEN as error:
                self.reject(error)

    def reject(self, error: Exception, line: int | None = None) -> None:
        reason = reason_for(error)
        if type(error) is msgspec.DecodeError and not self.text.endswith(b"\n"):
            reason = INCOMPLETE_LINE
        if len(self.rejected) == MAX_REJECTED:
            raise BadFile(f"over {MAX_REJECTED:,} of its records are unusable. Keep only the lines of calls.")
        self.rejected.append(Rejected(line=line or self.line, reason=reason))

    def content_id(self) -> str:
        """An id for a record that has none: equal JSON gives an equal id, however it is indented."""
        return "sha:" + hashlib.sha256(msgspec.json.format(self.text, indent=-1)).hexdigest()[:24]


def reason_for(error: Exception) -> str:
    """Say what is wrong without quoting a value, which could be part of a prompt."""
    message = str(error)
    if isinstance(error, BadRecord):
        return message
    if isinstance(error, RecursionError):
        return TOO_DEEP
    if isinstance(error, msgspec.ValidationError):
        return re.sub(r"^(Invalid (?:enum )?value) .*?( - at `[^`]*`)?$", r"\1\2", message, flags=re.DOTALL)
    if isinstance(error, msgspec.DecodeError | UnicodeError):
        return "not valid JSON"
    return "a field is missing or has an unexpected type"
