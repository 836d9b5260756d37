"""The JSON envelope of OpenTelemetry's protocol, and its attributes."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from msgspec import Raw, Struct
from msgspec.json import Decoder

from cacheledger.readers.embedded import nested
from cacheledger.readers.labels import short_labels

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
# Resource attributes that say whose traffic this is. Others can hold command lines and tokens.
_LABELS = (
    *("service.name", "service.namespace", "deployment.environment", "deployment.environment.name"),
    *("department", "cost_center"),
)


class _Value(Struct, rename="camel", gc=False):
    string_value: str | None = None
    int_value: int | str | None = None
    double_value: float | str | None = None


class _Attribute(Struct, gc=False):
    key: str = ""
    value: Raw = Raw()  # decoded on demand: most of a span is its prompt


class Item(Struct, rename="camel", gc=False):
    """A span, a log record or a metric."""

    name: str | None = None
    trace_id: str | None = None
    span_id: str | None = None
    parent_span_id: str | None = None
    start_time_unix_nano: int = 0
    end_time_unix_nano: int = 0
    time_unix_nano: int = 0
    observed_time_unix_nano: int = 0
    body: Raw = Raw()
    attributes: list[_Attribute] | None = None


class _Scope(Struct, rename="camel", gc=False):
    spans: tuple[Item, ...] = ()
    log_records: tuple[Item, ...] = ()
    metrics: tuple[Item, ...] = ()


class Resource(Struct, rename="camel", gc=False):
    resource: Item | None = None
    scope_spans: tuple[_Scope, ...] = ()
    instrumentation_library_spans: tuple[_Scope, ...] = ()
    scope_logs: tuple[_Scope, ...] = ()
    scope_metrics: tuple[_Scope, ...] = ()


class Envelope(Struct, rename="camel", gc=False):
    resource_spans: tuple[Resource, ...] = ()
    batches: tuple[Resource, ...] = ()  # Tempo's name for them
    resource_logs: tuple[Resource, ...] = ()
    resource_metrics: tuple[Resource, ...] = ()


_VALUE = Decoder(_Value)


def scalar(value: Raw) -> str | None:
    """None for a list, a map, or a value that an exporter mangled."""
    if (found := nested(_VALUE, value)) is None:
        return None
    number = found.double_value if found.int_value is None else found.int_value
    return found.string_value or (None if number is None else str(number))


class Attributes(dict[str, Raw]):
    def text(self, *names: str) -> str | None:
        """The first of these that has a value."""
        for name in names:
            if name in self and (value := scalar(self[name])):
                return value
        return None

    def count(self, *names: str) -> int | None:
        text = self.text(*names)
        return None if text is None else int(text.removesuffix(".0"))

    @property
    def team(self) -> str | None:
        return self.text("team.name", "team", "team.id")

    @property
    def tags(self) -> dict[str, str] | None:
        return short_labels({name: self.text(name) for name in _LABELS if name in self})


def items(envelope: Envelope) -> Iterator[tuple[Item, Attributes]]:
    """Every span, log record and metric, with its own attributes over those of its resource."""
    for group in (
        *envelope.resource_spans,
        *envelope.batches,
        *envelope.resource_logs,
        *envelope.resource_metrics,
    ):
        shared = (group.resource and group.resource.attributes) or []
        for scope in (
            *group.scope_spans,
            *group.instrumentation_library_spans,
            *group.scope_logs,
            *group.scope_metrics,
        ):
            for item in (*scope.spans, *scope.log_records, *scope.metrics):
                yield item, Attributes({pair.key: pair.value for pair in (*shared, *(item.attributes or ()))})


def from_nanoseconds(count: int) -> datetime | None:
    return _EPOCH + timedelta(microseconds=count // 1000) if count else None
