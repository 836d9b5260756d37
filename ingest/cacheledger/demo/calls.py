"""A prompt, a simulated call, and the truth about what the cache did with it."""

from collections.abc import Hashable
from hashlib import md5
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from cacheledger.demo.workloads import Workload


class Prefix(Struct, frozen=True, gc=False):
    """A sequence of blocks. Equal sequences have equal keys."""

    key: int = 0
    tokens: int = 0
    parent: "Prefix | None" = None

    def then(self, block: Hashable, tokens: int = 0) -> "Prefix":
        return Prefix(hash((self.key, block, tokens)), self.tokens + tokens, self)


class StoredCache(Struct, frozen=True, gc=False):
    """A Gemini `cachedContents` resource."""

    workload: Workload
    name: str
    created_at: float
    expires_at: float


class Call(Struct, kw_only=True, gc=False):
    """Times are seconds since the epoch."""

    workload: Workload
    id: str
    model: str
    started_at: float
    seconds: float  # until the response ends
    prompt_tokens: int
    output_tokens: int
    breakpoints: tuple[Prefix, ...]  # shortest first
    long_breakpoints: int = 0  # how many of the first have the long lifetime
    stream: str  # the calls of a stream build on each other, whether or not the log shows it
    reusable: Prefix  # what the stream's next call should read
    planted: str | None = None  # the cause, should the call miss inside the lifetime
    is_evicted: bool = False
    is_ping: bool = False  # keeps the cache alive or warms it, and asks for no output

    conversation_id: str | None = None
    user: str | None = None
    thread: Literal["main", "subagent"] | None = None
    follows: Literal["compaction"] | None = None
    effort: str | None = None
    speed: str | None = None
    diagnosis: str | None = None  # in Anthropic's words
    stored_cache: str | None = None

    read_tokens: int = 0
    write_tokens: int = 0  # billed writes: 0 on an automatic cache
    long_write_tokens: int = 0

    # The truth, which no log holds.
    read_back_tokens: int = 0
    miss_cause: str | None = None
    missed_tokens: int = 0  # what it would also have read, but for the cause

    @property
    def uncached_tokens(self) -> int:
        return self.prompt_tokens - self.read_tokens - self.write_tokens

    def ping(self, at: float, label: str) -> "Call":
        """A request for this call's reusable prefix and nothing else. Make it before the call is served."""
        return replace(
            self,
            id=md5(f"{self.id} {label}".encode(), usedforsecurity=False).hexdigest(),
            started_at=at,
            seconds=2,
            prompt_tokens=self.reusable.tokens,
            output_tokens=0,
            breakpoints=tuple(mark for mark in self.breakpoints if mark.tokens <= self.reusable.tokens),
            planted=None,
            is_evicted=False,
            is_ping=True,
            follows=None,
            diagnosis=None,
        )


def long_breakpoints(workload: Workload) -> int:
    return {"short": 0, "mixed": 1, "long": 2}[workload.lifetime]
