"""OpenAI's costs: the dashboard's CSV and JSON downloads, and Admin API pages."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache, partial
from typing import Literal, NamedTuple

from msgspec import Struct

from cacheledger.files.input_file import InputFile
from cacheledger.files.table import Row, find_table
from cacheledger.readers.reader import Reader
from cacheledger.readers.reports.buckets import Period, cost_type, with_file_grouping
from cacheledger.readers.reports.openai_csv import TIMES, row_period
from cacheledger.readers.reports.pages import has_result, read_results
from cacheledger.records import BilledCost, Name, Record, TokenKind

_TOKEN_KINDS: dict[str, TokenKind] = {
    "input": "uncached_input",
    "cached input": "cache_read",
    "cache writes": "cache_write_short",
    "cache writes - 12hr": "cache_write_long",
    "output": "output",
}
# As in `priority | gpt-5.4, cached input, long context`. Audio and image items keep that word in their
# model, so that they are never taken for text at its rates.
_LINE_ITEM = re.compile(
    rf"(?:(?P<prefix>[^|]*)\|\s*)?(?P<model>[^,]+?)(?: text)?,\s*(?P<kind>{'|'.join(_TOKEN_KINDS)})"
    r"(?P<long>,\s*long context)?",
    re.IGNORECASE,
)
_TIER = re.compile(r"\b(?:batch|flex|priority|fast|ultrafast|scale)\b")
_TOKENS_BY_UNIT = {"tokens": 1, "1000_tokens": 1000}


class _Item(NamedTuple):
    model: str | None = None
    kind: TokenKind | None = None
    tier: str | None = None
    band: Literal["base", "long"] | None = None


class _Amount(Struct, gc=False):
    value: Decimal
    currency: str | None = None


class _Result(Struct, gc=False):
    amount: _Amount
    quantity: Decimal | None = None
    quantity_unit: str | None = None
    line_item: str | None = None
    project_id: str | None = None
    project_name: str | None = None
    user_id: str | None = None
    api_key_id: str | None = None


_LABELS = _Result.__struct_fields__[2:]


@lru_cache(maxsize=1024)
def _item(line_item: str | None) -> _Item:
    parts = _LINE_ITEM.fullmatch(line_item or "")
    if parts is None:
        return _Item()
    tier = _TIER.search((parts["prefix"] or "").lower())
    kind = _TOKEN_KINDS[parts["kind"].lower()]
    return _Item(parts["model"], kind, tier[0] if tier else None, "long" if parts["long"] else "base")


def _costs(period: Period, _group_by: list[str], result: _Result) -> Iterator[Record]:
    item, unit = _item(result.line_item), _TOKENS_BY_UNIT.get(result.quantity_unit or "")
    yield BilledCost(
        grouped_by="",
        platform="openai",
        provider="openai",
        model=item.model,
        workspace=result.project_id,
        user=result.user_id,
        api_key=result.api_key_id,
        service_tier=item.tier,
        context_band=item.band,
        cost_type=cost_type(result.amount.value, result.line_item, item.kind),
        token_kind=item.kind,
        token_count=round(result.quantity * unit) if item.kind and unit and result.quantity else None,
        amount=result.amount.value or Decimal(0),  # zero can be spelled 0E-6176
        currency=(result.amount.currency or "USD").upper(),
        **period,
    )
    if result.project_id and result.project_name:
        yield Name(kind="workspace", id=result.project_id, name=result.project_name)


def _row_costs(row: Row) -> Iterator[Record]:
    if row.text("amount_value") or row.text("line_item"):  # an idle day has only its times
        amount = _Amount(row.required_money("amount_value"), row.text("amount_currency"))
        yield from _costs(
            row_period(row), [], _Result(amount, row.money("quantity"), *map(row.text, _LABELS))
        )


def _read(file: InputFile) -> Iterator[Record]:
    table = find_table(file, *TIMES)
    return table.records(_row_costs) if table else read_results(file, _Result, _costs)


def _recognises(file: InputFile) -> bool:
    is_csv = find_table(file, *TIMES, "amount_value") is not None
    return is_csv or has_result(file, lambda result: "value" in result["amount"])


READER = Reader("openai_cost", "OpenAI costs", 1, _recognises, partial(with_file_grouping, read=_read))
