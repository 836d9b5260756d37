"""The call log: on each line, a provider's body and what the application knows about the call."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec import Raw, Struct, ValidationError, field, json

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.readers.bodies import frameworks, gemini, prompts, unpacking
from cacheledger.readers.bodies.body import Body, decode_body
from cacheledger.readers.bodies.entry import Entry
from cacheledger.readers.embedded import nested
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import instant
from cacheledger.readers.unknown_counts import despite_unknown_counts
from cacheledger.records import Record

_USAGE_KEYS = {"input_tokens", "prompt_tokens", "inputTokens", "total_input_tokens"}
_BODY_KEYS = {"object", "choices", "stopReason", "candidates"}
_GEMINI_KEYS = {"usageMetadata", "usage_metadata", "cachedContents", "cached_contents", "inlinedResponses"}
_WRAPPING_KEYS = ("response", "result", "body", "modelOutput")


class _Prompted(Entry, gc=False):
    request: Raw = Raw()
    # The recorder writes these two in its place.
    fingerprint: Raw = Raw()
    called_tools: Raw = Raw()


class _Answered(Struct, gc=False):
    response: Raw = Raw()


class Line(_Prompted, gc=False):
    response: Body | list[Body] | str | None = None
    # A batch result has a `response` too, and one of these beside it.
    custom_id: Raw = Raw()
    key: Raw = Raw()
    processed_time: Raw = Raw()
    operation: Raw = field(default=Raw(), name="done")


_NAMES = json.Decoder(list[str])
decode_line = json.Decoder(Line, strict=False).decode


def _holds_body(value: object, is_wrapped: bool = False) -> bool:
    if isinstance(value, list):
        return any(_holds_body(event, True) for event in value)
    if isinstance(value, str):
        return '"usage' in value
    if not isinstance(value, dict):
        return False
    if isinstance(usage := value.get("usage"), dict) and not _USAGE_KEYS.isdisjoint(usage):
        # An application's own record may have a `usage` too, with other meanings: that needs a mapping.
        is_message = value.get("type") == "message" or {"stop_reason", "model"} <= value.keys()
        return is_wrapped or is_message or not _BODY_KEYS.isdisjoint(value)
    if not _GEMINI_KEYS.isdisjoint(value):
        return True
    is_event = is_wrapped and _holds_body(
        value.get("message") or value.get("metadata") or value.get("interaction"), True
    )
    return is_event or any(_holds_body(value.get(key), True) for key in _WRAPPING_KEYS)


def _is_entry(record: Json) -> bool:
    is_wrapper = "timestamp" in record and "response" in record
    response = record["response"] if is_wrapper else None
    is_failure = isinstance(response, dict) and "error" in response
    return is_failure or _holds_body(record) or frameworks.is_response(response)


def _recognises(file: InputFile) -> bool:
    """Bedrock moves large bodies to a folder beside its log, which already counts those calls."""
    path = f"{file.path.as_posix()}/{file.member or ''}"
    return "/data/" not in path.partition("BedrockModelInvocationLogs")[2] and file.looks_like(_is_entry)


def convert(file: InputFile, line: Line) -> Iterable[Record]:
    line.complete_from(file)
    response = line.response
    if response is None:
        return unpacking.records(decode_body(file.text), line, file.content_id)
    if line.custom_id or line.processed_time or (not line.timestamp and (line.key or line.operation)):
        response = decode_body(file.text)
    elif line.cached_content and line.timestamp and _is_deletion(file, response):
        return [gemini.deletion(line.cached_content, instant(line.timestamp))]
    return unpacking.records(response, line, file.content_id)


def _is_deletion(file: InputFile, response: Body | list[Body] | str) -> bool:
    return response == Body() and json.decode(file.text)["response"] == {}


def _line_records(file: InputFile, text: bytes) -> Iterable[Record]:
    file.text = text
    try:
        entry: _Prompted = (decoded := decode_line(text))
        records = list(convert(file, decoded))
    except (ValidationError, BadRecord):
        line = json.decode(text)
        if not (isinstance(line, dict) and frameworks.is_response(response := line.get("response", line))):
            raise
        entry = json.decode(text, type=_Prompted, strict=False)
        entry.complete_from(file)
        records = list(frameworks.calls(response, entry, file.content_id))
    if entry.fingerprint:
        return prompts.with_fingerprint(records, entry.fingerprint, nested(_NAMES, entry.called_tools))
    if entry.request:
        answer = bytes(json.decode(text, type=_Answered).response)
        return prompts.with_request(file, records, entry.request, answer)
    return records


def _read(file: InputFile) -> Iterator[Record]:
    return file.each_text(partial(despite_unknown_counts, partial(_line_records, file)))


READER = Reader(
    name="call_log",
    title="a call log of providers' response bodies or batch results",
    version=5,
    recognises=_recognises,
    read=_read,
    lines_stand_alone=True,
)
