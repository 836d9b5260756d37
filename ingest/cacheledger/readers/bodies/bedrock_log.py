"""Bedrock's model invocation logs, from S3 or CloudWatch. Their prompts become fingerprints."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from msgspec import DecodeError, Raw, Struct, field, json

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.mending import decode_mended
from cacheledger.readers.bodies import bedrock, dialects, events, prompts
from cacheledger.readers.bodies.body import BedrockCounts, Body
from cacheledger.readers.labels import short_labels
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import Time, instant
from cacheledger.records import Call, Record

_SCHEMA = "ModelInvocationLog"
_CAN_CACHE = re.compile("claude|nova|openai|application-inference-profile")


class _Output(Struct, rename="camel", gc=False):
    output_token_count: int | None = None
    output_body_json: Raw = Raw()


class _Input(BedrockCounts, rename="camel", gc=False):
    input_body_json: Raw = Raw()


class _Identity(Struct, gc=False):
    arn: str | None = None


class _Invocation(Struct, rename="camel", gc=False):
    timestamp: Time | None = None
    request_id: str | None = None
    account_id: str | int | None = None
    region: str = ""
    operation: str = ""
    model_id: str | None = None
    identity: _Identity | None = None
    request_metadata: dict[str, Any] | None = None
    input: _Input = field(default_factory=_Input)
    output: _Output = field(default_factory=_Output)
    error_code: str | None = None
    # CloudWatch hands the record over as text, alone or in a page of events.
    message: str | None = None
    events: "list[_Invocation] | None" = None
    log_events: "list[_Invocation] | None" = None


_decode = json.Decoder(_Invocation, strict=False).decode
_decode_output = json.Decoder(Body | list[Body] | None, strict=False).decode


def _convert(file: InputFile, record: _Invocation) -> Iterator[Record]:
    if record.events is not None or record.log_events is not None:
        yield from file.each(record.events or record.log_events or (), partial(_convert, file))
    elif record.message is None:
        yield from _records(file, record)
    elif _SCHEMA in record.message:  # Bedrock also writes a note here, when it tests its permissions
        yield from _records(file, decode_mended(_decode, record.message))


def _records(file: InputFile, record: _Invocation) -> list[Record]:
    request, response = record.input.input_body_json, bytes(record.output.output_body_json)
    return prompts.with_request(file, _calls(record), request, response)


def _calls(record: _Invocation) -> list[Call]:
    if not (record.timestamp and record.request_id and record.model_id):
        raise BadRecord("the invocation lacks its timestamp, requestId or modelId")
    body, counts, started_at = _body(record), record.input, instant(record.timestamp)
    if body:
        answered_by, body.model = body.model, record.model_id
        found = dialects.calls(body, body.id or record.request_id, started_at)
        if "application-inference-profile" in record.model_id and answered_by:
            found[-1].model = answered_by  # the profile's id hides the model
    elif counts.input_token_count is not None:
        found = [Call(request_id=record.request_id, started_at=started_at, model=record.model_id)]
    elif record.error_code:
        return []
    else:
        raise BadRecord("the invocation has no token counts: its model may be billed by image or second")
    reads, writes = counts.cache_read_input_token_count, counts.cache_write_input_token_count
    has_cache_counts = reads is not None or writes is not None
    if len(found) == 1 and counts.input_token_count is not None and (has_cache_counts or not body):
        counts.output_token_count = record.output.output_token_count
        bedrock.fill_counts(found[0], counts)
        if record.operation.startswith("Converse"):
            bedrock.infer_converse_input(found[0])
        if not has_cache_counts and _CAN_CACHE.search(record.model_id):
            found[0].quirk = "cache_counts_missing"
    for call in found:
        _attribute(call, record)
    return found


def _body(record: _Invocation) -> Body | None:
    """Only the body splits writes by lifetime. It may have any vendor's shape, so it is optional."""
    with suppress(DecodeError, BadRecord):
        body: Body | list[Body] | None = _decode_output(record.output.output_body_json or b"null")
        if isinstance(body, list):
            body = next(events.streams(body)).body
        if body and dialects.has_input_count(body):
            return body
    return None


def _attribute(call: Call, record: _Invocation) -> None:
    call.platform, call.tags = "bedrock", short_labels(record.request_metadata)
    call.region = "us-gov" if record.region.startswith("us-gov") else None  # else the model's id says
    call.account = str(record.account_id) if record.account_id else None
    call.api_key = record.identity.arn if record.identity else None
    if call.request_id != record.request_id:
        call.transport_id = record.request_id
    if labels := call.tags:
        call.team, call.user = labels.get("team"), labels.get("user") or labels.get("user_id")
        call.conversation_id = labels.get("conversation_id")


def _is_invocation(record: Json) -> bool:
    if page := record.get("events") or record.get("logEvents"):
        return any(map(_is_invocation, page))
    message = record.get("message")
    is_wrapped = isinstance(message, str) and message.startswith("{") and f'"{_SCHEMA}"' in message
    return is_wrapped or record.get("schemaType") == _SCHEMA


READER = Reader(
    name="bedrock_log",
    title="a Bedrock invocation log",
    version=4,
    recognises=lambda file: file.looks_like(_is_invocation),
    read=lambda file: file.json(_Invocation, partial(_convert, file)),
    lines_stand_alone=True,
)
