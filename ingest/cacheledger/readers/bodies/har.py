"""HTTP archives, as browsers and proxies save them."""

from base64 import b64decode
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from msgspec import Raw, Struct, field, json

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.readers.bodies.exchange import Exchange
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, instant
from cacheledger.records import Record


class _Content(Struct, gc=False):
    text: Raw = Raw()
    encoding: str | None = None

    def decoded(self) -> bytes:
        text = json.decode(self.text or b"null", type=str | None) or ""
        return b64decode(text) if self.encoding == "base64" else text.encode()


class _Request(Struct, rename="camel", gc=False):
    method: str
    url: str
    post_data: _Content | None = None


class _Response(Struct, gc=False):
    status: int = 0
    content: _Content = field(default_factory=_Content)


class _Entry(Struct, rename="camel", gc=False):
    started_date_time: Time
    request: _Request
    response: _Response | None = None
    time: float | None = None  # in milliseconds; negative when unknown


class _Log(Struct, gc=False):
    entries: list[Raw]


class _Archive(Struct, gc=False):
    log: _Log


_decode_entry = json.Decoder(_Entry, strict=False).decode


def _entry_records(file: InputFile, text: Raw) -> list[Record]:
    entry = _decode_entry(text)
    request, response, started_at = (
        entry.request,
        entry.response or _Response(),
        instant(entry.started_date_time),
    )
    return Exchange(
        method=request.method,
        url=request.url,
        status=response.status,
        started_at=started_at,
        ended_at=started_at + timedelta(milliseconds=entry.time) if entry.time and entry.time > 0 else None,
        request=(request.post_data or _Content()).text,
        response=response.content.decoded,
    ).records(file)


def _numbered_records(file: InputFile, numbered: tuple[int, Raw]) -> list[Record]:
    """An archive is one JSON value, so a line would not say which entry is meant."""
    number, text = numbered
    try:
        return _entry_records(file, text)
    except BadRecord as error:
        raise BadRecord(f"entry {number}: {error}") from None
    except ValueError:
        raise BadRecord(f"entry {number}: it is damaged or cut short. Capture the call again") from None


def _records(file: InputFile, archive: _Archive) -> Iterator[Record]:
    return file.each(enumerate(archive.log.entries, 1), partial(_numbered_records, file))


def _read(file: InputFile) -> Iterator[Record]:
    record = None
    for record in file.json(_Archive, partial(_records, file)):
        yield record
    if record is None and not file.rejected:
        raise BadFile("this HAR has no call to a model's API. Capture the program that calls the provider.")


def _is_archive(record: Json) -> bool:
    return isinstance(record["log"]["entries"], list) and "version" in record["log"]


READER = Reader("har", "a HAR capture", 3, lambda file: file.looks_like(_is_archive), _read)
