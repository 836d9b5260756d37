"""Words that Anthropic's Console and its Admin API share, or spell in two ways."""

from typing import Literal

from cacheledger.records import TokenKind

TOKEN_KINDS: dict[str | None, TokenKind] = {
    "input_no_cache": "uncached_input",
    "uncached_input_tokens": "uncached_input",
    "input_cache_read": "cache_read",
    "cache_read_input_tokens": "cache_read",
    "input_cache_write_5m": "cache_write_short",
    "cache_creation.ephemeral_5m_input_tokens": "cache_write_short",
    "input_cache_write_1h": "cache_write_long",
    "cache_creation.ephemeral_1h_input_tokens": "cache_write_long",
    "output": "output",
    "output_tokens": "output",
}


def context_band(window: str | None) -> Literal["base", "long"] | None:
    """`≤ 200k` and `0-200k`, or `200k - 1M`. A spreadsheet may have saved the `≤` as anything."""
    spelled = (window or "").lower()
    if spelled.endswith("1m") or spelled.startswith(">"):
        return "long"
    return "base" if spelled.endswith("200k") else None
