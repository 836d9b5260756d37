"""What can be simulated: kinds of traffic, their schedules and their caching habits."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

from cacheledger.demo.rules import HOUR, MINUTE


@dataclass(frozen=True)
class Every:
    """On the clock, starting each day at `from_hour` UTC."""

    seconds: float
    from_hour: float = 0
    times: int | None = None  # a day; None goes on until midnight


@dataclass(frozen=True)
class OfficeHours:
    """At random, mostly in the daytime, and far less at weekends."""

    per_weekday: float


@dataclass(frozen=True, kw_only=True)
class Workload:
    name: str  # seeds the traffic, and is the API key in the log
    schedule: Every | OfficeHours
    model: str = "claude-opus-5-5"
    prefix_tokens: int = 10_000  # tool definitions and system prompt, the same in every call
    output_tokens: int = 300  # on average
    first_day: int = 0
    end_day: int | None = None  # the first day without traffic

    team: str | None = None
    workspace: str | None = None  # default: the name, so that workloads share no cache
    platform: str | None = None
    account: str | None = None
    conversation_ids: bool = False

    caching: bool = True
    lifetime: Literal["short", "long", "mixed"] = "short"  # mixed: long for the shared prefix only
    keep_alive_pings: int = 0  # at most, after each call
    leading_timestamp: bool = False


@dataclass(frozen=True, kw_only=True)
class Stateless(Workload):
    """A shared prefix and a new question each time. With ids, all the calls are one conversation."""

    question_tokens: int = 0  # on average
    writes_question: bool = False
    logs_fingerprints: bool = False
    tools: tuple[str, ...] = ()  # part of `prefix_tokens`
    used_tools: tuple[str, ...] = ()


@dataclass(frozen=True, kw_only=True)
class FanOut(Workload):
    """Workers start together on a new document of `prefix_tokens`. With ids, each is a conversation."""

    workers: int = 5
    rounds: int = 2
    question_tokens: int = 200
    warms_first: bool = False


@dataclass(frozen=True, kw_only=True)
class ExplicitCache(Workload):
    """A Gemini cache of `prefix_tokens`, created anew each day. Calls are made only while it lives."""

    model: str = "gemini-3.1-pro-preview"
    from_hour: float = 0
    hours: float = 24
    question_tokens: int = 200


@dataclass(frozen=True, kw_only=True)
class Events:
    """The chance of each event before a main-thread call. A call follows one event at most."""

    idle: float = 0  # a pause of `Agent.idle_seconds`
    middle_edit: float = 0
    start_edit: float = 0
    tool_change: float = 0
    effort_change: float = 0
    speed_change: float = 0
    model_switch: float = 0  # to `Agent.other_model`, and back a few calls later
    compaction: float = 0
    concurrency: float = 0
    eviction: float = 0


@dataclass(frozen=True, kw_only=True)
class Agent(Workload):
    """Growing conversations, started on the schedule. Subagents keep the short lifetime and never ping."""

    prefix_tokens: int = 18_000
    output_tokens: int = 500
    conversation_ids: bool = True
    calls: tuple[int, int] = (10, 70)  # in a main thread: fewest and most
    turn_tokens: int = 2_000  # what each call adds, on average
    compacts_at_tokens: int = 160_000  # of messages
    subagent_chance: float = 0
    users: int = 1
    events: Events = Events()
    pause_seconds: float | None = None  # a fixed time between calls; default: up to a minute or so
    idle_seconds: tuple[float, float] = (6 * MINUTE, 2 * HOUR)
    other_model: str = "claude-sonnet-5-5"
    diagnostics: bool = False  # log the provider's reason for every change, and not only for tools
    holds_prefix_still: bool = False  # the planted edits and tool changes are not made


AnyWorkload = TypeVar("AnyWorkload", bound=Workload)


def changed(workload: AnyWorkload, day: int, **changes: Any) -> list[AnyWorkload]:
    """The workload until `day` (counted from 0), and with the changes from then on."""
    return [replace(workload, end_day=day), replace(workload, first_day=day, **changes)]
