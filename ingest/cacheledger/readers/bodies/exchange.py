"""A captured HTTP exchange. Its address and bodies are read; its headers are never decoded."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from urllib.parse import unquote, urlsplit

from msgspec import DecodeError, Raw, Struct, field, json

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.readers.bodies import events, prompts, unpacking
from cacheledger.readers.bodies.entry import Entry
from cacheledger.readers.bodies.lenient import salvaged
from cacheledger.readers.platforms import workspace_at
from cacheledger.records import Call, Record
from cacheledger_capture.hosts import located

_MODEL_IN_PATH = re.compile(
    r"/model/(.+)/(?:converse|converse-stream|invoke|invoke-with-response-stream)$"
    r"|/models/(?!count-tokens)([^/]+):(?:(?:streamG|g)enerateContent|(?:streamR|r)awPredict)$"
)
_MODEL_IN_BODY = re.compile(
    r"(?:/messages|/completions|/responses|/responses/compact|/embeddings|/interactions|enerateContent)/?$"
)


class _Request(Struct, gc=False):
    model: str | None = None
    cached_content: str | None = field(default=None, name="cachedContent")


_REQUEST = json.Decoder(_Request)


@dataclass
class Exchange:
    method: str
    url: str
    status: int  # zero when no answer came
    started_at: datetime
    ended_at: datetime | None
    request: Raw  # JSON, in place or in a string
    response: Callable[[], bytes]  # most of a capture is other traffic, whose bodies are left alone

    def records(self, file: InputFile) -> list[Record]:
        """Nothing for other traffic, or for a request that the provider turned down."""
        if self.method.upper() != "POST" or self.status >= 300:
            return []
        path = unquote(urlsplit(self.url).path)
        in_path = _MODEL_IN_PATH.search(path)
        if not (in_path or _MODEL_IN_BODY.search(path)):
            return []
        request = salvaged(_REQUEST, self.request) or _Request()
        platform, region = located(self.url)
        entry = Entry(
            timestamp=self.started_at.isoformat(),
            ended_at=self.ended_at.isoformat() if self.ended_at else None,
            model=in_path[1] or in_path[2] if in_path else request.model,
            platform=platform,
            region=region,
            workspace=workspace_at(self.url),
            cached_content=request.cached_content,
        )
        try:
            text = self._text()
            records = list(unpacking.records(text, entry, self._id))
        except (BadRecord, DecodeError):
            if entry.model or platform:
                raise
            return []  # any site may have a /messages
        for record in records:
            if isinstance(record, Call):
                record.copy_rank = 8  # the caller's own log knows the conversation
        return prompts.with_request(file, records, self.request, text.encode())

    def _id(self) -> str:
        """For a body that has none. It is the same in every capture that holds the exchange."""
        return (
            "sha:" + hashlib.sha256(f"{self.started_at.timestamp()} {self._text()}".encode()).hexdigest()[:24]
        )

    def _text(self) -> str:
        if not (text := self.response().decode(errors="replace")):
            raise BadRecord("the capture lacks this call's response. Save it again, with content")
        return f"[{b','.join(events.aws_payloads(text)).decode()}]" if text.startswith("\0") else text
