"""The calls that an application makes as it is, or after its engineer has followed an action's remedy."""

from collections import defaultdict
from dataclasses import dataclass, replace

from closed_loop.application import Scene
from closed_loop.prompt import Prompt, Text
from closed_loop.traffic import Slot

REPAIRS = ("stabilize_prefix", "place_breakpoint", "enable_caching")
MOST_PINGS = 11  # (1.25 - 0.1) / 0.1: any more cost more than the write that they avoid


@dataclass
class Call:
    at: float
    slot: Slot
    prompt: Prompt


def planned_calls(application, action=None):
    fixed = action in REPAIRS and action == application.action
    calls = [Call(s.at, s, application.build(Scene(application.name, s, fixed))) for s in application.slots()]
    if action and not fixed:
        REMEDIES[action](calls, application.api)
    return sorted(calls, key=lambda call: call.at)


def use_long_ttl(calls, api):
    for call in calls:
        call.prompt.long_ttl = True


def use_short_ttl(calls, api):
    for call in calls:
        call.prompt.long_ttl = False


def disable_caching(calls, api):
    for call in calls:
        call.prompt.marks_latest = False
        for part in call.prompt.parts:
            part.marked = False


def enable_caching(calls, api):
    for call in calls:
        if not call.prompt.has_breakpoint:
            call.prompt.marks_latest = True


def place_breakpoint(calls, api):
    for call in calls:
        (call.prompt.system or call.prompt.parts)[-1].marked = True


def stabilize_prefix(calls, api):
    """Where no such fault was planted, the engineer finds nothing to change."""


def keep_alive(calls, api):
    """Each conversation is pinged, also after its end. Lone calls share one timer."""
    use_short_ttl(calls, api)
    is_chat = any(len(call.slot.starts) > 1 for call in calls)
    timers, interval = defaultdict(list), api.short_ttl - 5
    for call in calls:
        timers[call.slot.conversation if is_chat else None].append(call)
    for timed in timers.values():
        for call, until in zip(timed, [*(call.at for call in timed[1:]), float("inf")], strict=True):
            times = (call.at + interval * n for n in range(1, MOST_PINGS + 1))
            calls += [warming(call, at) for at in times if at < until]


def warm_before_fan_out(calls, api):
    firsts = {call.slot.batch: call for call in reversed(calls) if call.slot.batch is not None}
    calls += [warming(call, call.at - 5) for call in firsts.values()]


def warming(call, at):
    """The same prompt up to its last breakpoint, with no reply."""
    messages = call.prompt.transcript[:-1]
    if not call.prompt.marks_latest:
        messages = [[*(part for part in messages[0] if part.marked), Text(".")]]
    return Call(at, call.slot, replace(call.prompt, transcript=[*messages, []]))


REMEDIES = {
    remedy.__name__: remedy
    for remedy in (
        stabilize_prefix,
        place_breakpoint,
        enable_caching,
        disable_caching,
        use_long_ttl,
        use_short_ttl,
        keep_alive,
        warm_before_fan_out,
    )
}
