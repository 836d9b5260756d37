"""Runs workloads through the caches, and notes the truth about every miss."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time
from operator import attrgetter
from random import Random

from cacheledger.demo import stateless
from cacheledger.demo.cache import Cache
from cacheledger.demo.calls import Call, StoredCache
from cacheledger.demo.chance import Chance
from cacheledger.demo.conversations import conversation
from cacheledger.demo.rules import DAY, RULES
from cacheledger.demo.workloads import Agent, ExplicitCache, FanOut, Stateless, Workload

START = date(2026, 12, 1)
_PING_MARGIN_SECONDS = 5
_by_start = attrgetter("started_at")


@dataclass
class Simulation:
    calls: list[Call] = field(default_factory=list)  # in the order in which they start
    stored_caches: list[StoredCache] = field(default_factory=list)


def simulate(*workloads: Workload, seed: int = 0, days: int = 1, start: date = START) -> Simulation:
    """The traffic of whole UTC days. Whatever would start after the last one is cut off."""
    simulation, begins_at = Simulation(), datetime.combine(start, time(), UTC).timestamp()
    seen: set[tuple[str, int]] = set()
    for workload in workloads:
        for day in range(
            workload.first_day, days if workload.end_day is None else min(days, workload.end_day)
        ):
            if (workload.name, day) in seen:
                raise ValueError(f"two workloads are named {workload.name} on day {day}")
            seen.add((workload.name, day))
            midnight = begins_at + day * DAY
            _add_day(simulation, workload, Chance(f"{seed} {workload.name} {midnight}"), midnight)
    calls = sorted(simulation.calls, key=_by_start)
    calls = sorted([*calls, *_keep_alive_pings(calls)], key=_by_start)
    simulation.calls = [call for call in calls if call.started_at < begins_at + days * DAY]
    serve(simulation.calls, seed)
    return simulation


def _add_day(simulation: Simulation, workload: Workload, chance: Chance, midnight: float) -> None:
    starts, calls = chance.starts(workload.schedule, midnight), simulation.calls
    match workload:
        case Agent():
            calls += (call for at in starts for call in conversation(workload, chance, at))
        case Stateless():
            calls += (stateless.question(workload, chance, at) for at in starts)
        case FanOut():
            calls += (call for at in starts for call in stateless.fan_out(workload, chance, at))
        case ExplicitCache():
            simulation.stored_caches.append(stored := stateless.stored_cache(workload, chance, midnight))
            alive = (at for at in starts if stored.created_at <= at < stored.expires_at)
            calls += (stateless.stored_cache_read(workload, chance, at, stored.name) for at in alive)


def _keep_alive_pings(calls: list[Call]) -> Iterator[Call]:
    """Nobody knows that a call is the last of its stream, so the pings after that one are paid for too."""
    next_start: dict[str, float] = {}
    for call in reversed(calls):
        if call.workload.keep_alive_pings and call.thread != "subagent":
            period = RULES[call.model].renewal(call.workload.lifetime == "long") - _PING_MARGIN_SECONDS
            for number in range(1, call.workload.keep_alive_pings + 1):
                at = call.started_at + number * period
                if at >= next_start.get(call.stream, float("inf")):
                    break
                yield call.ping(at, str(number))
        next_start[call.stream] = call.started_at


def serve(calls: Iterable[Call], seed: int = 0) -> None:
    caches: dict[tuple[str | None, ...], Cache] = {}
    latest: dict[str, tuple[Call, Cache]] = {}
    for call in calls:
        if call.stored_cache:
            continue
        workload = call.workload
        scope = (workload.platform, workload.account, workload.workspace or workload.name, call.model)
        if (cache := caches.get(scope)) is None:
            cache = caches[scope] = Cache(RULES[call.model], Random(f"{seed} {scope}"))
        before = latest.get(call.stream)
        cause = _cause_if_missed(call, *before) if before else None
        cache.serve(call)
        if before and cause:
            expected = min(before[0].reusable.tokens, call.reusable.tokens)
            shortfall = expected - expected % cache.rules.step_tokens - call.read_tokens
            if shortfall > 0:
                call.miss_cause, call.missed_tokens = cause, shortfall
        latest[call.stream] = call, cache


def _cause_if_missed(call: Call, previous: Call, cache: Cache) -> str | None:
    """Judged by the state of the entry that the previous call left, before this call changes it."""
    entry = cache.entries.get(previous.reusable.key)
    if entry is None or not cache.is_used_by(call):
        lifetime = cache.rules.lifetime(call.workload.lifetime != "short")
        if call.planted or call.started_at - previous.started_at > lifetime:
            return None  # a working cache would have had nothing for it either
        return "below_minimum" if cache.is_used_by(previous) and cache.is_used_by(call) else "caching_off"
    if call.started_at > entry.expires_at:
        return "expired"
    return call.planted or ("concurrent" if call.started_at < entry.readable_at else "unexplained")
