"""Tell whose body it is, and turn it into calls."""

from datetime import datetime

from msgspec import json

from cacheledger.errors import BadRecord
from cacheledger.readers.bodies import anthropic, bedrock, gemini, openai
from cacheledger.readers.bodies.body import Body, Usage
from cacheledger.records import Call


def has_usage(body: Body) -> bool:
    return bool(body.usage or body.gemini_usage or body.bedrock_counts)


def calls(body: Body, request_id: str, started_at: datetime) -> list[Call]:
    usage = body.usage
    if usage and _is_anthropic(body, usage):
        found = anthropic.calls(body, usage, request_id, started_at)
    else:
        found = [Call(request_id=request_id, started_at=started_at, model=body.model_version or body.model)]
        _fill(found[0], body, usage)
    if usage and (usage.is_byok is not None or request_id.startswith("gen-")):
        openai.fill_openrouter(found[-1], usage)
    if len(body.metadata) > len("null"):
        tags = as_tags(json.decode(body.metadata))
        for call in found:
            call.tags = tags
    return found


def _is_anthropic(body: Body, usage: Usage) -> bool:
    """`input_tokens` leaves out the cache in a Messages body and includes it in a Responses body."""
    if usage.input_tokens is None:
        return False
    if body.type == "message" and not (usage.input_tokens_details or usage.prompt_tokens_details):
        return True
    has_counts = usage.cache_read_input_tokens is not None or usage.cache_creation_input_tokens is not None
    if body.type == "message" or usage.prompt_tokens:
        return body.type == "message" and has_counts
    return (has_counts or bool(usage.cache_creation)) and not usage.input_tokens_details


def _fill(call: Call, body: Body, usage: Usage | None) -> None:
    if usage and (usage.prompt_tokens is not None or usage.input_tokens is not None):
        openai.fill(call, body, usage)
    elif usage and usage.converse_input is not None:
        bedrock.fill_converse(call, body, usage)
    elif usage and usage.total_input_tokens is not None:
        gemini.fill_interaction(call, body, usage)
    elif body.gemini_usage:
        gemini.fill_generation(call, body, body.gemini_usage)
    elif body.bedrock_counts:
        bedrock.fill_counts(call, body.bedrock_counts)
    else:
        raise BadRecord("its usage has no input count that we know. Log the provider's body untouched")


def as_tags(labels: object) -> dict[str, str] | None:
    """Pairs from an object's plain values, or from a list of `name`, `name:value` or `name=value`."""
    if isinstance(labels, dict):
        return {
            name: value if isinstance(value, str) else json.encode(value).decode()
            for name, value in labels.items()
            if isinstance(value, str | int | float)
        } or None
    if isinstance(labels, list):
        parts = (label.replace("=", ":", 1).partition(":") for label in labels if isinstance(label, str))
        return {name: value or "true" for name, _, value in parts} or None
    return as_tags(labels.split(",")) if labels and isinstance(labels, str) else None
