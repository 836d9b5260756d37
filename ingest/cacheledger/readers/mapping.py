"""Any other JSON Lines, CSV or Parquet log, read through its source's `fields`."""

import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from functools import partial

import msgspec

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files.input_file import InputFile, Json
from cacheledger.files.options import ReadOptions
from cacheledger.files.table import Row
from cacheledger.readers import mapped_bill, mapped_columns, row_ids
from cacheledger.readers.bodies import prompts, unpacking
from cacheledger.readers.bodies.body import decode_body, respelled
from cacheledger.readers.bodies.entry import Entry, describe
from cacheledger.readers.paths import MappedTable, dig, mapped_entry
from cacheledger.readers.reader import Reader
from cacheledger.readers.times import instant
from cacheledger.readers.unknown_counts import despite_unknown_counts, is_unknown, mark_unknown
from cacheledger.records import Call, Record

_PROVIDER_INCLUDES_CACHE = {"anthropic": False, "bedrock": False}
_PROVIDER_INCLUDES_CACHE |= dict.fromkeys(("openai", "azure", "google", "gemini", "deepseek"), True)
_SOME_CACHE_COUNT = re.compile(rb'"(?![^"]*(?:miss|no_?cache|uncached))[^"]*cache[^"]*":[1-9]', re.IGNORECASE)


class _Counts(msgspec.Struct):
    input_tokens: int | None = None
    uncached_input_tokens: int | None = None
    cache_read_tokens: int | None = None
    cache_write_tokens: int | None = None
    cache_write_short_tokens: int | None = None
    cache_write_long_tokens: int | None = None
    output_tokens: int | None = None
    extra_output_tokens: int | None = None
    web_search_count: int | None = None


_COUNTS = _Counts.__struct_fields__
_USAGE_FIELDS = ("response", "usage", "input_tokens", "uncached_input_tokens")  # a mapping has one of these
_CACHE_FIELDS = tuple(name for name in _COUNTS if name.startswith("cache_"))
_FIELDS = (*Entry.__struct_fields__, "request", "response", "usage", *_COUNTS)


def mistake(options: ReadOptions) -> str | None:
    """What is wrong with a source's `fields`, whatever its files hold."""
    fields = options.fields or {}
    if mapped_bill.is_bill(fields):
        return mapped_bill.mistake(fields)
    for name in fields:
        if name not in _FIELDS and not name.startswith("tag:"):
            close = get_close_matches(name, _FIELDS, 1)
            return f"has no field called `{name}`" + (f" (did you mean `{close[0]}`?)" if close else "")
    if "timestamp" not in fields:
        return "needs `timestamp`"
    if sum(name in fields for name in _USAGE_FIELDS) != 1:
        return "needs exactly one of " + ", ".join(f"`{name}`" for name in _USAGE_FIELDS)
    if "response" in fields or "usage" in fields:
        extra = next((name for name in _COUNTS if name in fields), None)
        return extra and f"takes its counts from a whole body or usage object, so remove `{extra}`"
    if "output_tokens" not in fields:
        return "needs `output_tokens`"
    is_ambiguous = "input_tokens" in fields and any(name in fields for name in _CACHE_FIELDS)
    if is_ambiguous and _includes_cache(options) is None:
        return (
            "cannot tell whether `input_tokens` counts cached tokens: set the source's input_includes_cache"
        )
    return None


def _includes_cache(options: ReadOptions) -> bool | None:
    if options.input_includes_cache is None:
        return _PROVIDER_INCLUDES_CACHE.get((options.provider or "").lower())
    return options.input_includes_cache


def needed_paths(options: ReadOptions) -> list[str]:
    """A file that lacks one of these is some other file in the source's folder."""
    needed = ("timestamp", "amount", *_USAGE_FIELDS)
    return [path for name, path in (options.fields or {}).items() if name in needed]


def _is_json(file: InputFile) -> bool:
    paths = needed_paths(file.options)
    return file.looks_like(lambda record: all(dig(record, path) is not None for path in paths))


def _recognises(file: InputFile) -> bool:
    if not file.options.fields or mapped_bill.is_bill(file.options.fields):
        return False
    return _is_json(file) or MappedTable.find(file, needed_paths(file.options)) is not None


def _read(file: InputFile) -> Iterator[Record]:
    fields = file.options.fields or {}
    if table := None if _is_json(file) else MappedTable.find(file, needed_paths(file.options)):
        return _read_table(file, table, fields)
    # A path that leads nowhere is probably misspelt, and must not pass for a count of zero.
    seen = {name for name, path in fields.items() if file.looks_like(partial(_has, path))}
    for name in {"output_tokens", "model"} & fields.keys() - seen:
        raise BadFile(f"its first records have no `{fields[name]}`. Correct `{name}` in the source's fields.")

    paths = [(name, path, "" if name in _CACHE_FIELDS else None) for name, path in fields.items()]

    def convert(record: Json) -> list[Record]:
        values = {
            name: value for name, path, blank in paths if (value := dig(record, path, blank)) is not None
        }
        return _records(values, seen, file, file.content_id)

    counts = [fields[name] for name in _CACHE_FIELDS if name in fields]
    return file.json(Json, convert, {*counts, *(path.rpartition(".")[2] for path in counts)})


def _has(path: str, record: Json) -> bool:
    return dig(record, path) is not None


def _read_table(file: InputFile, mapped: MappedTable, fields: dict[str, str]) -> Iterator[Record]:
    kinds = dict.fromkeys(_COUNTS, "count") | dict.fromkeys(("timestamp", "ended_at"), "time")
    kinds |= dict.fromkeys(("request", "response", "usage", "tags"), "json") | dict.fromkeys(
        _CACHE_FIELDS, "cache"
    )
    getters = {name: mapped.getter(path, kinds.get(name, "text")) for name, path in fields.items()}
    if "output_tokens" in fields and "request" not in fields and all(map(mapped.table.has, fields.values())):
        return mapped_columns.read(mapped.table, getters, _includes_cache(file.options) is not False)

    ids = row_ids.RowIds()

    def convert(row: Row) -> list[Record]:
        values = {name: value for name, get in getters.items() if (value := get(row)) is not None}
        ids.name(records := _records(values, set(fields), file, lambda: row_ids.PREFIX), row.cells)
        return records

    return mapped.table.records(convert)


def _records(values: Json, seen: set[str], file: InputFile, make_id: Callable[[], str]) -> list[Record]:
    records = _calls(values, seen, file, make_id)
    if "request" not in values:
        return records
    request, response = (msgspec.json.encode(values.get(name)) for name in ("request", "response"))
    return prompts.with_request(file, records, msgspec.Raw(request), response)


def _calls(values: Json, seen: set[str], file: InputFile, make_id: Callable[[], str]) -> list[Record]:
    entry, options = mapped_entry(values, file), file.options
    if not entry.timestamp:
        raise BadRecord("its timestamp is missing")
    if "response" in values:
        return _whole(values["response"], lambda text: unpacking.records(text.decode(), entry, make_id))
    if "usage" in values:
        return _whole(values["usage"], partial(_from_usage, entry, options, make_id))
    call = Call(
        request_id=str(entry.request_id) if entry.request_id else make_id(),
        id_may_repeat=bool(entry.request_id),
        started_at=instant(entry.timestamp),
        model=entry.model,
    )
    unknown = {name: None for name in _CACHE_FIELDS if name in values and is_unknown(values[name])}
    _fill_counts(call, msgspec.convert(values | unknown, _Counts, strict=False), seen, options)
    if unknown:
        mark_unknown(call, unknown)
    describe(call, entry)
    return [call]


def _whole(value: object, convert: Callable[[bytes], Iterable[Record]]) -> list[Record]:
    text = value.encode() if isinstance(value, str) else msgspec.json.encode(value)
    return list(despite_unknown_counts(convert, text))


def _from_usage(entry: Entry, options: ReadOptions, make_id: Callable[[], str], usage: bytes) -> list[Call]:
    text = msgspec.json.format(usage, indent=-1)
    key = b"usageMetadata" if b'"promptTokenCount"' in text else b"usage"
    key = b"usage_metadata" if b'"prompt_token_count"' in text else key
    body = respelled(decode_body(b'{"%s":%s}' % (key, text)))
    calls = unpacking.calls(body, entry, make_id)
    for call in calls:
        if options.input_includes_cache is not None:
            call.input_includes_reads = call.input_includes_writes = options.input_includes_cache
    if not any(
        call.cache_read_tokens or call.cache_write_tokens for call in calls
    ) and _SOME_CACHE_COUNT.search(text):
        raise BadRecord(
            "its usage counts the cache under names that no provider uses. Map each count instead"
        )
    return calls


def _fill_counts(call: Call, counts: _Counts, seen: set[str], options: ReadOptions) -> None:
    given = counts.input_tokens if counts.uncached_input_tokens is None else counts.uncached_input_tokens
    if given is None:
        raise BadRecord("its usage is missing")
    call.input_tokens, call.output_tokens = given, counts.output_tokens or 0
    if counts.input_tokens is not None:
        call.input_includes_reads = call.input_includes_writes = _includes_cache(options) is not False
    call.cache_read_tokens = counts.cache_read_tokens or 0
    call.extra_output_tokens = counts.extra_output_tokens or 0
    call.web_search_count = counts.web_search_count or 0
    short, long = counts.cache_write_short_tokens or 0, counts.cache_write_long_tokens or 0
    if counts.cache_write_tokens or short or long or not seen.isdisjoint(_CACHE_FIELDS[1:]):
        call.cache_write_tokens = total = max(counts.cache_write_tokens or 0, short + long, key=abs)
        if long or "cache_write_long_tokens" in seen:
            call.cache_write_long_tokens = long
        elif "cache_write_short_tokens" in seen:
            call.cache_write_long_tokens = total - short
    if counts.cache_read_tokens is None and "cache_read_tokens" not in seen:
        call.quirk = "cache_counts_missing"
    elif counts.output_tokens is None:
        call.quirk = "output_is_a_floor"


READER = Reader(
    name="mapped_log",
    title="any other log, through a source's `fields`",
    version=4,
    recognises=_recognises,
    read=_read,
    lines_stand_alone=True,
)
