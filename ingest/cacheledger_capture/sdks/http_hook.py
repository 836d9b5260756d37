"""A response hook for one httpx or httpx2 client.

Several SDK clients may share that client, so the hook records only the requests that carry a mark.
"""

from typing import Any

from cacheledger_capture.call import Recorder, Start
from cacheledger_capture.problems import dropping_on_error
from cacheledger_capture.sdks.tap import Tap

_MARK = "cacheledger_capture"


def watch(http_client: Any) -> None:
    hooks = http_client.event_hooks["response"]
    hook = _on_async_response if hasattr(http_client, "aclose") else _on_response
    if hook not in hooks:
        hooks.append(hook)


def mark(request: Any, recorder: Recorder) -> None:
    with dropping_on_error():
        request.extensions[_MARK] = recorder.start()


def is_marked(request: Any) -> bool:
    return _MARK in request.extensions


def _on_response(response: Any, is_async: bool = False) -> None:
    # Taking the mark off keeps a hook that was added twice from recording twice.
    if response.is_success and (start := response.request.extensions.pop(_MARK, None)):
        follow(start, response, is_async)


async def _on_async_response(response: Any) -> None:
    _on_response(response, is_async=True)


def follow(start: Start, response: Any, is_async: bool) -> None:
    with dropping_on_error():
        request = response.request
        body = getattr(request, "_content", None)  # `content` raises for an upload
        if not (response.is_success and (call := start.answered(request.method, str(request.url), body))):
            return
        if response.is_stream_consumed:  # by an earlier hook, or a transport that answers from memory
            call.feed(response.content)
            call.finish()
            return
        # These methods give the bytes after any decompression, and the SDKs read through them.
        tap = Tap(response, call)
        if is_async:
            tap.async_iterator("aiter_bytes")
            tap.async_closing()
        else:
            tap.iterator("iter_bytes")
            tap.closing()
