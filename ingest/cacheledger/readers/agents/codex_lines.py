"""The lines of a Codex rollout, without their content."""

from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.json import Decoder

from cacheledger.records import Instant

T = TypeVar("T")


class Kind(Struct, frozen=True, gc=False):
    type: str = ""
    role: str | None = None


class Line(Struct, gc=False):
    type: str = ""
    timestamp: Instant | None = None
    payload: Kind = Kind()


class _Whole(Struct, Generic[T], gc=False):
    payload: T


class Meta(Struct, gc=False):
    id: str
    session_id: str | None = None  # shared by a thread and all the agents below it
    forked_from_id: str | None = None
    parent_thread_id: str | None = None
    source: Any = None
    cwd: str | None = None
    cli_version: str | None = None
    model_provider: str | None = None

    @property
    def is_subagent(self) -> bool:
        return bool(self.parent_thread_id) or (isinstance(self.source, dict) and "subagent" in self.source)

    @property
    def parent(self) -> str | None:
        try:
            spawned_by = self.source["subagent"]["thread_spawn"]["parent_thread_id"]
        except (TypeError, KeyError):
            spawned_by = None
        return self.forked_from_id or self.parent_thread_id or spawned_by


class Settings(Struct, gc=False):
    model: str | None = None
    effort: str | None = None
    cwd: str | None = None
    service_tier: str | None = None


class Applied(Struct, gc=False):
    thread_settings: Settings


class Counts(Struct, gc=False):
    input_tokens: int = 0
    cached_input_tokens: int = 0
    output_tokens: int = 0  # reasoning is part of it
    cache_write_input_tokens: int | None = None

    @property
    def key(self) -> str:
        return f"{self.input_tokens}.{self.cached_input_tokens}.{self.output_tokens}"

    def since(self, earlier: "Counts") -> "Counts":
        if self.input_tokens < earlier.input_tokens:
            return self  # the count began again
        written = self.cache_write_input_tokens
        return Counts(
            self.input_tokens - earlier.input_tokens,
            self.cached_input_tokens - earlier.cached_input_tokens,
            self.output_tokens - earlier.output_tokens,
            written and written - (earlier.cache_write_input_tokens or 0),
        )


class Info(Struct, gc=False):
    total_token_usage: Counts | None = None
    last_token_usage: Counts | None = None


class Limits(Struct, gc=False):
    plan_type: str | None = None
    primary: Kind | None = None  # a usage window, which only a ChatGPT plan has


class TokenCount(Struct, gc=False):
    info: Info | None = None
    rate_limits: Limits | None = None


class UsageRecord(Struct, gc=False):
    usage: Counts
    response_id: str | None = None


# Payloads reuse field names with other types, so those that matter are decoded once their kind is known.
META = Decoder(_Whole[Meta])
TURN = Decoder(_Whole[Settings])
APPLIED = Decoder(_Whole[Applied])
TOKEN_COUNT = Decoder(_Whole[TokenCount], strict=False)
USAGE_RECORD = Decoder(_Whole[UsageRecord], strict=False)
