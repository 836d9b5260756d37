"""Helicone's requests, as its export script and its query API return them."""

from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import find_table
from cacheledger.readers.bodies import dialects, prompts
from cacheledger.readers.bodies.body import Body
from cacheledger.readers.bodies.lenient import salvaged
from cacheledger.readers.ids import is_numbered
from cacheledger.readers.labels import short_labels
from cacheledger.readers.platforms import platform_named, workspace_at
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, optional_instant, start
from cacheledger.readers.unknown_counts import read_log
from cacheledger.records import Call, Record
from cacheledger_capture.hosts import located

_COLUMNS = ("request_created_at", "prompt_tokens")
_BODY = Decoder(Body, strict=False)


class _Request(Struct, gc=False):
    request_id: str | None = None
    request_created_at: Time | None = None
    response_created_at: Time | None = None
    model: str | None = None
    response_model: str | None = None
    request_model: str | None = None
    provider: str | None = None
    target_url: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning_tokens: int | None = None
    prompt_cache_read_tokens: int | None = None
    prompt_cache_write_tokens: int | None = None
    cost: Decimal | None = None
    cost_usd: Decimal | None = field(default=None, name="costUSD")
    request_user_id: str | None = None
    request_properties: dict[str, Any] | None = None
    request_body: Raw = Raw()
    response_body: Raw = Raw()
    data: "list[_Request] | None" = None  # a page of the API


def _calls(file: InputFile, request: _Request) -> Iterator[Record]:
    if request.data:
        yield from file.each(request.data, partial(_calls, file))
    # Helicone's own response cache answers with an old body and zeroed counts.
    if not (request.prompt_tokens or request.completion_tokens or request.prompt_cache_read_tokens):
        return
    if request.request_id is None:
        raise BadRecord("the call has no request id")
    body = salvaged(_BODY, request.response_body) or Body()
    request_id, started_at = body.id or f"helicone:{request.request_id}", start(request.request_created_at)
    body.model = body.model or request.response_model or request.model or request.request_model
    calls = []
    if dialects.has_usage(body):
        with suppress(BadRecord):  # Helicone reads more providers' usage than we do
            calls = dialects.calls(body, request_id, started_at)
    if not calls:
        calls = [
            _from_columns(file, request, Call(request_id=request_id, started_at=started_at, model=body.model))
        ]
    calls[-1].reported_cost_usd = calls[-1].reported_cost_usd or request.cost or request.cost_usd or None
    platform, region = located(request.target_url)
    properties = {
        name.lower(): str(value) for name, value in (request.request_properties or {}).items() if value
    }
    for call in calls:
        call.ended_at, call.copy_rank = optional_instant(request.response_created_at), 8
        call.workspace = workspace_at(request.target_url)
        call.platform = platform or platform_named(request.provider) or call.platform
        call.region, call.conversation_id = call.region or region, properties.get("helicone-session-id")
        call.user, call.tags = request.request_user_id or None, short_labels(request.request_properties)
        call.id_may_repeat = is_numbered(request_id)
    yield from prompts.with_request(file, calls, request.request_body, bytes(request.response_body))


def _from_columns(file: InputFile, request: _Request, call: Call) -> Call:
    """Helicone takes reads out of the prompt count, but leaves writes in unless Anthropic's API answered."""
    if request.prompt_tokens is None:
        raise BadRecord("the call has no `prompt_tokens`")
    stated = file.options.input_includes_cache
    is_anthropic = (request.provider or "").lower() in ("anthropic", "aws", "bedrock", "google", "vertex")
    call.input_tokens, call.output_tokens = request.prompt_tokens, request.completion_tokens or 0
    call.input_includes_reads = bool(stated)
    call.input_includes_writes = not is_anthropic if stated is None else stated
    call.cache_read_tokens = request.prompt_cache_read_tokens or 0
    call.cache_write_tokens = request.prompt_cache_write_tokens
    call.extra_output_tokens = request.reasoning_tokens or 0
    if request.prompt_cache_read_tokens is None:
        call.quirk = "cache_counts_missing"
    return call


def _read(file: InputFile) -> Iterator[Record]:
    if find_table(file, *_COLUMNS):
        raise BadFile("Helicone's CSV leaves out the cache counts. Export JSON or JSON Lines instead.")
    return read_log(file, _Request, partial(_calls, file))


def _is_request(record: Json) -> bool:
    return all(name in record for name in _COLUMNS) or ("data" in record and _is_request(record["data"][0]))


READER = Reader(
    "helicone",
    "Helicone requests",
    4,
    lambda file: file.looks_like(_is_request) or find_table(file, *_COLUMNS) is not None,
    _read,
    lines_stand_alone=True,
)
