"""Bedrock's Converse body and its own counters. In both, input leaves out the cache."""

from cacheledger.readers.bodies.body import BedrockCounts, Body, Usage
from cacheledger.records import Call


def fill_converse(call: Call, body: Body, usage: Usage) -> None:
    call.platform = "bedrock"
    call.input_tokens, call.output_tokens = usage.converse_input or 0, usage.converse_output or 0
    call.cache_read_tokens = usage.converse_read or usage.converse_read_count or 0
    call.cache_write_tokens = usage.converse_write or usage.converse_write_count or 0
    if split := usage.converse_lifetimes:
        call.cache_write_tokens = max(call.cache_write_tokens, sum(part.input_tokens for part in split))
        call.cache_write_long_tokens = sum(part.input_tokens for part in split if part.ttl.endswith("h"))
    tier = body.converse_tier
    call.service_tier = tier if tier is None or isinstance(tier, str) else tier.type
    infer_converse_input(call)


def fill_counts(call: Call, counts: BedrockCounts) -> None:
    call.platform = "bedrock"
    call.input_tokens, call.output_tokens = (
        counts.input_token_count or 0,
        counts.output_token_count or call.output_tokens,
    )
    call.input_includes_reads = call.input_includes_writes = False
    call.extra_output_tokens = 0
    if call.quirk == "input_convention_inferred":
        call.quirk = None
    call.cache_read_tokens = counts.cache_read_input_token_count or call.cache_read_tokens
    if counts.cache_write_input_token_count is not None:
        call.cache_write_tokens = counts.cache_write_input_token_count


def infer_converse_input(call: Call) -> None:
    """For part of 2026, Converse counted the cache inside OpenAI models' input. No field says when."""
    cached = call.cache_read_tokens + (call.cache_write_tokens or 0)
    if 0 < cached <= call.input_tokens and "openai." in (call.model or ""):
        call.input_includes_reads = call.input_includes_writes = True
        call.quirk = "input_convention_inferred"
