"""Traffic whose prompts do not grow: single questions, fan-outs and readers of an explicit cache."""

from collections.abc import Iterator

from cacheledger.demo.calls import Call, Prefix, StoredCache, long_breakpoints
from cacheledger.demo.chance import Chance, response_seconds
from cacheledger.demo.rules import HOUR
from cacheledger.demo.workloads import ExplicitCache, FanOut, Stateless

_WARMING_LEAD_SECONDS = 5
_ROUND_SECONDS = 40


def _ask(workload: Stateless | FanOut | ExplicitCache, chance: Chance, at: float, stream: str) -> Call:
    call_id, output_tokens = chance.id(), chance.near(workload.output_tokens)
    prefix = Prefix().then(call_id if workload.leading_timestamp else stream, workload.prefix_tokens)
    return Call(
        workload=workload,
        id=call_id,
        model=workload.model,
        started_at=at,
        seconds=response_seconds(output_tokens),
        prompt_tokens=prefix.tokens + chance.near(workload.question_tokens),
        output_tokens=output_tokens,
        breakpoints=(prefix,),
        long_breakpoints=long_breakpoints(workload),
        stream=stream,
        reusable=prefix,
        planted="prefix_changed" if workload.leading_timestamp else None,
        conversation_id=stream,
    )


def question(workload: Stateless, chance: Chance, at: float) -> Call:
    call = _ask(workload, chance, at, workload.name)
    if workload.writes_question:
        call.breakpoints += (call.reusable.then(call.id, call.prompt_tokens - call.reusable.tokens),)
    return call


def fan_out(workload: FanOut, chance: Chance, at: float) -> Iterator[Call]:
    document = chance.id()
    for turn in range(workload.rounds):
        for worker in range(workload.workers):
            started_at = at + turn * _ROUND_SECONDS + worker / workload.workers
            call = _ask(workload, chance, started_at, document)
            call.conversation_id = f"{document}-{worker}"
            if workload.warms_first and turn == worker == 0:
                yield call.ping(at - _WARMING_LEAD_SECONDS, "warm")
            yield call


def stored_cache(workload: ExplicitCache, chance: Chance, midnight: float) -> StoredCache:
    created_at = midnight + workload.from_hour * HOUR
    name = f"cachedContents/{chance.id()}"
    return StoredCache(workload, name, created_at, created_at + workload.hours * HOUR)


def stored_cache_read(workload: ExplicitCache, chance: Chance, at: float, name: str) -> Call:
    call = _ask(workload, chance, at, name)
    call.stored_cache, call.read_tokens = name, workload.prefix_tokens
    return call
