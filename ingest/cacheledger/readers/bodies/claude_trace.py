"""claude-trace's log of Claude Code's requests and responses, one pair on each line."""

from collections.abc import Iterator
from functools import partial

from msgspec import Raw, Struct

from cacheledger.files.input_file import InputFile, Json
from cacheledger.readers.bodies.exchange import Exchange
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, instant, optional_instant
from cacheledger.records import Call, Record


class _Request(Struct, gc=False):
    timestamp: Time
    url: str
    method: str = "POST"
    body: Raw = Raw()


class _Response(Struct, gc=False):
    timestamp: Time | None = None
    status_code: int = 0
    body: Raw = Raw()
    body_raw: str = ""  # a stream


class _Pair(Struct, gc=False):
    request: _Request
    response: _Response | None = None


def _calls(file: InputFile, pair: _Pair) -> Iterator[Record]:
    request, response = pair.request, pair.response or _Response()
    exchange = Exchange(
        method=request.method,
        url=request.url,
        status=response.status_code,
        started_at=instant(request.timestamp),
        ended_at=optional_instant(response.timestamp),
        request=request.body,
        response=lambda: response.body_raw.encode() or bytes(response.body),
    )
    for record in exchange.records(file):
        if isinstance(record, Call):
            record.agent = "claude_code"
        yield record


def _is_pair(record: Json) -> bool:
    return "logged_at" in record and "response" in record and {"url", "timestamp"} <= record["request"].keys()


READER = Reader(
    name="claude_trace",
    title="a claude-trace log",
    version=3,
    recognises=lambda file: file.looks_like(_is_pair),
    read=lambda file: file.json(_Pair, partial(_calls, file)),
    lines_stand_alone=True,
)
