"""How each simulated model caches. Kept apart from the seeds, so that the simulator can check them."""

from dataclasses import dataclass, replace
from typing import Literal

MINUTE, HOUR, DAY = 60, 3600, 86_400


@dataclass(frozen=True, slots=True)
class Rules:
    api: Literal["messages", "responses", "chat", "gemini", "deepseek"]
    minimum_tokens: int
    short_seconds: int
    long_seconds: int | None = None  # None: the cache is automatic, with no settings and no billed writes
    reads_renew_long: bool = True  # otherwise a read only guarantees another short lifetime
    step_tokens: int = 1  # reads are reported in multiples of this
    hit_chance: float = 1.0

    @property
    def is_automatic(self) -> bool:
        return self.long_seconds is None

    def lifetime(self, is_long: bool) -> int:
        return (is_long and self.long_seconds) or self.short_seconds

    def renewal(self, is_long: bool) -> int:
        return self.lifetime(is_long and self.reads_renew_long)


_CLAUDE = Rules("messages", 512, 5 * MINUTE, HOUR)
_GPT = Rules("responses", 1024, 30 * MINUTE, 12 * HOUR, reads_renew_long=False)
_OLDER_GPT = Rules("chat", 1024, 30 * MINUTE, step_tokens=128)
# Google and DeepSeek publish no lifetime or hit chance, so these are assumptions.
_GEMINI = Rules("gemini", 4096, 5 * MINUTE, hit_chance=0.9)
_DEEPSEEK = Rules("deepseek", 64, 3 * HOUR, hit_chance=0.98)

RULES = {
    "claude-opus-5-5": _CLAUDE,
    "claude-opus-5-6": _CLAUDE,
    "claude-sonnet-5-5": _CLAUDE,
    "claude-haiku-5-5": _CLAUDE,
    "claude-sonnet-4-6": replace(_CLAUDE, minimum_tokens=1024),
    "claude-haiku-4-5": replace(_CLAUDE, minimum_tokens=4096),
    "gpt-5.6-sol": _GPT,
    "gpt-6.1-sol": _GPT,
    "gpt-6.2-astra": _GPT,
    "gpt-5.5": replace(_OLDER_GPT, step_tokens=2048),
    "gpt-5.4-mini": _OLDER_GPT,
    "gemini-3.1-pro-preview": _GEMINI,
    "gemini-3.8-flash": _GEMINI,
    "deepseek-v4-flash": _DEEPSEEK,
    "deepseek-v4-pro": _DEEPSEEK,
    "in-house-ranker": _OLDER_GPT,  # no price list has it
}
