"""The usage and cost CSVs of Anthropic's Console. They name keys and workspaces; the API gives ids."""

import re
from collections.abc import Callable, Iterable, Iterator
from datetime import timedelta
from functools import partial
from typing import Any

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.files.table import Column, Row, find_table, require_table
from cacheledger.readers.reader import Reader
from cacheledger.readers.reports.anthropic_terms import TOKEN_KINDS, context_band
from cacheledger.readers.reports.buckets import DAY, afresh, cost_type, grouping, period
from cacheledger.records import BilledCost, Name, Record, UsageBucket

_DATE, _MODEL = "usage_date_utc", ("model_version", "model")
_UNCACHED, _READ = "usage_input_tokens_no_cache", "usage_input_tokens_cache_read"
_SHORT_WRITE, _LONG_WRITE = "usage_input_tokens_cache_write_5m", "usage_input_tokens_cache_write_1h"
_OUTPUT = "usage_output_tokens"
_COLUMN_BY_DIMENSION: dict[str, Column] = {
    "api_key_name": "api_key",
    "workspace_name": "workspace",
    "model": _MODEL,
    "service_tier": "usage_type",
    "context_band": "context_window",
    "region": "inference_geo",
    "speed": "speed",
    "token_kind": "token_type",
}
_HOURLY_MIDNIGHT = re.compile(r"\d{4}-\d\d-\d\d 00:00")  # as the Console itself writes it
_Shared = dict[str, Any]  # the fields that usage and costs have in common


def _read(
    convert: Callable[[Row, _Shared], Iterable[Record]], needed: tuple[Column, ...], file: InputFile
) -> Iterator[Record]:
    table, width = require_table(file, _DATE, *needed), _bucket_width(file)
    grouped_by = grouping(name for name, column in _COLUMN_BY_DIMENSION.items() if table.has(column))
    return table.records(lambda row: convert(row, _shared(row, width, grouped_by)))


def _bucket_width(file: InputFile) -> timedelta:
    """The whole file decides, because a spreadsheet saves an hourly export's midnight as a bare date."""
    width, previous = DAY, None
    for row in require_table(afresh(file), _DATE).rows():
        if (text := row.text(_DATE)) == previous:
            continue
        previous = text
        try:
            start = row.required_instant(_DATE)
        except BadRecord:
            continue
        if start.minute:
            return timedelta(minutes=1)
        if start.hour or _HOURLY_MIDNIGHT.fullmatch(str(text)):
            width = timedelta(hours=1)
    return width


def _shared(row: Row, width: timedelta, grouped_by: str) -> _Shared:
    start, tier = row.required_instant(_DATE), (_label(row, "usage_type") or "").lower()
    return {
        **period(start, start + width),
        "grouped_by": grouped_by,
        "platform": "anthropic",
        "provider": "anthropic",
        "model": _label(row, _MODEL),
        "api_key": _label(row, "api_key"),
        "workspace": _label(row, "workspace"),
        "service_tier": "batch" if "batch" in tier else "standard" if tier == "message" else tier or None,
        "context_band": context_band(row.text("context_window")),
        "region": _label(row, "inference_geo"),
        "speed": _label(row, "speed"),
    }


def _label(row: Row, column: Column) -> str | None:
    text = row.text(column)
    return None if text == "--" else text


def _usage(row: Row, shared: _Shared) -> Iterator[Record]:
    long_writes = row.required_count(_LONG_WRITE)
    yield UsageBucket(
        input_tokens=row.required_count(_UNCACHED),
        cache_read_tokens=row.required_count(_READ),
        cache_write_tokens=row.required_count(_SHORT_WRITE) + long_writes,
        cache_write_long_tokens=long_writes,
        output_tokens=row.required_count(_OUTPUT),
        web_search_count=row.count("web_search_count") or 0,
        **shared,
    )


def _cost(row: Row, shared: _Shared) -> Iterator[Record]:
    amount, kind = row.required_money("cost_usd"), TOKEN_KINDS.get((row.text("token_type") or "").lower())
    yield BilledCost(
        amount=amount,
        list_amount=row.money("list_price_usd"),
        cost_type=cost_type(amount, _label(row, "cost_type"), kind),
        token_kind=kind,
        **shared,
    )
    if (key_id := _label(row, "api_key_id")) and shared["api_key"]:
        yield Name(kind="api_key", id=key_id, name=shared["api_key"])


USAGE_READER = Reader(
    "anthropic_console_usage",
    "Anthropic Console usage",
    1,
    lambda file: find_table(file, _DATE, (_UNCACHED, _READ, _OUTPUT)) is not None,
    partial(_read, _usage, (_UNCACHED, _SHORT_WRITE, _LONG_WRITE, _READ, _OUTPUT)),
)
COST_READER = Reader(
    "anthropic_console_cost",
    "Anthropic Console costs",
    1,
    lambda file: find_table(file, _DATE, ("cost_usd", "token_type")) is not None,
    partial(_read, _cost, ("cost_usd",)),
)
