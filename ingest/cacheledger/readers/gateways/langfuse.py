"""Langfuse observations: trace downloads, API pages, and exports from its tables or to blob storage."""

import re
from collections.abc import Iterator
from contextlib import closing
from decimal import Decimal
from functools import partial
from typing import Any

from msgspec import Raw, Struct, field
from msgspec.json import Decoder

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.table import Row, find_table
from cacheledger.readers.bodies import counts
from cacheledger.readers.bodies.lenient import salvaged
from cacheledger.readers.embedded import cell_json, nested
from cacheledger.readers.gateways.langfuse_usage import Conventions, usage_of
from cacheledger.readers.gateways.litellm import response_id
from cacheledger.readers.gateways.nesting import Nesting, Role, Span, span_key
from cacheledger.readers.labels import is_label, short_labels
from cacheledger.readers.platforms import platform_named, workspace_at
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, optional_instant, start
from cacheledger.records import Call, Record
from cacheledger_capture.hosts import located

_COLUMNS = ("id", "trace_id", "type", "start_time", ("provided_model_name", "model", "usage_details"))
_ROLES: dict[str, Role] = {"AGENT": "agent", "TOOL": "tool"}
_TYPES = {*_ROLES, "GENERATION", "SPAN", "EVENT", "CHAIN", "RETRIEVER", "EVALUATOR", "EMBEDDING", "GUARDRAIL"}
_LITELLM_ID = re.compile(r"time-[\d-]+_(.+)")


class _Attributes(Struct, frozen=True, gc=False):
    response_id: str | None = field(default=None, name="gen_ai.response.id")
    provider: str | None = field(default=None, name="gen_ai.provider.name")
    system: str | None = field(default=None, name="gen_ai.system")
    address: str | None = field(default=None, name="server.address")
    conversation: str | None = field(default=None, name="gen_ai.conversation.id")
    openai_tier: str | None = field(default=None, name="openai.response.service_tier")
    anthropic_tier: str | None = field(default=None, name="anthropic.response.service_tier")


class _Parameters(Struct, frozen=True, gc=False):
    service_tier: str | None = None
    speed: str | None = None
    inference_geo: str | None = None
    reasoning_effort: str | None = None


class _Costs(Struct, frozen=True, gc=False):
    total: Decimal | None = None


class _Metadata(Struct, gc=False):
    attributes: Raw = Raw()
    team: str | None = None
    user_api_key_team_alias: str | None = None  # from LiteLLM
    ls_provider: str | None = None  # from LangChain


class _Observation(Struct, rename="camel", gc=False):
    """Also a trace, or a page, with observations inside."""

    id: str = ""
    trace_id: str | None = None
    parent_observation_id: str | None = None
    project_id: str | None = None
    type: str | None = None
    start_time: Time | None = None
    end_time: Time | None = None
    model: str | None = None
    provided_model_name: str | None = None
    usage_details: Raw = Raw()
    usage: Raw = Raw()  # before there were details
    total_cost: Decimal | None = None
    calculated_total_cost: Decimal | None = None
    cost_details: Raw = Raw()
    model_parameters: Raw = Raw()
    name: str | None = None
    session_id: str | None = None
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
    parent_observation_id: str | None = None
    project_id: str | None = None
    start_time: Time | None = None
    end_time: Time | None = None
    provided_model_name: str | None = None
    usage_details: Raw = Raw()
    total_cost: Decimal | None = None
    cost_details: Raw = Raw()
    model_parameters: Raw = Raw()
    session_id: str | None = None
    user_id: str | None = None


_ANY, _METADATA, _ATTRIBUTES = Decoder(Any), Decoder(_Metadata), Decoder(_Attributes)
_PARAMETERS, _COSTS = Decoder(_Parameters), Decoder(_Costs)


class _Export:
    def __init__(self, file: InputFile) -> None:
        self.file, self.nesting, self.conventions = file, Nesting(file), Conventions(file)

    def add(self, observation: _Observation, trace: _Observation | None = None) -> Iterator[Record]:
        """Yields nothing: the calls wait in `nesting`."""
        whole = observation.trace or observation
        inside = observation.observations or whole.observations or observation.data or ()
        if observation.type is None and (inside or observation.start_time is None):
            found = (item for item in inside if not isinstance(item, str))
            yield from self.file.each(found, partial(self.add, trace=whole))
            return
        kind, parent, calls = (observation.type or "").upper(), observation.parent_observation_id, []
        trace, key, conversation = trace or observation, partial(span_key, observation.trace_id), None
        # Spans and agents repeat the usage of the generations under them.
        may_be_call = kind == "GENERATION" or kind not in _TYPES
        usage = usage_of(observation.usage_details, observation.usage) if may_be_call else {}
        if named := counts.by_meaning(usage.items()):
            if kind != "GENERATION":
                raise BadRecord("it has usage, but its `type` is none of Langfuse's. A call's is GENERATION")
            calls = [call := _call(observation, trace)]
            self.conventions.fill(call, usage, named)
            conversation = call.conversation_id
        session = observation.session_id or trace.session_id or None
        span = Span(
            id=key(observation.id),
            parent=parent and key(parent),
            at=str(observation.start_time),
            role=_ROLES.get(kind, "other"),
            conversation=conversation or session,
            # A session mixes an application's prompts, which only the generations' names tell apart.
            agent=observation.name
            if calls and not conversation and is_label(observation.name or "")
            else None,
            user=observation.user_id or trace.user_id or None,
        )
        self.nesting.add(span, calls)


def _call(observation: _Observation, trace: _Observation) -> Call:
    if not observation.id:
        raise BadRecord("the generation has no id")
    metadata = salvaged(_METADATA, observation.metadata) or _Metadata()
    attributes = salvaged(_ATTRIBUTES, metadata.attributes) or _Attributes()
    asked = salvaged(_PARAMETERS, observation.model_parameters) or _Parameters()
    key, from_litellm = span_key(observation.trace_id, observation.id), _LITELLM_ID.fullmatch(observation.id)
    platform, region = located(attributes.address)
    cost = observation.total_cost or observation.calculated_total_cost
    return Call(
        request_id=attributes.response_id or (response_id(from_litellm[1]) if from_litellm else key),
        transport_id=key,
        copy_rank=10,
        workspace=workspace_at(attributes.address),
        started_at=start(observation.start_time),
        ended_at=optional_instant(observation.end_time),
        model=observation.provided_model_name or observation.model or None,
        platform=platform or platform_named(attributes.provider or attributes.system or metadata.ls_provider),
        service_tier=attributes.openai_tier or attributes.anthropic_tier or asked.service_tier,
        speed=asked.speed,
        region=asked.inference_geo or region,
        effort=asked.reasoning_effort,
        conversation_id=attributes.conversation,
        reported_cost_usd=cost or (nested(_COSTS, observation.cost_details) or _Costs()).total or None,
        team=metadata.user_api_key_team_alias or metadata.team,
        project=observation.project_id,
        tags=short_labels(nested(_ANY, observation.tags or trace.tags)),
    )


def _observation(row: Row) -> _Observation:
    return _Observation(
        id=row.text("id") or "",
        trace_id=row.text("trace_id"),
        parent_observation_id=row.text("parent_observation_id"),
        project_id=row.label("project_id"),
        type=row.text("type"),
        start_time=str(row.required_instant("start_time")),
        end_time=str(row.instant("end_time") or ""),
        model=row.label(("provided_model_name", "model")),
        usage_details=cell_json(row, "usage_details"),
        total_cost=row.money("total_cost"),
        cost_details=cell_json(row, "cost_details"),
        model_parameters=cell_json(row, "model_parameters"),
        name=row.label("name"),
        session_id=row.label("session_id"),
        user_id=row.label("user_id"),
        tags=cell_json(row, ("tags", "trace_tags")),
        metadata=cell_json(row, "metadata"),
    )


def _read(file: InputFile) -> Iterator[Record]:
    export = _Export(file)
    with closing(export.nesting):
        if (table := find_table(file, *_COLUMNS)) is None:
            is_blob = file.looks_like(lambda record: "start_time" in record)
            yield from file.json(_BlobObservation if is_blob else _Observation, export.add)
        elif table.has("usage_details"):
            yield from table.records(lambda row: export.add(_observation(row)))
        else:
            raise BadFile("this Langfuse export has no cache counts. Export it with the usage details.")
        yield from export.conventions.decided(export.nesting.innermost_calls())


def _is_langfuse(record: Json) -> bool:
    if "observations" in record or "trace" in record:
        return any(map(_is_langfuse, record.get("observations") or record["trace"]["observations"]))
    if "data" in record:
        return any(map(_is_langfuse, record["data"]))
    if "traceId" in record and "startTime" in record:
        return "type" in record and ("usageDetails" in record or "usage" in record)
    return "usage_details" in record and "start_time" in record and "type" in record


READER = Reader(
    "langfuse",
    "Langfuse observations",
    4,
    lambda file: file.looks_like(_is_langfuse) or find_table(file, *_COLUMNS) is not None,
    _read,
)
