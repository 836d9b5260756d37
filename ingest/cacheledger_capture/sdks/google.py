"""The client of google-genai.

It sends through httpx, aiohttp or requests, by what is installed, so it is watched one step above them.
"""

import json
from dataclasses import replace
from typing import Any

from cacheledger_capture.call import Recorder, Start
from cacheledger_capture.problems import dropping_on_error
from cacheledger_capture.sdks import bare_httpx
from cacheledger_capture.sdks.tap import Tap


def recognises(client: Any) -> bool:
    return hasattr(getattr(client, "_api_client", None), "_request_once")


def attach(client: Any, recorder: Recorder) -> None:
    api = client._api_client  # shared by `client` and `client.aio`
    if api.vertexai:
        recorder = replace(recorder, platform="vertex", region=api.location)
    else:
        recorder = replace(recorder, platform="gemini_api")

    def request_once(request: Any, *arguments: Any, **options: Any) -> Any:
        start = recorder.start()
        response = type(api)._request_once(api, request, *arguments, **options)
        _on_response(start, request, response)
        return response

    async def async_request_once(request: Any, *arguments: Any, **options: Any) -> Any:
        start = recorder.start()
        response = await type(api)._async_request_once(api, request, *arguments, **options)
        _on_response(start, request, response)
        return response

    api._request_once, api._async_request_once = request_once, async_request_once
    # The Interactions API takes a way of its own.
    for http_client in filter(None, (api._httpx_client, api._async_httpx_client)):
        bare_httpx.attach(http_client, recorder, only_path="/interactions")


def _on_response(start: Start, request: Any, response: Any) -> None:
    with dropping_on_error():
        # As text, because the application may change its own objects while it reads a stream.
        body = json.dumps(request.data) if isinstance(request.data, dict) else None
        if not (call := start.answered(request.method, request.url, body)):
            return
        if isinstance(response.response_stream, list):
            call.feed("".join(response.response_stream).encode())
            call.finish()
        else:
            tap = Tap(response, call)
            tap.iterator("segments", of_events=True)
            tap.async_iterator("async_segments", of_events=True)
