"""A provider's prompt cache for one workspace and model."""

from random import Random

from msgspec import Struct

from cacheledger.demo.calls import Call, Prefix
from cacheledger.demo.rules import Rules

FIRST_TOKEN_SECONDS = 1.5  # from a request's start until its response begins and its writes can be read
_LOOKBACK_BLOCKS = 20


class Entry(Struct, gc=False):
    tokens: int
    readable_at: float
    expires_at: float
    is_long: bool
    writer: Call | None  # None when the entry lay inside a read, and so cost nothing


class Cache:
    def __init__(self, rules: Rules, random: Random) -> None:
        self.rules = rules
        self.random = random
        self.entries: dict[int, Entry] = {}

    def is_used_by(self, call: Call) -> bool:
        return call.workload.caching or self.rules.is_automatic

    def serve(self, call: Call) -> None:
        """Fill in the call's reads and writes. Calls must come in the order in which they start."""
        rules = self.rules
        if not self.is_used_by(call):
            return
        is_lost = call.is_evicted or (rules.hit_chance < 1 and self.random.random() > rules.hit_chance)
        hit = None if is_lost else self._longest_hit(call)
        if hit:
            call.read_tokens = hit.tokens - hit.tokens % rules.step_tokens
            self._renew(hit, call)
            if (writer := hit.writer) and writer.write_tokens:
                writer.read_back_tokens = max(writer.read_back_tokens, hit.tokens - writer.read_tokens)
        for number, prefix in enumerate(call.breakpoints):
            if prefix.tokens >= rules.minimum_tokens:
                self._store(call, prefix, is_long=number < call.long_breakpoints)

    def _longest_hit(self, call: Call) -> Entry | None:
        now, longest = call.started_at, None
        for marked in reversed(call.breakpoints):
            prefix: Prefix | None = marked
            for _ in range(_LOOKBACK_BLOCKS):
                if prefix is None or (longest and prefix.tokens <= longest.tokens):
                    break
                entry = self.entries.get(prefix.key)
                if entry and entry.readable_at <= now <= entry.expires_at:
                    longest = entry
                prefix = prefix.parent
        return longest

    def _renew(self, entry: Entry, call: Call) -> None:
        entry.expires_at = max(entry.expires_at, call.started_at + self.rules.renewal(entry.is_long))

    def _store(self, call: Call, prefix: Prefix, is_long: bool) -> None:
        now, is_new = call.started_at, prefix.tokens > call.read_tokens
        readable_at = now + FIRST_TOKEN_SECONDS
        if (old := self.entries.get(prefix.key)) and now <= old.expires_at:
            if not is_new:
                self._renew(old, call)
                return
            readable_at = old.readable_at
        # Of several writers of one entry, the last is the one that later calls read.
        expires_at = now + self.rules.lifetime(is_long)
        writer = call if is_new else None
        self.entries[prefix.key] = Entry(prefix.tokens, readable_at, expires_at, is_long, writer)
        if is_new and not self.rules.is_automatic:
            call.write_tokens = prefix.tokens - call.read_tokens
            if is_long:
                call.long_write_tokens = call.write_tokens
