"""LiteLLM's spend logs and the payloads that it sends to callbacks."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import Row, find_table
from cacheledger.readers.embedded import cell_json, nested
from cacheledger.readers.ids import is_numbered
from cacheledger.readers.labels import short_labels
from cacheledger.readers.platforms import platform_named
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, optional_instant, start
from cacheledger.records import Call, Record

_COLUMNS = ("request_id", "startTime", "prompt_tokens", "completion_tokens", "spend")
_TEXT_COLUMNS = (
    *("request_id", "call_type", "status", "cache_hit", "model", "model_group", "custom_llm_provider"),
    *("team_id", "user", "end_user", "api_key"),
)


class _Lifetimes(Struct, gc=False):
    ephemeral_1h_input_tokens: int | None = None
    ephemeral_12h_input_tokens: int | None = None


class _Details(Struct, frozen=True, gc=False):
    cached_tokens: int | None = None
    cache_write_tokens: int | None = None
    cache_creation_tokens: int | None = None
    cache_creation_token_details: _Lifetimes | None = None
    audio_tokens: int | None = None


class _ServerTools(Struct, gc=False):
    web_search_requests: int | None = None


class _Usage(Struct, gc=False):
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    prompt_cache_hit_tokens: int | None = None
    prompt_tokens_details: _Details | None = None
    input_tokens_details: _Details | None = None
    cache_creation: _Lifetimes | None = None
    server_tool_use: _ServerTools | None = None
    service_tier: str | None = None
    speed: str | None = None
    inference_geo: str | None = None


class _Metadata(Struct, gc=False):
    usage_object: _Usage | None = None
    additional_usage_values: _Usage | None = None
    user_api_key_hash: str | None = None
    user_api_key_alias: str | None = None
    user_api_key_team_id: str | None = None
    user_api_key_team_alias: str | None = None
    user_api_key_user_id: str | None = None
    user_api_key_user_email: str | None = None


class _Response(Struct, gc=False):
    usage: _Usage | None = None
    service_tier: str | None = None


class _Entry(Struct, gc=False):
    request_id: str | None = None
    id: str | None = None
    call_type: str | None = None
    status: str | None = None
    cache_hit: bool | str | None = None  # LiteLLM's own response cache: the provider was never called
    start_time: Time | None = field(default=None, name="startTime")
    end_time: Time | None = field(default=None, name="endTime")
    model: str | None = None
    model_group: str | None = None
    custom_llm_provider: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    spend: Decimal | None = None
    response_cost: Decimal | None = None
    team_id: str | None = None
    user: str | None = None
    end_user: str | None = None
    api_key: str | None = None
    request_tags: Raw = Raw()
    metadata: Raw = Raw()
    response: Raw = Raw()
    data: "list[_Entry] | None" = None  # a page of the proxy's API


_METADATA, _RESPONSE = Decoder(_Metadata, strict=False), Decoder(_Response, strict=False)
_TAGS = Decoder(Any)


def _calls(file: InputFile, entry: _Entry) -> Iterator[Record]:
    if entry.data:
        yield from file.each(entry.data, partial(_calls, file))
    request_id, cost = entry.request_id or entry.id or "", entry.spend or entry.response_cost
    if str(entry.cache_hit).lower() in ("true", "t") or "_cache_hit" in request_id:
        return
    if not (entry.prompt_tokens or entry.completion_tokens) or (entry.status == "failure" and not cost):
        return
    if not request_id or entry.prompt_tokens is None:
        raise BadRecord("the call has no request id or no `prompt_tokens`")
    metadata = nested(_METADATA, entry.metadata) or _Metadata()
    response = nested(_RESPONSE, entry.response) or _Response()
    is_batch = "batch" in (entry.call_type or "")
    includes_cache = file.options.input_includes_cache is not False
    user = metadata.user_api_key_user_email or entry.user or metadata.user_api_key_user_id or entry.end_user
    call = Call(
        request_id=response_id(request_id),
        id_may_repeat=is_numbered(request_id),
        started_at=start(entry.start_time),
        ended_at=optional_instant(entry.end_time),
        copy_rank=8,  # the caller's own log knows the conversation
        is_rollup=is_batch,
        model=entry.model or entry.model_group,
        platform=platform_named(entry.custom_llm_provider),
        service_tier="batch" if is_batch else response.service_tier,
        input_tokens=entry.prompt_tokens,
        input_includes_reads=includes_cache,
        input_includes_writes=includes_cache,
        output_tokens=entry.completion_tokens or 0,
        reported_cost_usd=cost or None,  # zero also stands for a model without a price
        team=metadata.user_api_key_team_alias or entry.team_id or metadata.user_api_key_team_id or None,
        user=user or None,
        api_key=metadata.user_api_key_alias or entry.api_key or metadata.user_api_key_hash or None,
        tags=short_labels(nested(_TAGS, entry.request_tags)),
    )
    if usages := [*filter(None, (metadata.usage_object, metadata.additional_usage_values, response.usage))]:
        _fill_usage(call, next(filter(_has_cache_counts, usages), usages[0]))
    else:
        call.quirk = "cache_counts_missing"
    yield call


def _has_cache_counts(usage: _Usage) -> bool:
    details = usage.prompt_tokens_details or usage.input_tokens_details
    return bool(details or usage.cache_read_input_tokens or usage.cache_creation_input_tokens)


def _fill_usage(call: Call, usage: _Usage) -> None:
    """One count can appear under several names."""
    details = usage.prompt_tokens_details or usage.input_tokens_details or _Details()
    call.cache_read_tokens = (
        usage.cache_read_input_tokens or details.cached_tokens or usage.prompt_cache_hit_tokens or 0
    )
    writes = (usage.cache_creation_input_tokens, details.cache_write_tokens, details.cache_creation_tokens)
    call.cache_write_tokens = max((count for count in writes if count is not None), default=None)
    if split := details.cache_creation_token_details or usage.cache_creation:
        call.cache_write_long_tokens = (split.ephemeral_1h_input_tokens or 0) + (
            split.ephemeral_12h_input_tokens or 0
        )
    call.audio_input_tokens = details.audio_tokens or 0
    call.service_tier = call.service_tier or usage.service_tier
    call.speed, call.region = usage.speed, usage.inference_geo
    if usage.server_tool_use:
        call.web_search_count = usage.server_tool_use.web_search_requests or 0


def response_id(logged: str) -> str:
    """LiteLLM wraps the ids of the Responses API, in base64, together with its route."""
    if logged.startswith("resp_bGl0ZWxsbT"):
        with suppress(ValueError):
            if inner := re.search(r"response_id:([^;]+)", b64decode(logged[len("resp_") :] + "==").decode()):
                return inner[1]
    return logged


def _entry(row: Row) -> _Entry:
    entry = _Entry(
        start_time=str(row.required_instant("startTime")),
        end_time=str(row.instant("endTime") or ""),
        prompt_tokens=row.count("prompt_tokens"),
        completion_tokens=row.count("completion_tokens"),
        spend=row.money("spend"),
        metadata=cell_json(row, "metadata"),
        response=cell_json(row, "response"),
        request_tags=cell_json(row, "request_tags"),
    )
    for column in _TEXT_COLUMNS:
        setattr(entry, column, row.label(column))
    return entry


def _read(file: InputFile) -> Iterator[Record]:
    table = find_table(file, *_COLUMNS)
    if table is None:
        return file.json(_Entry, partial(_calls, file))
    if not table.has("metadata"):
        raise BadFile("these LiteLLM spend logs have no cache counts. Export the `metadata` column too.")
    return table.records(lambda row: _calls(file, _entry(row)))


def _is_entry(record: Json) -> bool:
    if "startTime" in record and "prompt_tokens" in record:
        return not record.keys().isdisjoint(("spend", "response_cost", "call_type", "custom_llm_provider"))
    return "data" in record and _is_entry(record["data"][0])


READER = Reader(
    "litellm",
    "LiteLLM spend logs and callback payloads",
    2,
    lambda file: file.looks_like(_is_entry) or find_table(file, *_COLUMNS) is not None,
    _read,
    lines_stand_alone=True,
)
