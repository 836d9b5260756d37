"""Pages of Anthropic's Claude Code usage report: a day's tokens for each user or key, and each model."""

from collections.abc import Iterator
from datetime import UTC, datetime
from decimal import Decimal

from msgspec import Raw, Struct, json

from cacheledger.files.input_file import InputFile
from cacheledger.readers.reader import Reader
from cacheledger.readers.reports.buckets import DAY, grouping, period
from cacheledger.readers.reports.pages import has_bucket
from cacheledger.records import Record, UsageBucket

_GROUPED_BY = grouping(("api_key_name", "user", "model"))


class _Tokens(Struct, gc=False):
    input: int
    output: int
    cache_read: int
    cache_creation: int


class _Estimate(Struct, gc=False):
    amount: Decimal  # cents
    currency: str = "USD"


class _ModelUsage(Struct, gc=False):
    model: str
    tokens: _Tokens
    estimated_cost: _Estimate | None = None


class _Actor(Struct, gc=False):
    email_address: str | None = None
    api_key_name: str | None = None


class _ActorDay(Struct, gc=False):
    date: str
    actor: _Actor
    model_breakdown: list[_ModelUsage]
    customer_type: str | None = None


class _Page(Struct):
    data: list[Raw] | None = None


def _buckets(text: Raw | bytes) -> Iterator[Record]:
    day = json.decode(text, type=_ActorDay, strict=False)
    start = datetime.fromisoformat(day.date).replace(tzinfo=UTC)
    for usage in day.model_breakdown:
        cost = usage.estimated_cost
        yield UsageBucket(
            grouped_by=_GROUPED_BY,
            platform="anthropic",
            agent="claude_code",
            model=usage.model,
            user=day.actor.email_address,
            api_key=day.actor.api_key_name,
            input_tokens=usage.tokens.input,
            cache_read_tokens=usage.tokens.cache_read,
            cache_write_tokens=usage.tokens.cache_creation,
            output_tokens=usage.tokens.output,
            reported_cost_usd=cost.amount.scaleb(-2) if cost and cost.currency.upper() == "USD" else None,
            is_subscription=day.customer_type == "subscription",
            **period(start, start + DAY),
        )


def _read(file: InputFile) -> Iterator[Record]:
    return file.json(_Page, lambda page: file.each([file.text] if page.data is None else page.data, _buckets))


READER = Reader(
    "claude_code_report",
    "Claude Code usage report pages",
    1,
    lambda file: has_bucket(file, lambda day: "actor" in day and "model_breakdown" in day),
    _read,
)
