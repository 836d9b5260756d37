"""Find the JSON in a response's bytes as they arrive: one body, server-sent events or Bedrock's frames."""

import json
import re
import struct
from base64 import b64decode
from collections.abc import Iterator

MOST_HELD_BYTES = 64 * 2**20

_END_OF_EVENT = re.compile(rb"\n\r?\n|\r\r")
_FRAME_TYPE = re.compile(rb":event-type\x07(..)", re.DOTALL)
_PRELUDE, _CHECKSUM = 12, 4


class TooLarge(Exception):
    pass


class Framing:
    """It holds only what is unfinished: a body, or one event."""

    def __init__(self) -> None:
        self._held = bytearray()
        self._first_byte = b""  # which tells the three apart, whatever a proxy calls the content type

    @property
    def is_stream(self) -> bool:
        return self._first_byte not in (b"{", b"[")

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        """The JSON of each event that this chunk completes."""
        self._first_byte = self._first_byte or chunk.lstrip()[:1]
        self._held += chunk
        if self._first_byte == b"\0":
            yield from self._frames()
        elif self.is_stream:
            yield from self._events(search_from=len(self._held) - len(chunk) - 2)
        if len(self._held) > MOST_HELD_BYTES:
            raise TooLarge

    def rest(self) -> bytes:
        """The whole body, or a last event that no blank line followed."""
        return _data(bytes(self._held)) if self.is_stream else bytes(self._held)

    def _events(self, search_from: int) -> Iterator[bytes]:
        while end := _END_OF_EVENT.search(self._held, max(search_from, 0)):
            event, search_from = bytes(self._held[: end.start()]), 0
            del self._held[: end.end()]
            yield _data(event)

    def _frames(self) -> Iterator[bytes]:
        while len(self._held) >= _PRELUDE:
            length, headers_length = struct.unpack_from(">II", self._held)
            if length < _PRELUDE + _CHECKSUM:
                raise ValueError("not a frame")
            if len(self._held) < length:
                return
            frame = bytes(self._held[_PRELUDE : length - _CHECKSUM])
            del self._held[:length]
            yield _unwrapped(frame[:headers_length], frame[headers_length:])


def _data(event: bytes) -> bytes:
    return b"\n".join([line[5:] for line in event.splitlines() if line.startswith(b"data:")])


def _unwrapped(headers: bytes, payload: bytes) -> bytes:
    """A model's own event from InvokeModel, or one of Converse's under its name, as boto3 gives it."""
    if not (found := _FRAME_TYPE.search(headers)):
        return b'{"error":true}'
    name = headers[found.end() : found.end() + int.from_bytes(found[1])]
    return b64decode(json.loads(payload)["bytes"]) if name == b"chunk" else b'{"%s":%s}' % (name, payload)
