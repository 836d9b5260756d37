"""A client of httpx or httpx2 itself, for libraries that call providers without their SDKs."""

from typing import Any

from cacheledger_capture.call import Recorder, Start
from cacheledger_capture.sdks import http_hook
from cacheledger_capture.sdks.overriding import override


def recognises(client: Any) -> bool:
    return hasattr(client, "event_hooks") and hasattr(client, "send")


def attach(client: Any, recorder: Recorder, only_path: str = "") -> None:
    """It replaces `send`, because google-genai's async client ignores a hook that is added late."""

    def start_of(request: Any) -> Start | None:
        """None for a request that a recorded SDK client sends, since that has its own labels."""
        is_ours = request.url.path.endswith(only_path) and not http_hook.is_marked(request)
        return recorder.start() if is_ours else None

    def send(request: Any, **options: Any) -> Any:
        start = start_of(request)
        response = type(client).send(client, request, **options)
        if start:
            http_hook.follow(start, response, is_async=False)
        return response

    async def async_send(request: Any, **options: Any) -> Any:
        start = start_of(request)
        response = await type(client).send(client, request, **options)
        if start:
            http_hook.follow(start, response, is_async=True)
        return response

    own_send = async_send if hasattr(client, "aclose") else send
    override(client, lambda other: attach(other, recorder, only_path), send=own_send)
