"""Anthropic's Messages body, which Claude Code transcripts, Bedrock and Vertex also carry."""

from datetime import datetime
from itertools import pairwise

from msgspec import Raw, Struct, json

from cacheledger.records import Call

# Bedrock and Vertex mark the ids of the messages they serve.
_PLATFORM_BY_ID_PREFIX = {"msg_bdrk_": "bedrock", "msg_vrtx_": "vertex"}
# A refusal before any output reports its tokens, but is billed only in these categories (September 2026).
_BILLED_REFUSALS = ("bio", "frontier_llm", "reasoning_extraction")
_ATTEMPTS = ("message", "fallback_message")


class Lifetimes(Struct, gc=False):
    ephemeral_5m_input_tokens: int | None = None
    ephemeral_1h_input_tokens: int | None = None


class _ServerTools(Struct, gc=False):
    web_search_requests: int | None = None


class Counts(Struct, gc=False):
    input_tokens: int
    output_tokens: int | None = None
    cache_read_input_tokens: int | None = None
    cache_creation_input_tokens: int | None = None
    cache_creation: Lifetimes | None = None


class Iteration(Counts, gc=False):
    type: str = "message"
    model: str | None = None


class Usage(Counts, gc=False):
    service_tier: str | None = None
    speed: str | None = None
    inference_geo: str | None = None
    server_tool_use: _ServerTools | None = None
    iterations: list[Iteration] | None = None


class _MissReason(Struct, gc=False):
    type: str | None = None


class _Diagnostics(Struct, gc=False):
    cache_miss_reason: _MissReason | None = None


class Refusal(Struct, gc=False):
    category: str | None = None


class _Block(Struct, gc=False):
    type: str | None = None
    trigger: Refusal | None = None


class Message(Struct, gc=False):
    id: str | None = None
    model: str | None = None
    content: Raw = Raw()  # decoded only after a fallback
    stop_reason: str | None = None
    stop_details: Refusal | None = None
    usage: Usage | None = None
    diagnostics: _Diagnostics | None = None


def calls(message: Message, usage: Usage, request_id: str, started_at: datetime) -> list[Call]:
    """One call, or one for each of several iterations: the top-level counts leave some of those out."""
    steps = usage.iterations or []
    if len(steps) > 1 or (steps and steps[0].type != "message"):
        found = [_call(step, message, usage, request_id, started_at) for step in steps]
        for number, (step, call) in enumerate(zip(steps, found, strict=True), 1):
            call.iteration, call.model = number, step.model or message.model
        _mark_declined_attempts(message, steps, found)
    else:
        found = [_call(usage, message, usage, request_id, started_at)]
    if message.stop_reason == "refusal":
        _mark_refusal(found[-1], message.stop_details)
    if usage.server_tool_use:
        found[-1].web_search_count = usage.server_tool_use.web_search_requests or 0
    if message.diagnostics and message.diagnostics.cache_miss_reason:
        found[0].diagnosis = message.diagnostics.cache_miss_reason.type
    return found


def _mark_declined_attempts(message: Message, steps: list[Iteration], found: list[Call]) -> None:
    """Each model before the one that answered declined, and a `fallback` block gives its category."""
    if not any(step.type == "fallback_message" for step in steps):
        return
    attempts = [call for step, call in zip(steps, found, strict=True) if step.type in _ATTEMPTS]
    declined = [call for call, following in pairwise(attempts) if call.model != following.model]
    blocks = json.decode(message.content or b"null", type=list[_Block] | str | None)
    triggers = [
        block.trigger for block in blocks or () if isinstance(block, _Block) and block.type == "fallback"
    ]
    for number, call in enumerate(declined):
        _mark_refusal(call, triggers[number] if len(triggers) == len(declined) else None)


def _mark_refusal(call: Call, refusal: Refusal | None) -> None:
    if call.output_tokens == 0 and not (refusal and refusal.category in _BILLED_REFUSALS):
        call.quirk, call.is_charged = "refusal_may_be_unbilled", refusal is None


def _call(counts: Counts, message: Message, usage: Usage, request_id: str, started_at: datetime) -> Call:
    written, long_written = counts.cache_creation_input_tokens or 0, None
    if split := counts.cache_creation:
        long_written = split.ephemeral_1h_input_tokens or 0
        written = max(written, long_written + (split.ephemeral_5m_input_tokens or 0))
    return Call(
        request_id=request_id,
        started_at=started_at,
        model=message.model,
        platform=_PLATFORM_BY_ID_PREFIX.get(request_id[:9]),
        service_tier=usage.service_tier,
        speed=usage.speed,
        region=usage.inference_geo,
        input_tokens=counts.input_tokens,
        cache_read_tokens=counts.cache_read_input_tokens or 0,
        cache_write_tokens=written,
        cache_write_long_tokens=long_written,
        output_tokens=counts.output_tokens or 0,
    )
