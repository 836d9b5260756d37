"""An application with its known truth, and the material from which it builds each prompt."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random
from uuid import UUID

from closed_loop.apis import Api
from closed_loop.prompt import Text, ToolCall, ToolResult
from closed_loop.prose import prose, tools
from closed_loop.traffic import Slot


@dataclass(frozen=True)
class Application:
    name: str
    api: Api
    traffic: Callable
    build: Callable  # from a Scene to a Prompt
    action: str | None = None  # none if it is healthy
    break_kind: str | None = None
    # The path, or a function from the turn to the paths that name the place equally well.
    break_at: str | Callable | None = None
    deploys: int = 0  # changes made on purpose, each of which may show as one break

    def places(self, turn):
        return self.break_at(turn) if callable(self.break_at) else [self.break_at]

    def slots(self):
        return sorted(self.traffic(Random(self.name)), key=lambda slot: slot.at)


@dataclass
class Scene:
    """One call. Its text depends only on where it stands, so a fixed application says the same things."""

    seed: str
    slot: Slot
    fixed: bool  # the planted fault has been mended

    @property
    def turn(self):
        return len(self.slot.starts) - 1

    @property
    def conversation(self):
        return self.slot.conversation

    def random(self, *name):
        return Random(f"{self.seed} {self.conversation} {name}")

    def shared(self, name, words):
        """Text that is the same in every conversation."""
        return prose(f"{self.seed} {name}", words)

    def own(self, name, words):
        """Text of this conversation alone, of a length that varies around `words`."""
        words = round(words * self.random(name).uniform(0.6, 1.4))
        return prose(f"{self.seed} {self.conversation} {name}", words)

    def manual(self, words=3000, marked=True):
        return Text(self.shared("manual", words), marked)

    def tools(self, count=6):
        return tools(self.seed, count)

    def clock(self, turn=-1):
        return f"The time is {datetime.fromtimestamp(self.slot.starts[turn], UTC):%Y-%m-%dT%H:%M:%SZ}."

    def trace(self, turn=0):
        return f"Trace id: {UUID(int=self.random('trace', turn).getrandbits(128), version=4)}"

    def chat(self, asks=40, answers=150, note=None):
        """The transcript so far. `note` gives a line to follow a turn's question."""
        transcript = []
        for turn in range(self.turn + 1):
            lines = [self.own(f"question {turn}", asks), note and note(turn)]
            transcript += [
                [Text("\n".join(filter(None, lines)))],
                [Text(self.own(f"answer {turn}", answers))],
            ]
        return transcript

    def ask_about(self, *documents):
        question, answer = self.chat()
        return [[*documents, *question], answer]

    def agent_loop(self, results=350, calls_a_turn=1, tool_count=6):
        transcript, names = [[Text(self.own("task", 80))]], [tool["name"] for tool in self.tools(tool_count)]
        for turn in range(self.turn + 1):
            calls = [self._tool_call(names, turn, n) for n in range(calls_a_turn)]
            transcript += [calls, [ToolResult(call, self.own(call.id, results)) for call in calls]]
        return transcript[:-1]

    def _tool_call(self, names, *place):
        random = self.random("call", *place)
        arguments = {key: self.own(f"{key} {place}", 8) for key in ("query", "reason", "scope")}
        return ToolCall(f"call_{random.getrandbits(80):020x}", random.choice(names), arguments)
