"""Agent conversations, and the events planted in them."""

import math
from bisect import bisect
from collections.abc import Hashable, Iterator
from dataclasses import asdict
from itertools import accumulate
from typing import Literal

from cacheledger.demo.calls import Call, Prefix, long_breakpoints
from cacheledger.demo.chance import Chance, response_seconds
from cacheledger.demo.workloads import Agent

_SUBAGENT_PREFIX_TOKENS = 9_000
_UNMARKED_TOKENS = 3  # after the last breakpoint
_EDITS = ("middle_edit", "start_edit", "tool_change")
_CAUSE_AND_DIAGNOSIS: dict[str | None, tuple[str, str | None]] = {
    "middle_edit": ("prefix_changed", "messages_changed"),
    "start_edit": ("prefix_changed", "system_changed"),
    "tool_change": ("tools_changed", "tools_changed"),
    "effort_change": ("settings_changed", None),
    "speed_change": ("settings_changed", None),
    "model_switch": ("model_switched", "model_changed"),
    "compaction": ("compacted", None),
    "eviction": ("unexplained", None),
}


class _Thread:
    """One growing prompt."""

    def __init__(
        self, agent: Agent, chance: Chance, thread_id: str, user: str, kind: Literal["main", "subagent"]
    ) -> None:
        self.agent, self.chance, self.id, self.user, self.kind = agent, chance, thread_id, user, kind
        self.model, self.effort, self.speed = agent.model, "high", "standard"
        self.opening: Hashable = (agent.name, kind)
        self.messages: list[tuple[Hashable, int]] = []
        self._assemble()

    def _assemble(self) -> None:
        """A change of speed invalidates the system prompt, and a change of effort only the messages."""
        tokens = self.agent.prefix_tokens if self.kind == "main" else _SUBAGENT_PREFIX_TOKENS
        self.system = Prefix().then((self.opening, self.speed), tokens)
        self.prompt = self.system.then(self.effort)
        for message in self.messages:
            self.prompt = self.prompt.then(*message)

    @property
    def message_tokens(self) -> int:
        return self.prompt.tokens - self.system.tokens

    def _undergo(self, event: str | None, new_block: str, depth: float) -> None:
        match event:
            case "middle_edit":
                place = len(self.messages) - 1 - int(depth * min(len(self.messages), 6))
                self.messages[place] = (new_block, self.messages[place][1])
            case "start_edit" | "tool_change":
                self.opening = new_block
            case "effort_change":
                self.effort = "medium" if self.effort == "high" else "high"
            case "speed_change":
                self.speed = "fast" if self.speed == "standard" else "standard"
            case "model_switch":
                self.model = self.agent.other_model if self.model == self.agent.model else self.agent.model
            case "compaction":
                self.messages = [(new_block, int(self.message_tokens * (0.05 + 0.1 * depth)))]
        self._assemble()

    def call(self, at: float, event: str | None = None) -> Call:
        agent, chance = self.agent, self.chance
        call_id, depth = chance.id(), chance.random()
        if agent.holds_prefix_still and event in _EDITS:
            event = None
        cause, diagnosis = _CAUSE_AND_DIAGNOSIS.get(event, (None, None))
        if cause:
            self._undergo(event, f"{call_id} {event}", depth)
        if agent.leading_timestamp:
            self._undergo("start_edit", call_id, depth)
            cause = "prefix_changed"
        self.messages.append((call_id, chance.near(agent.turn_tokens)))
        self.prompt = self.prompt.then(*self.messages[-1])
        output_tokens = chance.near(agent.output_tokens)
        return Call(
            workload=agent,
            id=call_id,
            model=self.model,
            started_at=at,
            seconds=response_seconds(output_tokens),
            prompt_tokens=self.prompt.tokens + _UNMARKED_TOKENS,
            output_tokens=output_tokens,
            breakpoints=(self.system, self.prompt),
            long_breakpoints=long_breakpoints(agent) if self.kind == "main" else 0,
            stream=self.id,
            reusable=self.prompt,
            planted=cause,
            is_evicted=event == "eviction",
            conversation_id=self.id,
            user=self.user,
            thread=self.kind,
            follows="compaction" if event == "compaction" else None,
            effort=self.effort,
            speed=self.speed,
            diagnosis=diagnosis if agent.diagnostics or event == "tool_change" else None,
        )

    def next_start(self, last: Call, event: str | None = None) -> float:
        if event == "concurrency":
            return last.started_at + self.chance.milliseconds(0.1, 0.6)
        if event == "idle":
            least, most = self.agent.idle_seconds
            return last.started_at + round(least * math.pow(most / least, self.chance.random()), 3)
        if self.agent.pause_seconds:
            return last.started_at + self.agent.pause_seconds
        return last.started_at + last.seconds + self.chance.milliseconds(0.5, 40)


def _subagent(main: _Thread, at: float) -> Iterator[Call]:
    thread = _Thread(main.agent, main.chance, f"{main.id}/{main.chance.id()[:8]}", main.user, "subagent")
    for _ in range(main.chance.randint(2, 12)):
        yield (call := thread.call(at))
        at = thread.next_start(call)


def conversation(agent: Agent, chance: Chance, at: float) -> Iterator[Call]:
    rates = asdict(agent.events)
    events, thresholds = [*rates, None], list(accumulate(rates.values()))
    main = _Thread(agent, chance, chance.id(), f"dev-{chance.randint(1, agent.users):02}", "main")
    yield (call := main.call(at))
    for _ in range(chance.randint(*agent.calls) - 1):
        event = events[bisect(thresholds, chance.random())]
        if main.message_tokens > agent.compacts_at_tokens:
            event = "compaction"
        elif main.model != agent.model and chance.random() < 0.25:
            event = "model_switch"
        yield (call := main.call(main.next_start(call, event), event))
        if chance.random() < agent.subagent_chance:
            yield from _subagent(main, call.started_at + call.seconds)
