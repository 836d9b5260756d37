"""The LLM lines of a cloud's bill, by the column."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import UTC, date, time, timedelta
from decimal import Decimal
from functools import partial
from typing import Any

from msgspec import json

from cacheledger.files import polars as pl
from cacheledger.files.columns import Batch
from cacheledger.files.input_file import InputFile
from cacheledger.files.sifting import Sieve
from cacheledger.files.table import Column, Row
from cacheledger.readers.clouds import owners, products
from cacheledger.readers.clouds.layouts import Columns, Layout
from cacheledger.readers.embedded import cell_json
from cacheledger.readers.reports.buckets import DAY, grouping, period
from cacheledger.records import BilledCost, LeftOut, Record, RecordColumns

# Every line has these, if only as a blank, so that the lines of one export are never rivals.
_GROUPED_BY = grouping(("api_key_name", "workspace_name", "model", "service_tier", "region", "token_kind"))
_INVOICE_MONTH = re.compile(
    r"(20\d)\W?(\d)-?(\d\d)(?:[.,]0+)?"
)  # 202611, which spreadsheets take for a number
_MEASURES = ("amount", "list_amount", "token_count")
_OPTIONAL_TEXTS = ("cloud", "platform", "cost_type", "token_kind", "workspace", "deployment")


def read(layout: Layout, file: InputFile) -> Iterator[Record]:
    wanted, is_tag = layout.columns.all(), owners.TAG_COLUMN.fullmatch
    sieve = Sieve(layout.needed, wanted, is_tag, layout.searched, layout.pattern)
    for sifted in sieve.batches(file):
        if sifted.cells.is_empty():
            continue
        found = sifted.derive(partial(products.product, layout), *products.columns(layout))
        bought = pl.DataFrame(found).with_columns(_absent(found, _OPTIONAL_TEXTS))
        sieve.left_out += bought["platform"].null_count() if found else sifted.cells.height
        for cloud in bought["cloud"].filter(bought["platform"].is_not_null()).unique() if found else ():
            is_kept = bought["platform"].is_not_null() & bought["cloud"].eq_missing(cloud)
            batch = Batch(sifted.table, sifted.cells.filter(is_kept))
            lines = _lines(cloud, layout.columns, batch, bought.filter(is_kept).to_dict())
            yield RecordColumns(kind=BilledCost, frame=lines)
    yield LeftOut(line_count=sieve.left_out)


def _lines(cloud: str | None, named: Columns, batch: Batch, bought: dict[str, pl.Series]) -> pl.DataFrame:
    tag_columns = owners.tag_columns(named, batch.table.names)
    owned_by = (named.billing_account, named.sub_account, named.resource, named.principal)
    fields = (
        bought
        | batch.derive(partial(_dates, named), named.start, named.end, named.billing_period)
        | batch.derive(partial(owners.owner, cloud, named), *owned_by)
        | batch.derive(partial(owners.tags, named, tag_columns), named.team, *tag_columns)
        | _amounts(named, batch, bought["cost_type"] == "credit")
        | {"credit": _credits(named.credits, batch), "grouped_by": _GROUPED_BY}
        | counted(batch, named.quantity, bought)
    )
    lines = batch.select(fields | {"currency": batch.label(named.currency).str.to_uppercase()})
    deployment = pl.when(cost_type="capacity", cloud="azure").then(pl.col("deployment").str.to_lowercase())
    lines = lines.with_columns(pl.col(pl.Null).cast(pl.String), *_absent(fields, _OPTIONAL_TEXTS))
    lines = lines.with_columns(workspace=pl.coalesce(deployment, "workspace"))
    credits = as_credits(lines.filter(pl.col("credit") != 0).with_columns(amount="credit"), pl.lit(True))
    return settled(pl.concat([lines, credits]).drop("cloud", "deployment", "credit"))


def counted(batch: Batch, column: Column, bought: dict[str, pl.Series]) -> dict[str, Any]:
    """Tokens, from a quantity in thousands or millions."""
    if "unit_tokens" not in bought:
        return {"token_count": pl.lit(None, pl.Int64)}
    tokens = batch.quantity(column).cast(pl.Float64) * bought["unit_tokens"]
    return {"token_count": tokens.round().cast(pl.Int64, strict=False)}


def settled(lines: pl.DataFrame) -> pl.DataFrame:
    """A correction cancels its line with a negative one. What is still negative after that is a credit."""
    lines = lines.drop("unit_tokens", strict=False)
    is_negative = (pl.col("amount") < 0) | (pl.col("token_count") < 0).fill_null(False)
    if lines.filter(is_negative, cost_type="tokens").height:
        sums = [pl.when(pl.col(name).null_count() == 0).then(pl.col(name).sum()) for name in _MEASURES]
        same = lines.drop("line", *_MEASURES).columns
        lines = lines.group_by(same, maintain_order=True).agg(pl.col("line").first(), *sums)
    return as_credits(lines, is_negative | (pl.col("cost_type") == "credit"))


def as_credits(lines: pl.DataFrame, where: pl.Expr) -> pl.DataFrame:
    return lines.with_columns(
        pl.when(~where).then(pl.col("token_kind", "token_count", "list_amount")).name.keep(),
        cost_type=pl.when(where).then(pl.lit("credit")).otherwise("cost_type"),
    )


def _absent(fields: dict[str, Any], names: tuple[str, ...]) -> list[pl.Expr]:
    return [pl.lit(None, pl.String).alias(name) for name in names if name not in fields]


def _dates(named: Columns, row: Row) -> dict[str, Any]:
    start = row.required_instant(named.start)
    end = row.instant(named.end) or start + DAY
    if start.astimezone(UTC).time() == time():  # a UTC day, whatever zone it is written in
        start = start.astimezone(UTC)
    if month := _INVOICE_MONTH.fullmatch(row.label(named.billing_period) or ""):
        billed = date(int(month[1] + month[2]), int(month[3]), 1)
    else:  # a month that begins at local midnight may begin on the day before in UTC
        stated = row.instant(named.billing_period)
        billed = (stated + DAY if stated else start).date().replace(day=1)
    # A purchase begins and ends at the same moment.
    return {**period(start, end if end != start else start + timedelta(hours=1)), "billing_period": billed}


def _amounts(named: Columns, batch: Batch, is_credit: pl.Series) -> dict[str, Any]:
    amount, net = batch.money(named.amount, is_required=True), batch.money(named.net_amount)
    listed = batch.money(named.list_amount)
    listed = listed.set(listed == 0, None)  # Marketplace lines have no public price
    if net.is_null().all():
        return {"amount": amount, "list_amount": listed}
    # The net amounts hold every discount already, so a discount's own line has none.
    is_discount = is_credit & batch.text(named.line_type).str.contains("Discount")
    net = net.set(net.is_null() & is_discount, 0)
    return {"amount": net.fill_null(amount), "list_amount": listed.fill_null(amount)}


def _credits(column: Column, batch: Batch) -> pl.Series:
    """Their sum, which a query may have worked out already."""

    def total(row: Row) -> dict[str, str]:
        credits = json.decode(cell_json(row, column)) if row.label(column) else []
        return {"total": f"{sum((Decimal(str(each['amount'] or 0)) for each in credits), Decimal()):f}"}

    if not batch.text(column).str.starts_with("[").any():
        return batch.money(column)
    totals = batch.derive(total, column).get("total", batch.text(()))
    return totals.cast(pl.Decimal(38, 14))
