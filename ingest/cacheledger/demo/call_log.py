"""Simulated calls as a call log: each provider's own body, without text and without the truth."""

from collections.abc import Callable
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any
from uuid import UUID

import msgspec

from cacheledger.demo import requests
from cacheledger.demo.calls import Call, StoredCache
from cacheledger.demo.rules import RULES
from cacheledger.demo.simulation import Simulation
from cacheledger.demo.workloads import Stateless, Workload
from cacheledger_capture.fingerprints import Fingerprinter

Json = dict[str, Any]
_OPENAI_REASONS = {"system_changed": "input_changed", "messages_changed": "input_changed"}


def _messages(call: Call) -> Json:
    body: Json = {
        "id": f"msg_{call.id}",
        "type": "message",
        "role": "assistant",
        "model": call.model,
        "content": [],
        "stop_reason": "max_tokens" if call.is_ping else "end_turn",
        "usage": {
            "input_tokens": call.uncached_tokens,
            "cache_creation_input_tokens": call.write_tokens,
            "cache_read_input_tokens": call.read_tokens,
            "cache_creation": {
                "ephemeral_5m_input_tokens": call.write_tokens - call.long_write_tokens,
                "ephemeral_1h_input_tokens": call.long_write_tokens,
            },
            "output_tokens": call.output_tokens,
            "service_tier": "standard",
            "speed": call.speed or "standard",
        },
    }
    if call.diagnosis:
        reason = {"type": call.diagnosis, "cache_missed_input_tokens": call.write_tokens}
        body["diagnostics"] = {"cache_miss_reason": reason}
    return body


def _responses(call: Call) -> Json:
    body: Json = {
        "id": f"resp_{call.id}",
        "object": "response",
        "created_at": int(call.started_at),
        "status": "completed",
        "model": call.model,
        "output": [],
        "service_tier": "priority" if call.speed == "fast" else "default",
        "usage": {
            "input_tokens": call.prompt_tokens,
            "input_tokens_details": {
                "cached_tokens": call.read_tokens,
                "cache_write_tokens": call.write_tokens,
                "cache_write_tokens_details": {
                    "ttl_30m_tokens": call.write_tokens - call.long_write_tokens,
                    "ttl_12h_tokens": call.long_write_tokens,
                },
            },
            "output_tokens": call.output_tokens,
            "output_tokens_details": {"reasoning_tokens": call.output_tokens // 3},
            "total_tokens": call.prompt_tokens + call.output_tokens,
        },
    }
    if call.diagnosis:
        body["prompt_cache_diagnostics"] = {
            "type": "cache_miss",
            "reason": _OPENAI_REASONS.get(call.diagnosis, call.diagnosis),
            "cache_missed_tokens": call.write_tokens,
        }
    return body


def _chat(call: Call) -> Json:
    return {
        "id": f"chatcmpl-{call.id}",
        "object": "chat.completion",
        "created": int(call.started_at),
        "model": call.model,
        "choices": [{"index": 0, "finish_reason": "stop"}],
        "usage": {
            "prompt_tokens": call.prompt_tokens,
            "completion_tokens": call.output_tokens,
            "total_tokens": call.prompt_tokens + call.output_tokens,
            "prompt_tokens_details": {"cached_tokens": call.read_tokens},
        },
    }


def _deepseek(call: Call) -> Json:
    body = _chat(call)
    body["id"] = str(UUID(call.id))
    body["usage"].update(
        prompt_cache_hit_tokens=call.read_tokens, prompt_cache_miss_tokens=call.uncached_tokens
    )
    return body


def _gemini(call: Call) -> Json:
    thoughts = call.output_tokens // 3
    counts = {
        "promptTokenCount": call.prompt_tokens,
        "cachedContentTokenCount": call.read_tokens,
        "candidatesTokenCount": call.output_tokens - thoughts,
        "thoughtsTokenCount": thoughts,
        "totalTokenCount": call.prompt_tokens + call.output_tokens,
    }
    return {
        "candidates": [{"finishReason": "STOP", "index": 0}],
        "usageMetadata": {name: count for name, count in counts.items() if count},
        "modelVersion": call.model,
        "responseId": call.id,
    }


_BODIES: dict[str, Callable[[Call], Json]] = {
    "messages": _messages,
    "responses": _responses,
    "chat": _chat,
    "deepseek": _deepseek,
    "gemini": _gemini,
}


class Line(msgspec.Struct, kw_only=True, omit_defaults=True, gc=False):
    timestamp: datetime
    ended_at: datetime | None = None
    platform: str | None = None
    account: str | None = None
    workspace: str
    api_key: str
    team: str | None = None
    user: str | None = None
    conversation_id: str | None = None
    thread: str | None = None
    follows: str | None = None
    effort: str | None = None
    cached_content: str | None = None
    response: Json
    fingerprint: Json | None = None
    called_tools: list[str] | None = None


def _line(workload: Workload, at: float, response: Json) -> Line:
    return Line(
        timestamp=datetime.fromtimestamp(at, UTC),
        platform=workload.platform,
        account=workload.account,
        workspace=workload.workspace or workload.name,
        api_key=workload.name,
        team=workload.team,
        response=response,
    )


def call_line(call: Call) -> Line:
    line = _line(call.workload, call.started_at, _BODIES[RULES[call.model].api](call))
    line.ended_at = datetime.fromtimestamp(call.started_at + call.seconds, UTC)
    line.user, line.effort, line.cached_content = call.user, call.effort, call.stored_cache
    if call.workload.conversation_ids:
        line.conversation_id, line.thread, line.follows = call.conversation_id, call.thread, call.follows
    return line


def request_id(call: Call) -> str:
    """The call's `request_id` in the marts."""
    body = call_line(call).response
    return str(body.get("id") or body["responseId"])


def _cache_line(stored: StoredCache) -> Line:
    created_at = datetime.fromtimestamp(stored.created_at, UTC)
    resource = {
        "name": stored.name,
        "model": f"models/{stored.workload.model}",
        "displayName": stored.workload.name,
        "createTime": created_at,
        "updateTime": created_at,
        "expireTime": datetime.fromtimestamp(stored.expires_at, UTC),
        "usageMetadata": {"totalTokenCount": stored.workload.prefix_tokens},
    }
    return _line(stored.workload, stored.created_at, resource)


def _recorded_line(fingerprinter: Fingerprinter, call: Call) -> Line:
    line, workload = call_line(call), call.workload
    if isinstance(workload, Stateless) and workload.logs_fingerprints:
        line.fingerprint = fingerprinter.fingerprint(requests.request(call, workload))
        line.called_tools = requests.called_tools(call, workload)
    return line


def write_call_log(path: Path, simulation: Simulation) -> Path:
    """Explicit caches come first, and then the calls in the order in which they start."""
    encode = msgspec.json.Encoder().encode
    recorded = map(partial(_recorded_line, Fingerprinter(b"the text is simulated")), simulation.calls)
    lines = chain(map(_cache_line, simulation.stored_caches), recorded)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.writelines(encode(line) + b"\n" for line in lines)
    return path
