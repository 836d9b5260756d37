"""Claude Code transcripts: the simulator's conversations, with the text that makes real ones large."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

import msgspec

from cacheledger.demo import simulate
from cacheledger.demo.call_log import call_line
from cacheledger.demo.calls import Call
from cacheledger.demo.workloads import Agent, Events, OfficeHours

Json = dict[str, Any]
_EVENTS = Events(idle=0.03, middle_edit=0.003, model_switch=0.002, compaction=0.003)
# Quotes, backslashes, line ends and non-ASCII text all cost a JSON parser time.
_WORDS = (
    *("def", "return", "self", "import", "the", "test", "passed", "error", "value", "config", "src/app.py"),
    *("=", "{", "}", "()", '"name":', "42", "\n", "\n    ", "\n\t", "\\d+", "→", "function", "result"),
)


def transcripts(folder: Path, gigabytes: float, seed: int) -> int:
    """Whole sessions under folder/projects/, until they reach the size."""
    writer, size, call_count = _Writer(seed), 0, 0
    sessions = _sessions(seed)
    while size < gigabytes * 10**9:
        for calls in next(sessions):
            size += writer.write(folder / "projects", calls)
            call_count += len(calls)
    return call_count


def _sessions(seed: int) -> Iterator[list[list[Call]]]:
    """A month of one project after another. A session is its main thread and its subagents' threads."""
    for number in count():
        agent = Agent(
            name=f"project-{number}",
            schedule=OfficeHours(2),
            model="claude-sonnet-5-5" if number % 3 == 2 else "claude-opus-5-5",
            other_model="claude-opus-5-6",
            lifetime="short" if number % 2 else "long",
            calls=(10, 150),
            subagent_chance=0.03,
            events=_EVENTS,
        )
        sessions: dict[str, dict[str, list[Call]]] = defaultdict(lambda: defaultdict(list))
        for call in simulate(agent, seed=seed, days=30).calls:
            sessions[call.stream.partition("/")[0]][call.stream].append(call)
        yield from (list(threads.values()) for threads in sessions.values())


class _Writer:
    def __init__(self, seed: int) -> None:
        self.random = Random(seed)
        self.corpus = " ".join(self.random.choices(_WORDS, k=200_000))

    def write(self, projects: Path, calls: list[Call]) -> int:
        session, _, subagent = calls[0].stream.partition("/")
        session, project = _as_uuid(session), calls[0].workload.name
        name = f"{session}/subagents/agent-{subagent}" if subagent else session
        path = projects / f"-srv-{project}" / f"{name}.jsonl"
        envelope: Json = {
            "isSidechain": bool(subagent),
            **({"agentId": subagent} if subagent else {}),
            "userType": "external",
            "cwd": f"/srv/{project}",
            "sessionId": session,
            "version": "2.1.140",
            "gitBranch": "main",
        }
        lines, parent = [], None
        for at, line in self._lines(calls):
            uuid = _as_uuid(f"{self.random.getrandbits(128):032x}")
            timestamp = datetime.fromtimestamp(at, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"
            lines.append({"parentUuid": parent, **envelope, **line, "uuid": uuid, "timestamp": timestamp})
            parent = uuid
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.write_bytes(msgspec.json.Encoder().encode_lines(lines))

    def _lines(self, calls: list[Call]) -> Iterator[tuple[float, Json]]:
        tool_id = None
        for call in calls:
            if call.follows:
                yield call.started_at - 1, {"type": "system", "subtype": "compact_boundary"}
            yield call.started_at, self._tool_result(tool_id) if tool_id else self._prompt()
            tool_id = f"toolu_{call.id[:24]}" if self.random.random() < 0.9 else None
            body, blocks = call_line(call).response, self._blocks(tool_id)
            body["stop_reason"] = "tool_use" if tool_id else "end_turn"
            # Each block has a line of its own, which repeats the id and the usage.
            for number, block in enumerate(blocks, 1):
                line = {"message": body | {"content": [block]}, "requestId": f"req_{call.id[8:]}"}
                yield call.started_at + call.seconds * number / len(blocks), line | {"type": "assistant"}

    def _prompt(self) -> Json:
        return {"type": "user", "message": {"role": "user", "content": self._text(400)}}

    def _tool_result(self, tool_id: str) -> Json:
        output = self._text(3_300)
        block = {"tool_use_id": tool_id, "type": "tool_result", "content": output}
        return {
            "type": "user",
            "message": {"role": "user", "content": [block]},
            "toolUseResult": {"stdout": output, "stderr": "", "interrupted": False},
        }

    def _blocks(self, tool_id: str | None) -> list[Json]:
        blocks: list[Json] = []
        if self.random.random() < 0.5:
            signature = self.random.randbytes(300).hex()
            blocks.append({"type": "thinking", "thinking": self._text(500), "signature": signature})
        if not tool_id or self.random.random() < 0.6:
            blocks.append({"type": "text", "text": self._text(350)})
        if tool_id:
            command = {"command": self._text(450), "description": self._text(30)}
            blocks.append({"type": "tool_use", "id": tool_id, "name": "Bash", "input": command})
        return blocks

    def _text(self, average: int) -> str:
        """Mostly short, and now and then very long."""
        length = min(int(average * self.random.lognormvariate(-0.72, 1.2)) + 1, 100_000)
        start = self.random.randrange(len(self.corpus) - length)
        return self.corpus[start : start + length]


def _as_uuid(digits: str) -> str:
    return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"
