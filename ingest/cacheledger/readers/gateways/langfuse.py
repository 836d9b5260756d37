"""Langfuse observations: trace downloads, API pages, and exports from its tables or to blob storage."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import Row, find_table
from cacheledger.readers.gateways.counts import settle
from cacheledger.readers.gateways.fields import Time, cell_json, instant, nested, short_labels, start
from cacheledger.readers.gateways.litellm import response_id
from cacheledger.readers.gateways.platforms import platform_named
from cacheledger.readers.reader import Reader
from cacheledger.records import Call, Record

_COLUMNS = ("id", "trace_id", "type", "start_time", ("provided_model_name", "model", "usage_details"))
# The usage map is free-form. The first pattern that a key matches gives its meaning.
_MEANINGS = {
    "ignored": "ephemeral|cached_(text|audio|image)|cache_miss",  # parts of a count that is also given whole
    "long_write": "cache_(creation|write).*_1h",
    "short_write": "cache_(creation|write).*_5m",
    "write": "cache_(creation|write)",
    "read": "cache_read|cached|cache_hit",
    "reasoning": "reasoning|thoughts",
    "input": "^(input|prompt)(_tokens|_token_count)?$",
    "output": "^(output|completion|candidates)(_tokens|_token_count)?$",
    "total": "^total(_tokens|_token_count)?$",
    "audio_input": "^input_audio",
    "other_input": "^input_(text|image|priority|flex)",
    "other_output": "^output_",
}
_LITELLM_ID = re.compile(r"time-[\d-]+_(.+)")


class _Attributes(Struct, frozen=True, gc=False):
    response_id: str | None = field(default=None, name="gen_ai.response.id")
    provider: str | None = field(default=None, name="gen_ai.provider.name")
    system: str | None = field(default=None, name="gen_ai.system")


class _Metadata(Struct, gc=False):
    attributes: Raw = Raw()
    team: str | None = None
    user_api_key_team_alias: str | None = None  # from LiteLLM
    ls_provider: str | None = None  # from LangChain


class _Observation(Struct, rename="camel", gc=False):
    """Also a trace, or a page, with observations inside."""

    id: str = ""
    trace_id: str | None = None
    project_id: str | None = None
    type: str | None = None
    start_time: Time = None
    end_time: Time = None
    model: str | None = None
    provided_model_name: str | None = None
    usage_details: Raw = Raw()
    usage: Raw = Raw()  # before there were details
    total_cost: Decimal | None = None
    calculated_total_cost: Decimal | None = None
    user_id: str | None = None
    tags: Raw = Raw()
    metadata: Raw = Raw()
    trace: "_Observation | None" = None
    observations: "list[_Observation | str] | None" = None
    data: "list[_Observation] | None" = None


class _BlobObservation(
    _Observation, rename={name: name for name in _Observation.__struct_fields__}, gc=False
):
    """Blob exports spell the same fields in snake case. Declaring a field again renames it."""

    trace_id: str | None = None
    project_id: str | None = None
    start_time: Time = None
    end_time: Time = None
    provided_model_name: str | None = None
    usage_details: Raw = Raw()
    total_cost: Decimal | None = None
    user_id: str | None = None


_ANY, _METADATA, _ATTRIBUTES = Decoder(Any), Decoder(_Metadata), Decoder(_Attributes)


@lru_cache(maxsize=256)
def _meaning(key: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()
    return next((meaning for meaning, pattern in _MEANINGS.items() if re.search(pattern, name)), "ignored")


def _counts(observation: _Observation) -> dict[str, int]:
    text = observation.usage_details or observation.usage
    usage = nested(_ANY, text)
    if usage is None and len(text) > len("null"):
        raise BadRecord("its usage details are not valid JSON")
    if isinstance(usage, list):  # a Parquet map
        usage = {pair["key"]: pair["value"] for pair in usage}
    counts: dict[str, int] = {}
    for key, value in (usage or {}).items():
        if value is not None and (meaning := _meaning(key)) != "ignored":
            known = counts.get(meaning, 0)
            counts[meaning] = known + int(value) if meaning.startswith("other") else max(known, int(value))
    return counts


def _fill_counts(call: Call, counts: dict[str, int], input_includes_cache: bool | None) -> Call:
    call.input_tokens, call.output_tokens = counts.get("input", 0), counts.get("output", 0)
    call.cache_read_tokens, call.cache_write_tokens = counts.get("read", 0), counts.get("write")
    call.audio_input_tokens = counts.get("audio_input", 0)
    if "long_write" in counts or "short_write" in counts:  # the plain count then holds only the remainder
        call.cache_write_long_tokens = counts.get("long_write", 0)
        call.cache_write_tokens = sum(counts.get(name, 0) for name in ("write", "short_write", "long_write"))
    if call.input_tokens + call.output_tokens != counts.get("total"):
        call.input_tokens += call.audio_input_tokens + counts.get("other_input", 0)
        call.output_tokens += counts.get("other_output", 0)
    if "read" not in counts and call.cache_write_tokens is None:
        call.quirk = "cache_counts_missing"
    total, reasoning = counts.get("total"), counts.get("reasoning", 0)
    return settle(call, total, reasoning, are_nested=False, input_includes_cache=input_includes_cache)


def _calls(file: InputFile, observation: _Observation, trace: _Observation | None = None) -> Iterator[Record]:
    if observation.type is None:
        trace = observation.trace or observation
        inside = observation.observations or trace.observations or observation.data or ()
        found = (item for item in inside if not isinstance(item, str))
        yield from file.each(found, partial(_calls, file, trace=trace))
    # Spans and agents repeat the usage of the generations under them.
    elif observation.type.upper() == "GENERATION" and any((counts := _counts(observation)).values()):
        if counts.keys() == {"total"} or not observation.id:
            raise BadRecord("the generation has no id, or only a total count")
        yield _fill_counts(
            _call(observation, trace or observation), counts, file.options.input_includes_cache
        )


def _call(observation: _Observation, trace: _Observation) -> Call:
    """Sessions and traces mix many prompts, so neither is taken for a conversation."""
    metadata = nested(_METADATA, observation.metadata) or _Metadata()
    attributes = nested(_ATTRIBUTES, metadata.attributes) or _Attributes()
    own_id = (
        f"span:{observation.trace_id}:{observation.id}"  # as in the OpenTelemetry export of the same trace
    )
    if from_litellm := _LITELLM_ID.fullmatch(observation.id):
        own_id = response_id(from_litellm[1])
    return Call(
        request_id=attributes.response_id or own_id,
        copy_rank=10,
        started_at=start(observation.start_time),
        ended_at=instant(observation.end_time),
        model=observation.provided_model_name or observation.model or None,
        platform=platform_named(attributes.provider or attributes.system or metadata.ls_provider),
        reported_cost_usd=observation.total_cost or observation.calculated_total_cost or None,
        user=observation.user_id or trace.user_id or None,
        team=metadata.user_api_key_team_alias or metadata.team,
        project=observation.project_id,
        tags=short_labels(nested(_ANY, observation.tags or trace.tags)),
    )


def _observation(row: Row) -> _Observation:
    return _Observation(
        id=row.text("id") or "",
        trace_id=row.text("trace_id"),
        project_id=row.text("project_id"),
        type=row.text("type"),
        start_time=str(row.required_instant("start_time")),
        end_time=str(row.instant("end_time") or ""),
        model=row.text(("provided_model_name", "model")),
        usage_details=cell_json(row, "usage_details"),
        total_cost=row.money("total_cost"),
        user_id=row.text("user_id"),
        tags=cell_json(row, ("tags", "trace_tags")),
        metadata=cell_json(row, "metadata"),
    )


def _read(file: InputFile) -> Iterator[Record]:
    table = find_table(file, *_COLUMNS)
    if table is None:
        is_blob = file.looks_like(lambda record: "start_time" in record)
        return file.json(_BlobObservation if is_blob else _Observation, partial(_calls, file))
    if not table.has("usage_details"):
        raise BadFile("this Langfuse export has no cache counts. Export it with the usage details.")
    return table.records(lambda row: _calls(file, _observation(row)))


def _is_langfuse(record: Json) -> bool:
    if "observations" in record or "trace" in record:
        return _is_langfuse((record.get("observations") or record["trace"]["observations"])[0])
    if "data" in record:
        return _is_langfuse(record["data"][0])
    if "traceId" in record and "startTime" in record:
        return "type" in record and ("usageDetails" in record or "usage" in record)
    return "usage_details" in record and "start_time" in record and "type" in record


READER = Reader(
    "langfuse",
    "Langfuse observations",
    1,
    lambda file: file.looks_like(_is_langfuse) or find_table(file, *_COLUMNS) is not None,
    _read,
    lines_stand_alone=True,
)
