"""boto3's client for Bedrock's runtime, through botocore's events."""

from dataclasses import replace
from typing import Any

from cacheledger_capture.answer import as_converse
from cacheledger_capture.call import Recorder
from cacheledger_capture.problems import dropping_on_error
from cacheledger_capture.sdks.tap import Tap

_SERVICE = "bedrock-runtime"
_ATTEMPT = "cacheledger_capture"
_COUNT_BY_HEADER = {
    "x-amzn-bedrock-input-token-count": "inputTokenCount",
    "x-amzn-bedrock-output-token-count": "outputTokenCount",
    "x-amzn-bedrock-cache-read-input-token-count": "cacheReadInputTokenCount",
    "x-amzn-bedrock-cache-write-input-token-count": "cacheWriteInputTokenCount",
}


def recognises(client: Any) -> bool:
    service = getattr(getattr(client, "meta", None), "service_model", None)
    # aiobotocore's clients have the same events, and responses that must be awaited.
    return getattr(service, "service_name", None) == _SERVICE and not hasattr(client, "__aenter__")


def attach(client: Any, recorder: Recorder) -> None:
    # Elsewhere than in the government's regions, the model's id says whether inference is regional.
    region = client.meta.region_name
    recorder = replace(recorder, platform="bedrock", region=region if "gov" in (region or "") else None)

    def on_attempt(request: Any, **_: Any) -> None:
        with dropping_on_error():
            body = request.data if isinstance(request.data, bytes | bytearray | str) else None
            request.context[_ATTEMPT] = (recorder.start(), request.method, request.url, body)

    for event, handler in (("request-created", on_attempt), ("after-call", _on_response)):
        name, unique_id = f"{event}.{_SERVICE}", f"{_ATTEMPT}.{event}"
        client.meta.events.unregister(name, unique_id=unique_id)
        client.meta.events.register(name, handler, unique_id=unique_id)


def _on_response(http_response: Any, model: Any, context: dict[str, Any], **_: Any) -> None:
    with dropping_on_error():
        if _ATTEMPT not in context or http_response.status_code >= 300:
            return
        start, *request = context.pop(_ATTEMPT)
        if not (call := start.answered(*request)):
            return
        headers = http_response.headers
        call.aws_request_id = headers.get("x-amzn-requestid")
        counts = {
            name: int(headers[header]) for header, name in _COUNT_BY_HEADER.items() if header in headers
        }
        if "inputTokenCount" in counts:
            call.response_from_headers = as_converse(counts)
        tap = Tap(http_response.raw, call)
        if model.has_event_stream_output:
            tap.iterator("stream")
            tap.closing()
        elif model.has_streaming_output:  # InvokeModel leaves its body for the application to read
            tap.file_reads()
            tap.closing()
        else:
            call.feed(http_response.content)
            call.finish()
