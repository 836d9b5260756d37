"""Who bills, from the names that clients and gateways give to providers. The models read the same seed."""

import csv
import re
from functools import lru_cache

from cacheledger.project import PROJECT
from cacheledger.spelling import spelling_key
from cacheledger_capture.hosts import located

_SEED = PROJECT / "seeds/prices/cacheledger__platforms.csv"
_PLATFORMS = list(csv.DictReader(_SEED.read_text(encoding="utf-8").splitlines()))
RESELLERS = {row["platform"] for row in _PLATFORMS if row["is_reseller"] == "true"}
_WIRE_FORMATS = re.compile("openai|anthropic|^custom$|^chatgpt$")  # as in custom_openai and openai_like
_WORKSPACES = {
    "azure": r"^(?:\w+://)?([\w-]+)\.(?:openai|cognitiveservices|services)\.",
    "vertex": r"/projects/([\w-]+)",
}


@lru_cache(maxsize=256)
def platform_named(name: str | None) -> str | None:
    """None for a maker's name, which often stands only for its wire format, and for a user's own label."""
    key = spelling_key(name or "")
    billers = (row for row in _PLATFORMS if row["biller_pattern"] and re.search(row["biller_pattern"], key))
    return next((row["platform"] for row in billers), None) or None


@lru_cache(maxsize=256)
def route_named(name: str | None) -> str | None:
    """For a gateway's route, which always names a host: one that we do not list keeps its own name."""
    key = spelling_key(name or "")
    patterns = (row[column] for row in _PLATFORMS for column in ("biller_pattern", "maker_pattern"))
    if _WIRE_FORMATS.search(key) or any(pattern and re.search(pattern, key) for pattern in patterns):
        return platform_named(name)
    return key.replace("-", "_")


@lru_cache(maxsize=256)
def workspace_at(address: str | None) -> str | None:
    """The Azure resource or the Google project in an address, which is how those clouds' bills name it."""
    platform, _ = located(address)
    found = platform in _WORKSPACES and re.search(_WORKSPACES[str(platform)], (address or "").lower())
    return found[1] if found else None
