"""Spans under OpenTelemetry's GenAI conventions, in their old and new spellings, or under OpenInference's."""

import re
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from msgspec import DecodeError, json, structs

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.readers.bodies import ai_sdk, bedrock, counts, relayed
from cacheledger.readers.bodies.body import Body
from cacheledger.readers.gateways.nesting import Nesting, Role, Span, span_key
from cacheledger.readers.gateways.otlp import Attributes, Item, from_nanoseconds, scalar
from cacheledger.readers.platforms import platform_named, workspace_at
from cacheledger.records import Call
from cacheledger_capture.hosts import located

# The others only add to a call's counts: the AI SDK also puts its own on the spans around a call.
_CALL_COUNTS = ("gen_ai.usage.", "llm.token_count.")
_COUNT = re.compile(r"(?:(?:gen_ai|ai|llm|anthropic)\.usage|llm\.token_count)\.")
_COSTS = (
    "gen_ai.usage.cost",
    "gen_ai.usage.total_cost",
    "gen_ai.cost.total_cost",
    "llm.cost.total",
    "operation.cost",
)
_TIERS = (
    *(f"{name}.response.service_tier" for name in ("openai", "anthropic", "gen_ai.openai", "gen_ai")),
    *(f"{name}.request.service_tier" for name in ("openai", "gen_ai.openai")),  # where the answer's is lost
)
# These pass on Bedrock's input count, which leaves out the cache, and give a total that leaves it out too.
_CACHE_APART = re.compile(r"(opentelemetry|traceloop).*\b(botocore|bedrock|aws-sdk)\b")
_LARGEST_PROMPT = 2**21  # no model takes more, so a larger count sums several requests
_ROLES: dict[str | None, Role] = {
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "AGENT", "CHAIN"), "agent"),
    **dict.fromkeys(("execute_tool", "TOOL"), "tool"),
}


def add(nesting: Nesting, file: InputFile, item: Item, attributes: Attributes, library: str) -> None:
    trace, text = _hex(item.trace_id), attributes.text
    conversation = text(
        "gen_ai.conversation.id", "session.id", "langfuse.session.id", "ai.telemetry.metadata.sessionId"
    )
    agent = text("gen_ai.agent.name")
    span = Span(
        id=span_key(trace, _hex(item.span_id)),
        parent=span_key(trace, _hex(item.parent_span_id)) if item.parent_span_id else None,
        at=str(item.start_time_unix_nano),
        role=_ROLES.get(text("gen_ai.operation.name", "openinference.span.kind"), "other"),
        library=library,
        conversation=conversation,
        agent=agent,
        user=text("user.email", "user.id", "enduser.id", "user.name"),
    )
    is_in_events = (item.name or "").startswith("claude_code.")
    nesting.add(span, [] if is_in_events else _calls(file, item, attributes, span))


def _calls(file: InputFile, item: Item, attributes: Attributes, span: Span) -> list[Call]:
    names = _count_names(tuple(filter(_COUNT.match, attributes)), span.role)
    pairs = [(short, scalar(attributes[name])) for name, short in names]
    if not (named := counts.by_meaning(pairs)):
        return []
    originals = list(_original(attributes))
    call, stated = _call(item, attributes, span, originals), file.options.input_includes_cache
    call.is_rollup = span.role != "other" or max(named["input"], named.get("read", 0)) > _LARGEST_PROMPT
    if "ai.operationId" in attributes:
        return ai_sdk.calls(call, pairs, _provider_metadata(attributes), input_includes_cache=stated)
    if stated is None and _CACHE_APART.search(span.library):
        counts.fill(call, named, counts.NESTED, False)
        bedrock.infer_converse_input(call)
        return [call]
    return _with_compaction(relayed.calls(call, named, counts.NESTED, stated, originals), attributes)


@lru_cache(maxsize=256)  # a library's spans all have the same
def _count_names(names: tuple[str, ...], role: Role) -> list[tuple[str, str]]:
    """Each with what follows its prefix. Empty for a span that is no call, or a wrapper with only a total."""
    pairs = [(name, name.split(".", 2)[2]) for name in names]
    has_input = any(counts.meaning(short) == "input" for _, short in pairs)
    is_call = any(name.startswith(_CALL_COUNTS) for name in names) and (has_input or role == "other")
    return pairs if is_call else []


def _call(item: Item, attributes: Attributes, span: Span, originals: list[Body]) -> Call:
    text = attributes.text
    if (started_at := from_nanoseconds(item.start_time_unix_nano)) is None:
        raise BadRecord("the span has no start time")
    response_id = text("gen_ai.response.id") or next(
        (body.id or body.response_id for body in originals), None
    )
    transport_id = (None if response_id else text("aws.request_id")) or span.id
    platform, region = located(text("server.address"))
    cost = text(*_COSTS)
    return Call(
        request_id=response_id or transport_id,
        transport_id=transport_id,  # Langfuse's copy may have lost the response id
        copy_rank=9,
        workspace=workspace_at(text("server.address")),
        started_at=started_at,
        ended_at=from_nanoseconds(item.end_time_unix_nano),
        model=text("gen_ai.response.model", "gen_ai.request.model", "llm.model_name"),
        platform=platform or platform_named(text("gen_ai.provider.name", "gen_ai.system", "llm.provider")),
        region=region,
        service_tier=text(*_TIERS),
        reported_cost_usd=(Decimal(cost) or None) if cost else None,
        team=attributes.team,
        project=text("service.name"),
        tags=attributes.tags,
        effort=text("gen_ai.request.reasoning_effort", "llm.request.reasoning_effort"),
    )


def _original(attributes: Attributes) -> Iterable[Body]:
    """OpenInference keeps the provider's whole body, and the response's id only there."""
    text = attributes.text("output.value") or ""
    return relayed.decoded(text) if '"usage' in text else ()


def _provider_metadata(attributes: Attributes) -> dict[str, object]:
    with suppress(DecodeError):  # a collector may cut a long attribute short
        return json.decode(attributes.text("ai.response.providerMetadata") or "{}", type=dict[str, object])
    return {}


def _with_compaction(calls: list[Call], attributes: Attributes) -> list[Call]:
    """Anthropic bills a compaction as a step of the call, and its SDK gives only that step's sums."""
    if len(calls) > 1 or not (prompt := attributes.count("anthropic.usage.compaction.input_tokens")):
        return calls
    step = structs.replace(
        calls[0],
        iteration=1,
        input_tokens=prompt,
        cache_read_tokens=0,
        cache_write_tokens=None,
        cache_write_long_tokens=None,
        output_tokens=attributes.count("anthropic.usage.compaction.output_tokens") or 0,
        reported_cost_usd=None,
        quirk="cache_counts_missing",
    )
    return [step, structs.replace(calls[0], iteration=2)]


def _hex(identifier: str | None) -> str:
    """Collectors write ids in hexadecimal, and protobuf's own JSON writes them in base64."""
    identifier = identifier or ""
    return b64decode(identifier).hex() if identifier.endswith("=") else identifier.lower()
