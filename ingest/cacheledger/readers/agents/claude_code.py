"""Claude Code transcripts. A call is spread over several lines, one for each content block."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from msgspec import Raw, Struct
from msgspec.structs import replace

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.readers.agents.timing import request_start
from cacheledger.readers.bodies import anthropic
from cacheledger.readers.reader import Reader
from cacheledger.records import Call, Record

_COMPACTIONS = ("compact_boundary", "microcompact_boundary")


class _Message(anthropic.Message, gc=False):
    content: Raw = Raw()  # left undecoded


class _Progress(Struct, rename="camel", gc=False):
    agent_id: str | None = None
    message: "_Line | str | None" = None


class _Line(Struct, rename="camel", gc=False):
    type: str = ""
    subtype: str | None = None
    timestamp: datetime | None = None
    uuid: str | None = None
    parent_uuid: str | None = None
    session_id: str | None = None
    agent_id: str | None = None
    is_sidechain: bool | None = None
    forked_from: Raw = Raw()
    request_id: str | None = None
    version: str | int | None = None
    cwd: str | None = None
    effort: str | int | None = None
    message: _Message | str | None = None
    data: _Progress | str | None = None


@dataclass(slots=True)
class _Thread:
    """What has happened in a conversation since its last call."""

    prompted_at: datetime | None = None
    follows: Literal["compaction", "clear"] | None = None


@dataclass(slots=True)
class _Sighting:
    number: int
    conversation: str | None
    before: _Thread
    first: _Line
    is_relayed: bool
    fullest: _Message
    usage: anthropic.Usage
    first_at: datetime
    last_at: datetime


class _Transcript:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.threads: defaultdict[str | None, _Thread] = defaultdict(_Thread)
        self.sidechain_roots: dict[str | None, str | None] = {}
        self.sightings: dict[tuple[object, ...], _Sighting] = {}
        self.found: list[_Sighting] = []

    def feed(self, line: _Line, is_relayed: bool = False) -> tuple[()]:
        conversation = self._conversation(line) if line.is_sidechain else line.session_id
        message = line.message
        if line.type == "assistant":
            if isinstance(message, _Message) and message.usage and _is_call(message, message.usage):
                self._see(line, message, message.usage, conversation, is_relayed)
        elif line.type == "user":
            thread = self.threads[conversation]
            thread.prompted_at = line.timestamp
            if isinstance(message, _Message) and _is_clear(message.content):
                thread.follows = "clear"
        elif line.type == "progress":
            # A subagent's line, repeated in its parent's file. It is the only copy if its own file is gone.
            if isinstance(line.data, _Progress) and isinstance(inner := line.data.message, _Line):
                parent = {"session_id": line.session_id, "version": line.version, "cwd": line.cwd}
                self.feed(replace(inner, agent_id=line.data.agent_id, is_sidechain=True, **parent), True)
        elif line.subtype in _COMPACTIONS:
            self.threads[conversation].follows = "compaction"
        return ()

    def _conversation(self, line: _Line) -> str:
        """Subagents carry their parent's session id. In version 1 only their uuids tell them apart."""
        agent = line.agent_id
        if agent is None:
            agent = self.sidechain_roots[line.uuid] = self.sidechain_roots.get(line.parent_uuid, line.uuid)
        return f"{line.session_id}/{agent}"

    def _see(
        self,
        line: _Line,
        message: _Message,
        usage: anthropic.Usage,
        conversation: str | None,
        is_relayed: bool,
    ) -> None:
        at = line.timestamp
        if at is None or at.tzinfo is None:
            raise BadRecord("the call has no timestamp with a time zone")
        message.id = message.id or line.request_id or line.uuid or self.file.content_id()
        message.content = Raw()  # it would keep the whole line in memory
        key: tuple[object, ...] = (message.id, conversation, is_relayed)
        if line.request_id is None:
            key += (usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens)
        seen = self.sightings.get(key) or self._unfinished(message.id, conversation, is_relayed)
        if seen is None:
            before = self.threads.pop(conversation, None) or _Thread()
            seen = _Sighting(self.file.line, conversation, before, line, is_relayed, message, usage, at, at)
            self.found.append(seen)
        elif (usage.output_tokens or 0) >= (seen.usage.output_tokens or 0):
            message.diagnostics = message.diagnostics or seen.fullest.diagnostics
            seen.fullest, seen.usage, seen.last_at = message, usage, at
        self.sightings[key] = seen

    def _unfinished(self, message_id: str, conversation: str | None, is_relayed: bool) -> _Sighting | None:
        """Some gateways open a stream with provisional input counts, and correct them at its end."""
        seen = self.found[-1] if self.found else None
        if seen is None or seen.fullest.stop_reason or conversation in self.threads:
            return None
        is_same_thread = seen.conversation == conversation and seen.is_relayed == is_relayed
        return seen if is_same_thread and seen.fullest.id == message_id else None


def _is_call(message: _Message, usage: anthropic.Usage) -> bool:
    """Neither a local notice nor the empty line with which some gateways open a stream."""
    cached = usage.cache_read_input_tokens or usage.cache_creation_input_tokens
    has_tokens = usage.input_tokens or usage.output_tokens or cached or usage.iterations
    return bool(has_tokens) and message.model != "<synthetic>"


def _is_clear(content: Raw) -> bool:
    return len(content) < 400 and b"<command-name>/clear<" in bytes(content)


def _calls(seen: _Sighting) -> list[Call]:
    line, before = seen.first, seen.before
    started_at = request_start(before.prompted_at, seen.first_at)
    calls = anthropic.calls(seen.fullest, seen.usage, str(seen.fullest.id), started_at)
    is_forked = len(line.forked_from) > len("null")
    for call in calls:
        call.line, call.ended_at = seen.number, seen.last_at
        call.agent, call.project = "claude_code", line.cwd
        call.transport_id, call.id_may_repeat = line.request_id, line.request_id is None
        call.conversation_id, call.thread = seen.conversation, "subagent" if line.is_sidechain else "main"
        call.copy_rank = 4 * seen.is_relayed + 2 * bool(line.is_sidechain) + is_forked
        call.client_version = None if line.version is None else str(line.version)
        call.effort = None if line.effort is None else str(line.effort)
        if seen.fullest.stop_reason is None:
            call.quirk = call.quirk or "output_is_a_floor"
    calls[0].follows = before.follows
    return calls


def _read(file: InputFile) -> Iterator[Record]:
    transcript = _Transcript(file)
    yield from file.json(_Line, transcript.feed)
    yield from file.each(transcript.found, _calls)


def _is_transcript_line(line: Json) -> bool:
    if line["type"] in ("user", "assistant", "progress", "system", "attachment"):
        is_gemini_history = "messageId" in line and "uuid" not in line
        return ("sessionId" in line and not is_gemini_history) or (
            "usage" in line["message"] and "timestamp" in line
        )
    return "leafUuid" in line or line["type"] in (
        "file-history-snapshot",
        "queue-operation",
        "permission-mode",
    )


READER = Reader(
    "claude_code",
    "Claude Code transcripts",
    1,
    lambda file: file.looks_like(lambda line: "id" not in line and _is_transcript_line(line)),
    _read,
)
