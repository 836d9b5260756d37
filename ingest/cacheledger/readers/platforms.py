"""Who bills, from the names that clients and gateways give to providers."""

import re
from functools import lru_cache

_PLATFORMS = {
    "bedrock|^aws$": "bedrock",
    r"vertex(?!\.agent)": "vertex",  # Google's agent kit calls itself gcp.vertex.agent, whoever answers
    "azure|^az[._]": "azure",
    "openrouter": "openrouter",
    r"^(gcp\.)?gemini$": "gemini_api",
    "copilot": "github_copilot",
}


@lru_cache(maxsize=256)
def platform_named(name: str | None) -> str | None:
    """None for a maker's name, which often stands only for its wire format, and for a user's own label."""
    lowered = (name or "").lower()
    return next((platform for pattern, platform in _PLATFORMS.items() if re.search(pattern, lowered)), None)
