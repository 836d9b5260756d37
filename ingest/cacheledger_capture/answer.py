"""What is remembered of a response while it passes: its usage, and the tools that it calls."""

import json
import re
from collections import deque
from contextlib import suppress
from typing import Any

from cacheledger_capture.allow_list import cut_down
from cacheledger_capture.fingerprints import called_tools
from cacheledger_capture.framing import Framing

Json = dict[str, Any]

# Most of a stream's events carry only text, and are not worth parsing.
_WORTH_PARSING = re.compile(rb'"(?:usage(?:Metadata)?"\s*:\s*\{|name"|fallback"|error"|amazon-bedrock-inv)')
_METRICS = "amazon-bedrock-invocationMetrics"
_MOST_EVENTS = 64
_MOST_TOOLS = 1000


class Answer:
    def __init__(self) -> None:
        self.tools: set[str] = set()
        self.has_failed = False
        self.is_stream = True
        self._framing = Framing()
        self._body: Json | None = None
        self._first_event: Json | None = None
        self._later_events: deque[Json] = deque(maxlen=_MOST_EVENTS)

    def feed(self, chunk: bytes) -> None:
        for text in self._framing.feed(chunk):
            if self._first_event is None or _WORTH_PARSING.search(text):
                self.add_event(_parsed(text))

    def add_event(self, event: Any) -> None:
        if not isinstance(event, dict):
            return
        self._note(event)
        if isinstance(metadata := event.get("metadata"), dict) and "inputTokens" in (
            metadata.get("usage") or ()
        ):
            self._body = cut_down(metadata)  # the end of a Converse stream says all that a body would
            return
        kept, later = cut_down(event), self._later_events
        if self._first_event is None:
            self._first_event = kept
        elif "type" not in kept and _has_usage(kept) and later and later[-1].keys() == kept.keys():
            later[-1] = kept  # Gemini, and some hosts of Chat Completions, repeat the usage as it grows
        elif _has_usage(kept) or _METRICS in kept or "content_block" in kept:
            later.append(kept)

    def finish(self) -> None:
        value, self.is_stream = _parsed(self._framing.rest()), self._framing.is_stream
        self._framing = Framing()
        if isinstance(value, dict) and not self.is_stream:
            self._note(value)
            self._body = cut_down(value)
        else:
            for event in value if isinstance(value, list) else [value]:
                self.add_event(event)

    def response(self) -> Json | list[Json] | None:
        """What the log holds: a body, or the events that count. None if no usage came."""
        if self._body and _has_usage(self._body):
            return self._body
        events = [event for event in (self._first_event, *self._later_events) if event]
        if any(map(_has_usage, events)):
            return events
        return next((as_converse(event[_METRICS]) for event in events if _METRICS in event), None)

    def _note(self, body: Json) -> None:
        self.has_failed = self.has_failed or bool(body.get("error"))
        if len(self.tools) < _MOST_TOOLS:
            self.tools |= called_tools(body)


def as_converse(counts: Json) -> Json:
    """Bedrock's own counters, for the models whose bodies have no usage that we know."""
    return {
        "usage": {
            name.replace("TokenCount", "Tokens"): counts[name] for name in counts if "TokenCount" in name
        },
        "metrics": {},
    }


def _has_usage(kept: Json) -> bool:
    body = kept.get("message") or kept.get("response") or kept.get("interaction") or kept
    counts = body.get("usage") or body.get("usageMetadata")
    return isinstance(counts, dict) and any("oken" in name for name in counts)


def _parsed(text: bytes) -> Any:
    """None for `[DONE]`, a comment, or whatever was cut short."""
    with suppress(ValueError):
        return json.loads(text)
    return None
