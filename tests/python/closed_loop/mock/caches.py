"""The providers' cache rules, applied to a prompt's blocks. Nothing here comes from the product."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

FIVE_MINUTES, HALF_HOUR, HOUR, TWELVE_HOURS = 300, 1800, 3600, 43200
LOOK_BACK = 20
MOST_BREAKPOINTS = 4


@cache
def tokenise(text):
    """Words and punctuation, so that JSON has more tokens to the byte than prose has."""
    return tuple(re.findall(r"[A-Za-z]{1,8}|\d{1,3}|\S|\n", text))


@dataclass
class Block:
    text: str
    ttl: int | None = None  # set on a breakpoint
    settings: str = ""  # parameters that are part of the prefix from here on, and cost no tokens
    run: str | None = None  # neighbours of one run take one position in the look-back
    is_ending: bool = False  # GPT-5.6 looks for an entry here


@dataclass
class Usage:
    total: int
    read: int = 0
    short_write: int = 0
    long_write: int = 0
    output: int = 0

    @property
    def written(self):
        return self.short_write + self.long_write

    @property
    def uncached(self):
        return self.total - self.read - self.written


@dataclass
class Entry:
    readable_at: float
    expires_at: float
    refresh: int


class Cache:
    """One model's cache for one account. Calls must come in the order of their starts."""

    def __init__(self, minimum):
        self.minimum = minimum
        self.entries = {}

    def is_readable(self, key, now):
        entry = self.entries.get(key)
        return entry is not None and entry.readable_at <= now < entry.expires_at

    def keep(self, key, now, readable_at, ttl):
        entry = self.entries.get(key)
        if entry and now < entry.expires_at:
            entry.readable_at = min(entry.readable_at, readable_at)
            entry.expires_at = max(entry.expires_at, now + entry.refresh)
        else:
            # A read does not restart OpenAI's twelve hours.
            self.entries[key] = Entry(readable_at, now + ttl, HALF_HOUR if ttl == TWELVE_HOURS else ttl)


class BreakpointCache(Cache):
    """Writes only at breakpoints, and bills the writes."""

    def serve(self, blocks, now, first_token_at):
        keys = list(accumulate(blocks, lambda key, b: hash((key, b.settings, b.text)), initial=0))[1:]
        lengths = list(accumulate(len(tokenise(block.text)) for block in blocks))
        marks = [index for index, block in enumerate(blocks) if block.ttl]
        if len(marks) > MOST_BREAKPOINTS:
            raise ValueError("too many breakpoints")
        hit = max((i for i in self.searched(blocks, marks) if self.is_readable(keys[i], now)), default=-1)
        usage = Usage(lengths[-1])
        if hit >= 0:
            usage.read = lengths[hit]
            self.keep(keys[hit], now, now, None)
        for mark in marks:
            if lengths[mark] < self.minimum:
                continue
            self.keep(keys[mark], now, now if mark <= hit else first_token_at, blocks[mark].ttl)
            added = max(0, lengths[mark] - usage.read - usage.written)
            if blocks[mark].ttl >= HOUR:
                usage.long_write += added
            else:
                usage.short_write += added
        return usage


class ClaudeCache(BreakpointCache):
    def searched(self, blocks, marks):
        joins = [i > 0 and block.run and block.run == blocks[i - 1].run for i, block in enumerate(blocks)]
        positions = list(accumulate(not joined for joined in joins))
        return [i for mark in marks for i in range(mark + 1) if positions[mark] - positions[i] < LOOK_BACK]


class BoundaryCache(BreakpointCache):
    """GPT-5.6: the breakpoints, the opening developer message, and the latest message endings."""

    def searched(self, blocks, marks):
        endings = [index for index, block in enumerate(blocks) if block.is_ending]
        return marks + endings[:1] + endings[-LOOK_BACK - 1 :]


class AutomaticCache(Cache):
    """Keeps every prompt in steps of tokens, with no breakpoints and no charge for writing."""

    def __init__(self, minimum, step, ttl, misses_one_in=None):
        super().__init__(minimum)
        self.step, self.ttl, self.misses_one_in = step, ttl, misses_one_in

    def serve(self, blocks, now, first_token_at):
        tokens = [token for block in blocks for token in tokenise(block.text)]
        # Chance comes from the time, so that the same calls miss when an application runs again.
        is_unlucky = self.misses_one_in and round(now * 1000) % self.misses_one_in == 0
        usage, key = Usage(len(tokens)), hash(blocks[0].settings)
        for end in range(self.step, len(tokens) + 1, self.step):
            key = hash((key, *tokens[end - self.step : end]))
            if end >= self.minimum and self.is_readable(key, now) and not is_unlucky:
                usage.read = end
            self.keep(key, now, first_token_at, self.ttl)
        return usage
