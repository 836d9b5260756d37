"""Cut a response or a stream's event down to what cacheledger's readers use. The rest is never written."""

from collections.abc import Callable, Mapping
from typing import Any

Json = dict[str, Any]
# A rule returns what is kept of a value, or None for nothing.
Rule = Callable[[Any], Any]

_LONGEST_NAME = 300
_NAMES_AMONG_COUNTS = {
    *("type", "model", "ttl", "modality", "reason", "cost"),
    *("service_tier", "serviceTier", "trafficType", "speed", "inference_geo"),
}


def _plain(value: Any) -> Any:
    """A number, an id or a name."""
    is_name = isinstance(value, str) and len(value) <= _LONGEST_NAME
    return value if is_name or isinstance(value, int | float) else None


def _counts(value: Any) -> Any:
    """Every number, however deep, since providers keep adding counts. Text is kept only under known keys."""
    if isinstance(value, dict):
        pairs = (
            (k, _plain(v) if k in _NAMES_AMONG_COUNTS and isinstance(v, str) else _counts(v))
            for k, v in value.items()
        )
        return {name: kept for name, kept in pairs if kept is not None}
    if isinstance(value, list):
        return [_counts(item) for item in value if isinstance(item, dict)]
    return value if isinstance(value, int | float) else None


def _emptied(value: Any) -> Any:
    """For a field that tells something just by being there."""
    return type(value)() if isinstance(value, dict | list) else None


def _kept(value: Any, rules: Mapping[str, Rule]) -> Json | None:
    if not isinstance(value, dict):
        return None
    pairs = ((name, rules[name](inner)) for name, inner in value.items() if name in rules)
    return {name: kept for name, kept in pairs if kept is not None}


def _fields(*names: str, **rules: Rule) -> Rule:
    every_rule = dict.fromkeys(names, _plain) | rules
    return lambda value: _kept(value, every_rule)


def _each(rule: Rule) -> Rule:
    return lambda value: (
        [kept for kept in map(rule, value) if kept] or None if isinstance(value, list) else None
    )


def _of_type(kind: str, **rules: Rule) -> Rule:
    rule = _fields("type", **rules)
    return lambda value: rule(value) if isinstance(value, dict) and value.get("type") == kind else None


def _numbered(queries: Any) -> list[str] | None:
    """Searches are billed by their number, so each distinct query becomes a number."""
    return [str(number) for number, _ in enumerate(set(filter(None, queries)), 1)] if queries else None


def _search_steps(steps: Any) -> list[Json] | None:
    searches = [
        step for step in steps or () if isinstance(step, dict) and step.get("type") == "google_search_call"
    ]
    queries = [query for step in searches for query in (step.get("arguments") or {}).get("queries") or ()]
    return [{"type": "google_search_call", "arguments": {"queries": _numbered(queries)}}] if queries else None


def _cache_name(name: Any) -> Any:
    return _plain(name) if isinstance(name, str) and "cachedContents/" in name else None


def _body(value: Any) -> Json | None:
    return _kept(value, _BODY)


_REFUSAL = _fields("category")
_FALLBACK = _of_type("fallback", trigger=_REFUSAL)
_BODY: dict[str, Rule] = {
    **dict.fromkeys(("id", "model", "type", "object", "status", "service_tier"), _plain),
    "usage": _counts,
    # Anthropic
    "stop_reason": _plain,
    "stop_details": _REFUSAL,
    "diagnostics": _counts,
    "content": _each(_FALLBACK),
    # OpenAI, and the marks of hosts that imitate it
    "output": _each(_of_type("web_search_call", action=_fields("type"))),
    "reasoning": _fields("effort"),
    "tool_usage": _counts,
    "prompt_cache_options": _fields("ttl"),
    "prompt_cache_diagnostics": _counts,
    "system_fingerprint": _plain,
    **dict.fromkeys(("content_filters", "prompt_filter_results", "x_groq"), _emptied),
    # Gemini: generateContent, explicit caches and Interactions
    **dict.fromkeys(
        ("responseId", "modelVersion", "createTime", "updateTime", "expireTime", "agent"), _plain
    ),
    "usageMetadata": _counts,
    "candidates": _each(
        _fields("finishReason", content=_emptied, groundingMetadata=_fields(webSearchQueries=_numbered))
    ),
    "name": _cache_name,
    "steps": _search_steps,
    # Bedrock
    "stopReason": _plain,
    **dict.fromkeys(("metrics", "serviceTier", "amazon-bedrock-invocationMetrics"), _counts),
    # Events of a stream
    "event_type": _plain,
    **dict.fromkeys(("message", "response", "interaction"), _body),
    "delta": _fields("stop_reason", stop_details=_REFUSAL),
    "content_block": _FALLBACK,
}


def cut_down(body: Json) -> Json:
    return _body(body) or {}
