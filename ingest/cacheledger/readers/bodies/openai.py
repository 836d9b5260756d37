"""OpenAI's Chat and Responses bodies, which Azure, DeepSeek, OpenRouter and many others also send."""

from decimal import Decimal

from msgspec import Raw, Struct, json

from cacheledger.readers.bodies.body import Body, InputDetails, Usage, is_set
from cacheledger.records import Call

_NO_DETAILS = InputDetails()


class _Action(Struct):
    type: str = "search"


class _OutputItem(Struct):
    type: str | None = None
    action: _Action | None = None


def fill(call: Call, body: Body, usage: Usage) -> None:
    details = usage.prompt_tokens_details or usage.input_tokens_details or _NO_DETAILS
    call.input_tokens = usage.prompt_tokens or usage.input_tokens or 0
    call.input_includes_reads = call.input_includes_writes = True
    call.output_tokens = usage.completion_tokens or usage.output_tokens or 0
    call.audio_input_tokens = details.audio_tokens or 0
    call.cache_read_tokens = read = (
        details.cached_tokens
        or usage.prompt_cache_hit_tokens
        or usage.cache_read_input_tokens
        or usage.cached_tokens
        or 0
    )
    _fill_writes(call, body, usage, details)
    # Gemini's and xAI's endpoints show thinking only in the total. A surplus that equals the cache counts is
    # something else: a gateway that left them out of the input.
    surplus = (usage.total_tokens or 0) - call.input_tokens - call.output_tokens
    if surplus > 0:
        written = call.cache_write_tokens or 0
        if surplus in (read + written, written):
            call.input_includes_reads, call.input_includes_writes = surplus == written, False
            call.quirk = "input_convention_inferred"
        else:
            call.extra_output_tokens = surplus
    # A proxy that answers for Claude in this shape passes on Anthropic's settings inside the usage.
    call.service_tier = body.service_tier or usage.service_tier
    call.speed, call.region = usage.speed, usage.inference_geo
    if body.tool_usage and body.tool_usage.web_search:
        call.web_search_count = body.tool_usage.web_search.num_requests or 0
    elif usage.server_tool_use:
        call.web_search_count = usage.server_tool_use.web_search_requests or 0
    elif body.output:
        call.web_search_count = _searches(body.output)
    if body.reasoning and not isinstance(body.reasoning, str):
        call.effort = body.reasoning.effort
    if body.prompt_cache_diagnostics:
        call.diagnosis = body.prompt_cache_diagnostics.reason
    if is_set(body.content_filters) or is_set(body.prompt_filter_results):
        call.platform = "azure"


def _fill_writes(call: Call, body: Body, usage: Usage, details: InputDetails) -> None:
    written, long_written = details.cache_write_tokens, None
    if not written:
        relayed = details.cache_creation_tokens or usage.cache_creation_input_tokens
        written = written if relayed is None else relayed
    if split := details.cache_write_tokens_details:
        long_written = split.ttl_12h_tokens or 0
        written = max(written or 0, long_written + (split.ttl_30m_tokens or 0))
    elif claude_split := details.cache_creation_token_details or usage.cache_creation:
        long_written = claude_split.ephemeral_1h_input_tokens or 0
        written = max(written or 0, long_written + (claude_split.ephemeral_5m_input_tokens or 0))
    elif written is not None and "claude" not in (call.model or ""):
        options = body.prompt_cache_options
        long_written = written if options and options.ttl == "12h" else 0
    call.cache_write_tokens, call.cache_write_long_tokens = written, long_written


def _searches(output: Raw) -> int:
    """Opening a page and searching within one are free."""
    if b'"web_search_call"' not in bytes(output):
        return 0
    items = json.decode(output, type=list[_OutputItem])
    return sum(
        item.type == "web_search_call" and (item.action or _Action()).type == "search" for item in items
    )


def fill_openrouter(call: Call, usage: Usage) -> None:
    """With the customer's own key, `cost` is only OpenRouter's fee and the provider bills the rest."""
    call.platform = "openrouter"
    if usage.is_byok:
        call.reported_cost_usd = usage.cost_details.upstream_inference_cost if usage.cost_details else None
    elif isinstance(usage.cost, Decimal):
        call.reported_cost_usd, call.is_cost_billed = usage.cost, True
