"""Spans under OpenTelemetry's GenAI conventions, in their old and new spellings, or under OpenInference's."""

from base64 import b64decode

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.readers.gateways.counts import settle
from cacheledger.readers.gateways.nesting import Nesting, Role, span_key
from cacheledger.readers.gateways.otlp import Attributes, Item, from_nanoseconds
from cacheledger.readers.platforms import platform_named
from cacheledger.records import Call


def _spellings(gen_ai: str, open_inference: str, *others: str) -> tuple[str, ...]:
    return (
        *(f"gen_ai.usage.{name}" for name in gen_ai.split()),
        f"llm.token_count.{open_inference}",
        *others,
    )


_INPUT = _spellings("input_tokens prompt_tokens", "prompt")
_OUTPUT = _spellings("output_tokens completion_tokens", "completion")
_TOTAL = _spellings("total_tokens", "total", "llm.usage.total_tokens")
_READ = _spellings(
    "cache_read.input_tokens cache_read_input_tokens cache_read_tokens input_tokens.cached cached_tokens "
    "details.cache_read_input_tokens details.cache_read_tokens",
    "prompt_details.cache_read",
    "ai.usage.inputTokenDetails.cacheReadTokens",
)
_WRITE = _spellings(
    "cache_write.input_tokens cache_creation.input_tokens cache_creation_input_tokens "
    "cache_write_input_tokens cache_write_tokens input_tokens.cache_write "
    "details.cache_creation_input_tokens details.cache_write_tokens",
    "prompt_details.cache_write",
    "ai.usage.inputTokenDetails.cacheWriteTokens",
)
_REASONING = _spellings(
    "reasoning.output_tokens reasoning_tokens", "completion_details.reasoning", "llm.usage.reasoning_tokens"
)
_ROLES: dict[str | None, Role] = {
    **dict.fromkeys(("invoke_agent", "invoke_workflow", "AGENT", "CHAIN"), "agent"),
    **dict.fromkeys(("execute_tool", "TOOL"), "tool"),
}
_LARGEST_PROMPT = 2**21  # no model takes more, so a larger count sums several requests


def add(nesting: Nesting, file: InputFile, span: Item, attributes: Attributes) -> None:
    trace = _hex(span.trace_id)
    key = span_key(trace, _hex(span.span_id))
    parent = span_key(trace, _hex(span.parent_span_id)) if span.parent_span_id else None
    role = _ROLES.get(attributes.text("gen_ai.operation.name", "openinference.span.kind"), "other")
    is_in_events = (span.name or "").startswith("claude_code.")
    call = None if is_in_events else _call(file, span, attributes, key, is_sum=role != "other")
    nesting.add(key, parent, span.start_time_unix_nano, role, call)


def _call(file: InputFile, span: Item, attributes: Attributes, key: str, is_sum: bool) -> Call | None:
    text, count = attributes.text, attributes.count
    prompt, output = count(*_INPUT), count(*_OUTPUT) or 0
    if not (prompt or output):
        return None
    if prompt is None:
        raise BadRecord("the span has an output count but no input count")
    if (started_at := from_nanoseconds(span.start_time_unix_nano)) is None:
        raise BadRecord("the span has no start time")
    reads, writes, response_id = count(*_READ), count(*_WRITE), text("gen_ai.response.id")
    conversation, agent = text("gen_ai.conversation.id"), text("gen_ai.agent.name")
    call = Call(
        request_id=response_id or key,
        transport_id=key,  # Langfuse's copy may have lost the response id
        copy_rank=9,
        is_rollup=is_sum or max(prompt, reads or 0) > _LARGEST_PROMPT,
        started_at=started_at,
        ended_at=from_nanoseconds(span.end_time_unix_nano),
        model=text("gen_ai.response.model", "gen_ai.request.model", "llm.model_name"),
        platform=platform_named(text("gen_ai.provider.name", "gen_ai.system", "llm.provider")),
        service_tier=text("openai.response.service_tier", "gen_ai.openai.response.service_tier"),
        input_tokens=prompt,
        cache_read_tokens=reads or 0,
        cache_write_tokens=writes,
        output_tokens=output,
        quirk="cache_counts_missing" if reads is None and writes is None else None,
        conversation_id=f"{conversation}/{agent}" if conversation and agent else conversation,
        user=text("user.email", "user.id", "enduser.id", "user.name"),
        team=attributes.team,
        project=text("service.name"),
        tags=attributes.tags,
        effort=text("gen_ai.request.reasoning_effort", "llm.request.reasoning_effort"),
    )
    stated = file.options.input_includes_cache
    return settle(call, count(*_TOTAL), count(*_REASONING) or 0, are_nested=True, input_includes_cache=stated)


def _hex(identifier: str | None) -> str:
    """Collectors write ids in hexadecimal, and protobuf's own JSON writes them in base64."""
    identifier = identifier or ""
    return b64decode(identifier).hex() if identifier.endswith("=") else identifier.lower()
