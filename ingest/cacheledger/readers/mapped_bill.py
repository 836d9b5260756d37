"""Any other bill, read through a source's `fields` that has an `amount`."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import partial
from typing import Any

from msgspec import json

from cacheledger.errors import BadFile, BadRecord
from cacheledger.files import polars as pl
from cacheledger.files.columns import Batch
from cacheledger.files.input_file import InputFile
from cacheledger.files.sifting import Sieve, has_columns
from cacheledger.files.table import Row
from cacheledger.readers.clouds import lines, products, skus
from cacheledger.readers.paths import logged_time
from cacheledger.readers.reader import Reader
from cacheledger.readers.reports.buckets import DAY, period, with_grouping
from cacheledger.records import BilledCost, Record, RecordColumns, TokenKind

_AS_WRITTEN = ("platform", "account", "workspace", "api_key", "user", "team", "project", "currency")
_PRODUCT = ("sku", "model", "token_kind", "unit", "line_type", "service_tier", "region")
_FIELDS = ("timestamp", "ended_at", "amount", "list_amount", "quantity", *_PRODUCT, *_AS_WRITTEN)
_OWN_KINDS = (*TokenKind.__args__, "storage", "web_search", "fee", "capacity", "credit")  # type: ignore[attr-defined]


def is_bill(fields: dict[str, str] | None) -> bool:
    return "amount" in (fields or {})


def mistake(fields: dict[str, str]) -> str | None:
    for name in fields:
        if name not in _FIELDS and not name.startswith("tag:"):
            close = get_close_matches(name, _FIELDS, 1)
            hint = f" (did you mean `{close[0]}`?)" if close else ""
            return f"is for a bill, as it has `amount`, and a bill has no field called `{name}`{hint}"
    if "timestamp" not in fields:
        return "needs `timestamp`"
    if "quantity" in fields and fields.keys().isdisjoint(("sku", "token_kind")):
        return "needs `token_kind` or `sku`, to say what its `quantity` counts"
    return None


def _recognises(file: InputFile) -> bool:
    fields = file.options.fields or {}
    return is_bill(fields) and has_columns(file, [fields["timestamp"], fields["amount"]])


def _read(file: InputFile) -> Iterator[Record]:
    fields = file.options.fields or {}
    for path in fields.values():
        if not has_columns(file, [path]):
            raise BadFile(f"it has no column `{path}`. Correct the source's fields.")
    sieve = Sieve([fields["timestamp"], fields["amount"]], list(fields.values()))
    frames = [_lines(fields, batch) for batch in sieve.batches(file) if batch.cells.height]
    if frames:
        frame = lines.settled(pl.concat(frames, how="diagonal_relaxed"))
        yield RecordColumns(kind=BilledCost, frame=with_grouping(frame))


def _lines(fields: dict[str, str], batch: Batch) -> "pl.DataFrame":
    column = dict.fromkeys(_FIELDS, ()) | fields
    tags = {name.removeprefix("tag:"): path for name, path in fields.items() if name.startswith("tag:")}
    bought = batch.derive(partial(_product, fields), *(column[name] for name in _PRODUCT))
    return batch.select(
        {"token_kind": pl.lit(None, pl.String)}
        | bought
        | batch.derive(partial(_period, fields), column["timestamp"], column["ended_at"])
        | batch.derive(partial(_tags, tags), *tags.values())
        | lines.counted(batch, column["quantity"], bought)
        | {name: batch.label(column[name]) for name in _AS_WRITTEN}
        | {"amount": batch.money(column["amount"], is_required=True)}
        | {"list_amount": batch.money(column["list_amount"])}
    )


def _product(fields: dict[str, str], row: Row) -> dict[str, Any]:
    cell = {name: row.label(fields.get(name, ())) for name in _PRODUCT}
    name = " ".join(filter(None, (cell["sku"], cell["token_kind"])))
    sku = skus.meaning("", "", name)
    if cell["token_kind"] in _OWN_KINDS:
        sku = replace(skus.meaning("", "", cell["sku"] or ""), kind=str(cell["token_kind"]))
    found = products.sku_fields(name, sku, cell["unit"], cell["line_type"] or "")
    stated = {name: cell[name] for name in ("model", "service_tier", "region") if name in fields}
    return found | {"sku": name or None, "model": sku.model if cell["sku"] else None} | stated


def _period(fields: dict[str, str], row: Row) -> dict[str, Any]:
    # A bare date is the bill's own day, whatever the time zone.
    def time(name: str) -> Any:
        path = fields.get(name, "")
        return row.instant(path) if ":" not in (row.text(path) or "") else logged_time(path, row)

    if not (start := time("timestamp")):
        raise BadRecord("its timestamp is missing")
    return {**period(start, time("ended_at") or start + DAY)}


def _tags(paths: dict[str, str], row: Row) -> dict[str, Any]:
    tags = {name: value for name, path in paths.items() if (value := row.label(path))}
    return {"tags": json.encode(tags).decode() if tags else None}


READER = Reader("mapped_bill", "any other bill, likewise", 1 + skus.SEEDS_VERSION, _recognises, _read)
