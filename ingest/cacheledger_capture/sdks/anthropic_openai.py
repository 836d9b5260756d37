"""The clients of anthropic and openai, which are built alike, with their variants for the clouds."""

from dataclasses import replace
from functools import partial
from typing import Any

from cacheledger_capture.call import Recorder
from cacheledger_capture.problems import named, warn
from cacheledger_capture.sdks import http_hook
from cacheledger_capture.sdks.overriding import override

_PLATFORM_BY_CLASS = {"Bedrock": "bedrock", "Vertex": "vertex", "Azure": "azure", "Foundry": "azure"}


def recognises(client: Any) -> bool:
    return hasattr(client, "_build_request") and hasattr(getattr(client, "_client", None), "event_hooks")


def attach(client: Any, recorder: Recorder) -> None:
    # The class knows the platform even when a proxy hides its host.
    classes = " ".join(kind.__name__ for kind in type(client).__mro__)
    platform = next((platform for word, platform in _PLATFORM_BY_CLASS.items() if word in classes), None)
    recorder = replace(recorder, platform=platform, region=client.region if platform == "vertex" else None)

    def build_request(*arguments: Any, **options: Any) -> Any:
        """Called for each attempt, in the caller's own context."""
        request = type(client)._build_request(client, *arguments, **options)
        http_hook.mark(request, recorder)
        return request

    def copy(*arguments: Any, **options: Any) -> Any:
        other = type(client).copy(client, *arguments, **options)
        try:
            attach(other, recorder)
        except Exception as error:
            warn(f"a copy of a client is not recorded ({named(error)}).")
        return other

    http_hook.watch(client._client)
    override(
        client, partial(attach, recorder=recorder), _build_request=build_request, copy=copy, with_options=copy
    )
