"""OpenTelemetry exports. A collector can write spans and Claude Code's events into one file."""

from collections.abc import Iterable, Iterator
from contextlib import closing

from cacheledger.errors import BadFile
from cacheledger.files.input_file import InputFile, Json
from cacheledger.readers.gateways import otel_claude_code, otel_spans, otlp
from cacheledger.readers.gateways.nesting import Nesting
from cacheledger.readers.reader import Reader
from cacheledger.records import Record

_ROOTS = ("resourceSpans", "resourceLogs", "resourceMetrics")
_REPEATS_OF_EVENTS = ("claude_code.token.usage", "claude_code.llm_request")
_ONLY_REPEATS = (
    "Claude Code's metrics and spans only repeat its events. Set OTEL_LOGS_EXPORTER=otlp and load the logs."
)
_NO_USAGE = (
    "this OpenTelemetry export has no token counts that we read. "
    "Export spans with gen_ai.usage attributes, or Claude Code's api_request events."
)


class _Export:
    def __init__(self, file: InputFile) -> None:
        self.file, self.nesting, self.events = file, Nesting(file), otel_claude_code.Events()
        self.has_repeats = False

    def _feed(self, envelope: otlp.Envelope) -> Iterator[Record]:
        return self.file.each(otlp.items(envelope), lambda found: self._see(*found))

    def _see(self, item: otlp.Item, attributes: otlp.Attributes, scope: str) -> Iterable[Record]:
        self.has_repeats |= item.name in _REPEATS_OF_EVENTS
        if otel_claude_code.is_request(item, attributes):
            return self.events.calls(item, attributes)
        if item.span_id and not (item.time_unix_nano or item.observed_time_unix_nano):
            otel_spans.add(self.nesting, self.file, item, attributes, scope)
        return ()

    def calls(self) -> Iterator[Record]:
        yield from self.file.json(otlp.Envelope, self._feed)
        yield from self.nesting.innermost_calls()


def _read(file: InputFile) -> Iterator[Record]:
    if not _is_export(file):
        raise BadFile(
            "these Claude Code events have been taken out of their OTLP envelope, which holds their times. "
            "Load what the collector's file exporter writes."
        )
    export, call = _Export(file), None
    with closing(export.nesting):
        for call in export.calls():
            yield call
    if call is None and not file.rejected:
        raise BadFile(_ONLY_REPEATS if export.has_repeats else _NO_USAGE)


def _is_envelope(record: Json) -> bool:
    return not record.keys().isdisjoint(_ROOTS) or (
        "batches" in record and "resource" in record["batches"][0]
    )


def _is_export(file: InputFile) -> bool:
    return file.looks_like(_is_envelope)


def _is_bare_events(record: Json) -> bool:
    return "records" in record and any(
        event["attributes"]["event.name"] in otel_claude_code.EVENT_NAMES for event in record["records"]
    )


def _is_from_claude_code(file: InputFile) -> bool:
    head = file.head.decode(file.encoding, "replace")
    return ("claude-code" in head or "claude_code" in head) and file.looks_like(
        lambda record: record.get("resourceLogs") or "resourceMetrics" in record or _is_bare_events(record)
    )


CLAUDE_CODE_READER = Reader(
    "claude_code_otel", "Claude Code's OpenTelemetry events", 3, _is_from_claude_code, _read
)
SPANS_READER = Reader("otlp", "OpenTelemetry GenAI spans", 4, _is_export, _read)
