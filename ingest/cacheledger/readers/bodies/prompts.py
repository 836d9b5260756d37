"""A call's prompt as fingerprints, from its request's body or from the recorder's line."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from msgspec import DecodeError, Raw, Struct, json

from cacheledger.files.input_file import InputFile
from cacheledger.readers.bodies import events
from cacheledger.readers.embedded import nested
from cacheledger.records import Call, Prompt, PromptBlock, PromptText, PromptTurn, Record
from cacheledger_capture.fingerprints import called_tools
from cacheledger_capture.fingerprints.blocks import TOOL_NAME

_ANY = json.Decoder(Any)
_HAS_TEXT = re.compile(rb'"(?:text|content)\\?":\s*\\?"[^"\\]')
_IS_CUT_SHORT = re.compile(rb"litellm_truncated|redacted-by-litellm")
_LONGEST_LABEL = 1024


class _Fingerprint(Struct, gc=False):
    prompt: Prompt
    blocks: list[PromptBlock] = []
    texts: list[PromptText] = []
    turns: list[PromptTurn] = []


_decode = json.Decoder(_Fingerprint).decode


def with_request(file: InputFile, records: Iterable[Record], request: Raw, response: bytes) -> list[Record]:
    """`request` is JSON, in place or in a string. The calls load even if it cannot be read."""
    records = list(records)
    body = nested(_ANY, request) if _first_call(records) and not _IS_CUT_SHORT.search(request) else None
    if not isinstance(body, dict) or not (fingerprint := file.fingerprinter.fingerprint(body)):
        return records
    called = _called(body, response) if fingerprint["prompt"]["tools_end"] else None
    return with_fingerprint(records, json.encode(fingerprint), called)


def with_fingerprint(records: Iterable[Record], text: bytes | Raw, called: list[str] | None) -> list[Record]:
    records = list(records)
    if call := _first_call(records):
        with suppress(DecodeError):
            found = _decode(text)
            names = " ".join(filter(TOOL_NAME.fullmatch, called or ()))
            call.prompt_hash = found.prompt.prompt_hash
            call.called_tools = names if called is not None and len(names) <= _LONGEST_LABEL else None
            for turn in found.turns:
                turn.seen_at, turn.last_turn_hash = call.started_at, found.prompt.last_turn_hash
            records += [found.prompt, *found.blocks, *found.texts, *found.turns]
    return records


def _first_call(records: list[Record]) -> Call | None:
    """Of a call in several steps, only the first had the request's prompt."""
    return next((record for record in records if isinstance(record, Call)), None)


def _called(request: dict[str, Any], response: bytes) -> list[str] | None:
    """A log may leave the response's content out. Then only the history shows which tools were called."""
    history = request.get("messages") or request.get("contents") or request.get("input")
    names = called_tools([*_bodies(response), history[-8:] if isinstance(history, list) else None])
    return sorted(names) if names or _HAS_TEXT.search(response) else None


def _bodies(response: bytes) -> Iterator[Any]:
    """The response is JSON or server-sent events, and either may be in a string."""
    with suppress(DecodeError):
        if response.startswith(b'"'):
            response = json.decode(response, type=str).encode()
        is_json = response.lstrip()[:1] in (b"{", b"[")
        texts = [response] if is_json else filter(None, map(events.sse_data, response.splitlines()))
        yield from map(json.decode, texts)
