"""Who bills, from the names that clients and gateways give to providers. The models read the same seed."""

import csv
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

from cacheledger.project import PROJECT
from cacheledger.spelling import spelling_key

_SEED = PROJECT / "seeds/prices/cacheledger__platforms.csv"
_PLATFORMS = list(csv.DictReader(_SEED.read_text(encoding="utf-8").splitlines()))
RESELLERS = {row["platform"] for row in _PLATFORMS if row["is_reseller"] == "true"}
_WIRE_FORMATS = re.compile("openai|anthropic|^custom$|^chatgpt$")  # as in custom_openai and openai_like
_OLLAMA_PORT = 11434
_WORKSPACES = {
    "azure": r"^(?:\w+://)?([\w-]+)\.(?:openai|cognitiveservices|services)\.",
    "vertex": r"/projects/([\w-]+)",
}
_DOMAINS = {
    "anthropic": r"api\.anthropic\.com",
    "openai": r"(?:(?P<region>[a-z]{2})\.)?api\.openai\.com",
    "gemini_api": r"generativelanguage\.googleapis\.com",
    "bedrock": r"bedrock-[a-z-]+\.(?P<region>[a-z0-9-]+)\.(?:vpce\.)?(?:amazonaws\.com|api\.aws)",
    "vertex": r"(?:(?P<region>[a-z0-9-]+)-)?aiplatform\.googleapis\.com",
    "azure": r"(?:openai|cognitiveservices|ai)\.azure\.(?:com|us)",
    "openrouter": r"openrouter\.ai",
    "github_copilot": r"githubcopilot\.com",
    "groq": r"api\.groq\.com",
    "together": r"api\.together\.(?:xyz|ai)",
    "fireworks": r"fireworks\.ai",
    "xai": r"api\.x\.ai",
    "mistral": r"mistral\.ai",
    "deepseek": r"api\.deepseek\.com",
    "alibaba": r"dashscope-[a-z-]+\.aliyuncs\.com",
    "moonshot": r"api\.moonshot\.ai",
    "zai": r"api\.z\.ai",
    "minimax": r"api\.minimax\.io|api\.minimaxi\.chat",
    # Mainland China has its own price lists.
    "alibaba_cn": r"dashscope\.aliyuncs\.com",
    "moonshot_cn": r"api\.moonshot\.cn",
    "zai_cn": r"bigmodel\.cn",
    "minimax_cn": r"api\.minimaxi\.com|api\.minimax\.chat",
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
def located(address: str | None) -> tuple[str | None, str | None]:
    """The platform and the region at a URL or a host name. Any other address may be a proxy's."""
    with suppress(ValueError):
        url = urlsplit(address if address and "//" in address else f"//{address}")
        if url.port == _OLLAMA_PORT:
            return "self_hosted", None
        for platform, pattern in _DOMAINS.items():
            if found := re.search(rf"(?:^|\.)(?:{pattern})$", url.hostname or ""):
                region = found.groupdict().get("region")
                # On Bedrock the model's id says whether inference is regional.
                return platform, region if platform != "bedrock" or "gov" in (region or "") else None
    return None, None


@lru_cache(maxsize=256)
def workspace_at(address: str | None) -> str | None:
    """The Azure resource or the Google project in an address, which is how those clouds' bills name it."""
    platform, _ = located(address)
    found = platform in _WORKSPACES and re.search(_WORKSPACES[str(platform)], (address or "").lower())
    return found[1] if found else None
