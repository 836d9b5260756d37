"""Langfuse's usage map, whose keys are whatever an integration sent."""

import re
from functools import lru_cache
from typing import Any

from msgspec import Raw
from msgspec.json import Decoder

from cacheledger.errors import BadRecord
from cacheledger.readers.embedded import nested
from cacheledger.readers.gateways.counts import settle
from cacheledger.records import Call

# The first pattern that a key matches gives its meaning.
_MEANINGS = {
    # Parts of a count that is also given whole, and dollars.
    "ignored": "cached_(text|audio|image)|cache_miss|(un|non|not)[_-]?cached|cost",
    "long_part": "ephemeral_1h",  # Anthropic's own split, which LangChain sends with or without the total
    "short_part": "ephemeral_5m",
    "long_write": "cache_(creation|write).*_1h",  # Langfuse's split: the plain count is then the remainder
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
_ANY = Decoder(Any)


@lru_cache(maxsize=256)
def _meaning(key: str) -> str:
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", key).lower()
    return next((meaning for meaning, pattern in _MEANINGS.items() if re.search(pattern, name)), "ignored")


def counts(details: Raw, older_usage: Raw) -> dict[str, int]:
    """By meaning. Empty when nothing was used."""
    usage = nested(_ANY, details)
    if usage is None and len(details) > len("null"):
        raise BadRecord("its usage details are not valid JSON")
    usage = usage or nested(_ANY, older_usage) or {}
    if isinstance(usage, list):  # a Parquet map
        usage = {pair["key"]: pair["value"] for pair in usage}
    found: dict[str, int] = {}
    for key, value in usage.items():
        if value is not None and (meaning := _meaning(key)) != "ignored":
            known = found.get(meaning, 0)
            found[meaning] = known + int(value) if meaning.startswith("other") else max(known, int(value))
    used = {meaning for meaning, count in found.items() if count}
    if used == {"total"} or (used and "input" not in found):
        raise BadRecord("the generation has no input count. Send `input` and `output` in its usage details")
    return found if used else {}


def fill(call: Call, counts: dict[str, int], input_includes_cache: bool | None) -> None:
    call.input_tokens, call.output_tokens = counts.get("input", 0), counts.get("output", 0)
    call.cache_read_tokens, call.audio_input_tokens = counts.get("read", 0), counts.get("audio_input", 0)
    _fill_writes(call, counts)
    total, reasoning = counts.get("total"), counts.get("reasoning", 0)
    if call.input_tokens + call.output_tokens != total:
        call.input_tokens += call.audio_input_tokens + counts.get("other_input", 0)
        call.output_tokens += counts.get("other_output", 0)
    if "read" not in counts and call.cache_write_tokens is None:
        call.quirk = "cache_counts_missing"
    settle(call, total, reasoning, are_nested=False, input_includes_cache=input_includes_cache)


def _fill_writes(call: Call, counts: dict[str, int]) -> None:
    call.cache_write_tokens = counts.get("write")
    if "long_write" in counts or "short_write" in counts:
        call.cache_write_long_tokens = counts.get("long_write", 0)
        call.cache_write_tokens = sum(counts.get(name, 0) for name in ("write", "short_write", "long_write"))
    elif "long_part" in counts or "short_part" in counts:
        call.cache_write_long_tokens = long = counts.get("long_part", 0)
        call.cache_write_tokens = max(counts.get("write", 0), long + counts.get("short_part", 0))
