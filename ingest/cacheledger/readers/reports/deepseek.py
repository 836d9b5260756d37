"""DeepSeek's export: an amount file with one row for each kind of count, and a cost file."""

from collections.abc import Iterator

from cacheledger.errors import BadRecord
from cacheledger.files.input_file import InputFile
from cacheledger.files.table import Row, find_table, require_table
from cacheledger.readers.reader import Reader
from cacheledger.readers.reports.buckets import DAY, Period, cost_type, grouping, period
from cacheledger.records import BilledCost, Record, UsageBucket

_START = ("start_time_iso", "utc_date")
_USAGE_COLUMNS = (_START, "model", "api_key_name", "type", "amount")
_COST_COLUMNS = (_START, "model", "wallet_type", "cost")
_FIELD_BY_TYPE = {
    "input_cache_miss_tokens": "input_tokens",
    "input_cache_hit_tokens": "cache_read_tokens",
    "output_tokens": "output_tokens",
    "request_count": "request_count",
}
_BY_KEY_AND_MODEL = grouping(("api_key_name", "model"))


def _period(row: Row) -> Period:
    start = row.required_instant(_START)
    return period(
        start, row.required_instant("end_time_iso") if row.table.has("end_time_iso") else start + DAY
    )


def _read_usage(file: InputFile) -> Iterator[Record]:
    buckets: dict[tuple[object, ...], UsageBucket] = {}

    def add(row: Row) -> tuple[()]:
        field = _FIELD_BY_TYPE.get((row.text("type") or "").lower())
        if field is None:
            raise BadRecord(f"`type` is none of {', '.join(_FIELD_BY_TYPE)}")
        count, when = row.required_count("amount"), _period(row)
        account, model, api_key = row.text("user_id"), row.text("model"), row.text("api_key_name")
        key = (when["period_start"], when["period_end"], account, model, api_key)
        if key not in buckets:
            buckets[key] = UsageBucket(
                line=row.line,
                grouped_by=_BY_KEY_AND_MODEL,
                platform="deepseek",
                provider="deepseek",
                account=account,
                model=model,
                api_key=api_key,
                **when,
            )
        setattr(buckets[key], field, (getattr(buckets[key], field) or 0) + count)
        return ()

    yield from require_table(file, *_USAGE_COLUMNS).records(add)
    yield from buckets.values()


def _cost(row: Row) -> Iterator[Record]:
    amount, currency = row.required_money("cost"), row.text("currency")
    if currency is None:
        raise BadRecord("`currency` is blank, and DeepSeek bills in both yuan and dollars")
    yield BilledCost(
        grouped_by="model",
        platform="deepseek",
        provider="deepseek",
        account=row.text("user_id"),
        model=row.text("model"),
        cost_type=cost_type(amount, None, None),
        amount=amount,
        currency=currency.upper(),
        **_period(row),
    )


USAGE_READER = Reader(
    "deepseek_usage",
    "DeepSeek usage",
    1,
    lambda file: find_table(file, *_USAGE_COLUMNS) is not None,
    _read_usage,
)
COST_READER = Reader(
    "deepseek_cost",
    "DeepSeek costs",
    1,
    lambda file: find_table(file, *_COST_COLUMNS) is not None,
    lambda file: require_table(file, *_COST_COLUMNS, "currency").records(_cost),
)
