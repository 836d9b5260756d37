"""LiteLLM's spend logs and the payloads that it sends to callbacks."""

import re
from base64 import b64decode
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder, encode

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import Row, find_table
from cacheledger.readers.bodies import openai, prompts
from cacheledger.readers.bodies.body import Body, Usage
from cacheledger.readers.bodies.counts import CACHE_MEANINGS, declare, meaning
from cacheledger.readers.bodies.entry import Id
from cacheledger.readers.bodies.lenient import salvaged
from cacheledger.readers.embedded import cell_json, nested
from cacheledger.readers.ids import is_numbered
from cacheledger.readers.labels import short_labels
from cacheledger.readers.platforms import route_named, workspace_at
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, optional_instant, start
from cacheledger.readers.unknown_counts import mark_unknown
from cacheledger.records import Call, Record
from cacheledger_capture.hosts import located

_COLUMNS = ("request_id", "startTime", "prompt_tokens", "completion_tokens", "spend")
_TEXT_COLUMNS = (
    *("request_id", "call_type", "status", "cache_hit", "model", "model_group", "custom_llm_provider"),
    *("team_id", "user", "end_user", "api_key", "api_base", "session_id"),
)


class _Pricing(Struct, frozen=True, gc=False):
    """What LiteLLM priced the call by, and what it added to the provider's price."""

    service_tier: str | None = None
    data_residency: str | None = None
    vertex_location: str | None = None
    margin_total_amount: Decimal | None = None
    customer_margin_amount: Decimal | None = None
    guardrail_cost: Decimal | None = None

    @property
    def surcharge(self) -> Decimal:
        parts = (self.margin_total_amount, self.customer_margin_amount, self.guardrail_cost)
        return sum(filter(None, parts), Decimal(0))


class _Metadata(Struct, gc=False):
    usage_object: Usage | None = None
    additional_usage_values: Usage | None = None
    cost_breakdown: _Pricing | None = None
    spend_logs_metadata: Raw = Raw()
    used_client_oauth_token: bool | None = None  # the caller's Claude plan paid
    user_api_key_hash: str | None = None
    user_api_key_alias: str | None = None
    user_api_key_team_id: str | None = None
    user_api_key_team_alias: str | None = None
    user_api_key_user_id: str | None = None
    user_api_key_user_email: str | None = None
    user_api_key_end_user_id: str | None = None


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
    total_tokens: int | None = None
    api_base: str | None = None
    session_id: Id = None
    team_id: Id = None
    user: Id = None
    end_user: Id = None
    api_key: Id = None
    cost_breakdown: Raw = Raw()
    request_tags: Raw = Raw()
    metadata: Raw = Raw()
    response: Raw = Raw()
    proxy_server_request: Raw = Raw()  # in spend logs, with store_prompts_in_spend_logs
    messages: Raw = Raw()  # in callbacks' payloads, whose tools and settings are the parameters
    model_parameters: Raw = Raw()
    data: "list[_Entry] | None" = None  # a page of the proxy's API


_METADATA, _RESPONSE = Decoder(_Metadata, strict=False), Decoder(Body, strict=False)
_PRICING, _ANY = Decoder(_Pricing, strict=False), Decoder(Any)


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
    dropped: list[str] = []
    metadata = salvaged(_METADATA, entry.metadata, dropped) or _Metadata()
    call = Call(
        request_id=response_id(request_id),
        id_may_repeat=is_numbered(request_id),
        started_at=start(entry.start_time),
        ended_at=optional_instant(entry.end_time),
        copy_rank=8,  # the caller's own log knows more of the conversation
        model=entry.model or entry.model_group,
    )
    _fill_usage(call, entry, metadata)
    if unknown := dropped and [name for name in dropped if meaning(name) in CACHE_MEANINGS]:
        mark_unknown(call, unknown)
    if file.options.input_includes_cache is False:
        declare(call, False)
    _fill_pricing(call, entry, metadata, cost)
    _attribute(call, entry, metadata)
    yield from prompts.with_request(file, [call], _request(entry), bytes(entry.response))


def _request(entry: _Entry) -> Raw:
    if len(entry.proxy_server_request) > len(b'"{}"'):
        return entry.proxy_server_request
    messages, parameters = nested(_ANY, entry.messages), nested(_ANY, entry.model_parameters)
    return (
        Raw(encode(parameters | {"messages": messages}))
        if messages and isinstance(parameters, dict)
        else Raw()
    )


def _fill_usage(call: Call, entry: _Entry, metadata: _Metadata) -> None:
    """Whoever answered, LiteLLM keeps the usage in OpenAI's shape, and its main counts in columns."""
    body = salvaged(_RESPONSE, entry.response) or Body()
    usages = [*filter(None, (metadata.usage_object, metadata.additional_usage_values, body.usage))]
    usage = max(usages, key=_has_cache_counts) if usages else Usage()
    usage.prompt_tokens, usage.completion_tokens = entry.prompt_tokens, entry.completion_tokens
    usage.total_tokens = entry.total_tokens
    openai.fill(call, body, usage)
    if not usages:
        call.quirk = "cache_counts_missing"


def _has_cache_counts(usage: Usage) -> bool:
    details = usage.prompt_tokens_details or usage.input_tokens_details
    return bool(details or usage.cache_read_input_tokens or usage.cache_creation_input_tokens)


def _fill_pricing(call: Call, entry: _Entry, metadata: _Metadata, cost: Decimal | None) -> None:
    pricing = metadata.cost_breakdown or salvaged(_PRICING, entry.cost_breakdown) or _Pricing()
    platform, region = located(entry.api_base)
    call.platform = platform or route_named(entry.custom_llm_provider) or call.platform
    call.region = call.region or pricing.data_residency or pricing.vertex_location or region
    call.is_rollup = "batch" in (entry.call_type or "")
    call.service_tier = "batch" if call.is_rollup else call.service_tier or pricing.service_tier
    call.is_subscription = bool(metadata.used_client_oauth_token) or entry.custom_llm_provider == "chatgpt"
    if cost:  # zero also stands for a model without a price
        call.reported_cost_usd = cost - pricing.surcharge


def _attribute(call: Call, entry: _Entry, metadata: _Metadata) -> None:
    end_user = _first(entry.end_user, metadata.user_api_key_end_user_id)
    call.team = _first(metadata.user_api_key_team_alias, entry.team_id, metadata.user_api_key_team_id)
    call.user = _first(metadata.user_api_key_user_email, entry.user, metadata.user_api_key_user_id, end_user)
    call.api_key = _first(metadata.user_api_key_alias, entry.api_key, metadata.user_api_key_hash)
    call.workspace = workspace_at(entry.api_base)
    call.conversation_id = _first(entry.session_id)
    call.tags = _tags(bytes(metadata.spend_logs_metadata), bytes(entry.request_tags), end_user)


@lru_cache(maxsize=1024)  # most calls have the same
def _tags(own: bytes, requested: bytes, end_user: str | None) -> dict[str, str] | None:
    sources = (nested(_ANY, Raw(own)), nested(_ANY, Raw(requested)), {"end_user": end_user})
    return {name: it for tags in sources for name, it in (short_labels(tags) or {}).items()} or None


def _first(*names: Id) -> str | None:
    for name in names:
        if name:
            return str(name)
    return None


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
        total_tokens=row.count("total_tokens"),
        spend=row.money("spend"),
        metadata=cell_json(row, "metadata"),
        response=cell_json(row, "response"),
        proxy_server_request=cell_json(row, "proxy_server_request"),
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
    5,
    lambda file: file.looks_like(_is_entry) or find_table(file, *_COLUMNS) is not None,
    _read,
    lines_stand_alone=True,
)
