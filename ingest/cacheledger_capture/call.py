"""One call, from its request to its line."""

import atexit
import json
import os
import re
import sys
import threading
import time
import weakref
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any
from urllib.parse import unquote, urlsplit

from cacheledger_capture import labelling
from cacheledger_capture.answer import Answer
from cacheledger_capture.hosts import located
from cacheledger_capture.labelling import Labels
from cacheledger_capture.log import Log
from cacheledger_capture.problems import drop, dropping_on_error, named

Json = dict[str, Any]

_GENERATES = re.compile(
    r"/model/(?P<bedrock>.+)/(?:converse|converse-stream|invoke|invoke-with-response-stream)$"
    r"|/(?:models/(?P<google>[^/]+)|[^/]+):(?:(?:streamG|g)enerateContent|(?:streamR|r)awPredict)$"
    r"|/(?:messages|completions|responses|responses/compact|embeddings|interactions)/?$"
)
_NEVER_BILLED = re.compile(r"/count-tokens:|/threads/[^/]+/messages")
_CACHE = re.compile(r"/cachedContents(/[^/]+)?$")
# The loader sets this aside, so the warehouse shows that a call's tokens are unknown.
_STREAM_WITHOUT_USAGE = '[{"usage":null}]'


@dataclass(frozen=True)
class Recorder:
    """Where a client's calls go, and what is known of all of them."""

    log: Log
    labels: Labels
    platform: str | None = None
    region: str | None = None

    def start(self) -> "Start":
        return Start(self, labelling.merged(self.labels, labelling.current.get()), time.time())


@dataclass(frozen=True)
class Start:
    """An attempt that is about to be sent."""

    recorder: Recorder
    labels: Labels
    at: float

    def answered(self, method: str, url: str, request: bytes | str | None) -> "Call | None":
        """For a successful response. None if the address is not one that bills for tokens."""
        path = unquote(urlsplit(url).path)
        if method.upper() == "POST" and _GENERATES.search(path) and not _NEVER_BILLED.search(path):
            return Call(self, url, request, is_prompt=not path.rstrip("/").endswith("/embeddings"))
        if method.upper() in ("POST", "PATCH", "DELETE") and (cache := _CACHE.search(path)):
            call = Call(self, url, None, is_prompt=False)
            call.deleted_cache = cache[0][1:] if method.upper() == "DELETE" else None
            return call
        return None


class Call:
    """No method raises. A call that the application abandons is written when it is collected, or at exit."""

    def __init__(self, start: Start, url: str, request: bytes | str | None, is_prompt: bool) -> None:
        self.deleted_cache: str | None = None
        self.aws_request_id: str | None = None
        self.response_from_headers: Json | None = None
        self._start, self._url, self._request, self._is_prompt = start, url, request, is_prompt
        self._answer = Answer()
        self._last_heard_at = time.time()
        self._process = os.getpid()
        self._ended = threading.Lock()  # taken once, by whichever thread comes first
        _finish_at_exit(self._process)
        _open_calls[id(self)] = self

    def feed(self, chunk: bytes) -> None:
        self._hear(self._answer.feed, chunk)

    def add_event(self, event: Any) -> None:
        self._hear(self._answer.add_event, event)

    def _hear(self, take: Any, part: Any) -> None:
        if not self._ended.locked():
            self._last_heard_at = time.time()
            try:
                take(part)
            except Exception as error:
                if self._ended.acquire(blocking=False):
                    self._answer = Answer()
                    drop(f"its response could not be read ({named(error)})")

    def finish(self) -> None:
        # A forked child leaves the parent's open calls to the parent.
        if self._ended.acquire(blocking=False) and self._process == os.getpid():
            with dropping_on_error():
                self._write()
            self._request = None

    def __del__(self) -> None:
        if not self._ended.locked():
            self.finish()

    def _write(self) -> None:
        self._answer.finish()
        response: Any = {} if self.deleted_cache else self._answer.response() or self.response_from_headers
        request = self._parsed_request()
        is_prompt = self._is_prompt
        if response is None:
            if self._answer.has_failed:
                return  # an error inside a successful response is not billed either
            if not self._answer.is_stream:
                drop("its response had no usage")
                return
            drop(
                "its stream ended without usage. Read streams to their end, "
                "and on Chat Completions set stream_options.include_usage"
            )
            response, is_prompt = _STREAM_WITHOUT_USAGE, False
        elif self.aws_request_id and isinstance(response, dict):
            response["ResponseMetadata"] = {"RequestId": self.aws_request_id}
        line = {
            "timestamp": _iso(self._start.at),
            "ended_at": _iso(self._last_heard_at),
            **self._circumstances(request, response),
            **self._start.labels,
            "response": response,
            "called_tools": sorted(self._answer.tools),
        }
        self._start.recorder.log.write(line, request if is_prompt else None)

    def _parsed_request(self) -> Json:
        with suppress(ValueError, RecursionError):
            if isinstance(request := json.loads(self._request or "{}"), dict):
                return request
        return {}

    def _circumstances(self, request: Json, response: Any) -> Json:
        """What the response cannot say."""
        url, recorder = urlsplit(self._url), self._start.recorder
        platform, region = located(url.netloc)
        platform = recorder.platform or platform
        found = _GENERATES.search(unquote(url.path))
        model = (found and (found["bedrock"] or found["google"])) or request.get("model")
        facts = {
            # Bedrock's id for a model says where it ran. Other names in a request may be mere aliases.
            "model": model if platform == "bedrock" or not _names_model(response) else None,
            "platform": platform,
            "region": recorder.region or region,
            "cached_content": self.deleted_cache or request.get("cachedContent"),
        }
        return {name: value for name, value in facts.items() if isinstance(value, str)}


def _names_model(response: Any) -> bool:
    if isinstance(response, list):
        return any(map(_names_model, response))
    if not isinstance(response, dict):
        return False
    inner = response.get("message") or response.get("response") or response.get("interaction")
    return bool(response.get("model") or response.get("modelVersion")) or _names_model(inner)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="microseconds")


_open_calls = weakref.WeakValueDictionary[int, Call]()


def _finish_open_calls() -> None:
    for reference in _open_calls.valuerefs():
        if call := reference():
            call.finish()


@cache
def _finish_at_exit(_process: int) -> None:
    """Once in each process. The children of `multiprocessing` skip `atexit`, and run its own finalizers."""
    atexit.register(_finish_open_calls)
    if util := sys.modules.get("multiprocessing.util"):
        util.Finalize(None, _finish_open_calls, exitpriority=0)
