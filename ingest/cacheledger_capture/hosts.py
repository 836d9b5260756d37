"""Who bills for the calls to an address."""

import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urlsplit

_OLLAMA_PORT = 11434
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
