"""Spans under OpenTelemetry's GenAI conventions, in their old and new spellings, or under OpenInference's."""

import sqlite3
from base64 import b64decode
from collections.abc import Iterator

from msgspec import msgpack

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.readers.gateways.counts import settle
from cacheledger.readers.gateways.otlp import Attributes, Item, from_nanoseconds
from cacheledger.readers.gateways.platforms import platform_named
from cacheledger.records import Call


def _spellings(gen_ai: str, open_inference: str) -> tuple[str, ...]:
    return (*(f"gen_ai.usage.{name}" for name in gen_ai.split()), f"llm.token_count.{open_inference}")


_INPUT = _spellings("input_tokens prompt_tokens", "prompt")
_OUTPUT = _spellings("output_tokens completion_tokens", "completion")
_TOTAL = (*_spellings("total_tokens", "total"), "llm.usage.total_tokens")
_READ = _spellings(
    "cache_read.input_tokens cache_read_input_tokens cache_read_tokens input_tokens.cached cached_tokens "
    "details.cache_read_input_tokens details.cache_read_tokens",
    "prompt_details.cache_read",
)
_WRITE = _spellings(
    "cache_write.input_tokens cache_creation.input_tokens cache_creation_input_tokens cache_write_input_tokens "
    "cache_write_tokens input_tokens.cache_write details.cache_creation_input_tokens details.cache_write_tokens",
    "prompt_details.cache_write",
)
_REASONING = (
    *_spellings("reasoning.output_tokens reasoning_tokens", "completion_details.reasoning"),
    "llm.usage.reasoning_tokens",
)
_SUMMING_KINDS = ("invoke_agent", "invoke_workflow", "AGENT", "CHAIN")
_LARGEST_PROMPT = 2**21  # no model takes more, so a larger count sums several requests

# An id that several spans share cannot show which of them is a parent.
_WITHOUT_USAGE_BELOW = """
    with recursive above(id) as (
        select parent from spans where call is not null
        union
        select spans.parent from spans join above on spans.id = above.id
    )
    select call from spans
    where call is not null and (
        id not in (select id from above where id is not null)
        or exists (select 1 from spans as twin where twin.id = spans.id and twin.started != spans.started)
    )
    order by rowid
"""


class Spans:
    """Wrappers repeat the usage of the spans below them, which can be anywhere in the file.

    The spans wait in a temporary database, which moves to disk as it grows, until all have been seen.
    """

    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.db = sqlite3.connect("")
        self.db.execute("create table spans (id text, parent text, started integer, call blob)")

    def add(self, span: Item, attributes: Attributes) -> None:
        trace = _hex(span.trace_id)
        span_id = f"span:{trace}:{_hex(span.span_id)}"
        parent_id = f"span:{trace}:{_hex(span.parent_span_id)}" if span.parent_span_id else None
        call = self._call(span, attributes, span_id)
        row = (span_id, parent_id, span.start_time_unix_nano, call and msgpack.encode(call))
        self.db.execute("insert into spans values (?, ?, ?, ?)", row)

    def calls(self) -> Iterator[Call]:
        self.db.execute("create index by_id on spans (id, started, parent)")
        decode = msgpack.Decoder(Call).decode
        return self.file.each(self.db.execute(_WITHOUT_USAGE_BELOW), lambda row: [decode(row[0])])

    def close(self) -> None:
        self.db.close()

    def _call(self, span: Item, attributes: Attributes, span_id: str) -> Call | None:
        text, count = attributes.text, attributes.count
        fresh, output = count(*_INPUT), count(*_OUTPUT)
        if not (fresh or output) or (span.name or "").startswith(
            "claude_code."
        ):  # its events have those calls
            return None
        if (started_at := from_nanoseconds(span.start_time_unix_nano)) is None:
            raise BadRecord("the span has no start time")
        reads, writes, response_id = count(*_READ), count(*_WRITE), text("gen_ai.response.id")
        conversation, agent = text("gen_ai.conversation.id"), text("gen_ai.agent.name")
        is_sum = text("gen_ai.operation.name", "openinference.span.kind") in _SUMMING_KINDS
        call = Call(
            line=self.file.line,
            request_id=response_id or span_id,
            id_may_repeat=response_id is None,
            copy_rank=9,
            is_rollup=is_sum or max(fresh or 0, reads or 0) > _LARGEST_PROMPT,
            started_at=started_at,
            ended_at=from_nanoseconds(span.end_time_unix_nano),
            model=text("gen_ai.response.model", "gen_ai.request.model", "llm.model_name"),
            platform=platform_named(text("gen_ai.provider.name", "gen_ai.system", "llm.provider")),
            service_tier=text("openai.response.service_tier", "gen_ai.openai.response.service_tier"),
            input_tokens=fresh or 0,
            cache_read_tokens=reads or 0,
            cache_write_tokens=writes,
            output_tokens=output or 0,
            quirk="cache_counts_missing" if reads is None and writes is None else None,
            conversation_id=f"{conversation}/{agent}" if conversation and agent else conversation,
            user=text("user.email", "user.id", "enduser.id", "user.name"),
            team=attributes.team,
            project=text("service.name"),
            tags=attributes.tags,
            effort=text("gen_ai.request.reasoning_effort", "llm.request.reasoning_effort"),
        )
        stated = self.file.options.input_includes_cache
        return settle(
            call, count(*_TOTAL), count(*_REASONING) or 0, are_nested=True, input_includes_cache=stated
        )


def _hex(identifier: str | None) -> str:
    """Collectors write ids in hexadecimal, and protobuf's own JSON writes them in base64."""
    identifier = identifier or ""
    return b64decode(identifier).hex() if identifier.endswith("=") else identifier.lower()
