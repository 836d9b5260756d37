"""Why cost changed from one period to the next.

`compare`'s effects cannot be summed, so its model is run here for each period that the page offers: for all
usage, and for each team, model and so on.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from duckdb import DuckDBPyConnection

from cacheledger.reporting.comparison import EFFECTS_MODEL, MEANINGS, MEASURES
from cacheledger.reporting.page.detail import Columns, Detail
from cacheledger.reporting.slices import Filters

EFFECTS = MEANINGS
_MOST_COMPARISONS = 20_000
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """Dates that the page offers. The period before them ends the day before `first`."""

    kind: str
    first: date
    last: date
    before: date | None  # its first day, if the page has all of it


def spans(periods: Columns) -> list[Span]:
    starts, ends = set(periods["first"]), set(periods["last"])
    return [
        Span(kind, first, last, first - length if first - length in starts else None)
        for kind, first, length in _candidates(sorted(starts, reverse=True), max(ends, default=date.min))
        if first in starts and (last := first + length - _DAY) in ends
    ]


def _candidates(starts: Sequence[date], end: date) -> Iterator[tuple[str, date, relativedelta]]:
    for days in (30, 7) if starts else ():
        yield "latest", end - (days - 1) * _DAY, relativedelta(days=days)
    yield from (("month", day, relativedelta(months=1)) for day in starts if day.day == 1)
    yield from (("week", day, relativedelta(days=7)) for day in starts if day.weekday() == 0)
    yield from (("day", day, relativedelta(days=1)) for day in starts)


def effects(
    db: DuckDBPyConnection, filters: Filters, detail: Detail, usage: Columns, offered: Sequence[Span]
) -> str:
    """A row for each span, billing, and value of a dimension. An empty dimension stands for all usage."""
    db.execute("create or replace temp table spans (span integer, before date, first date, last date)")
    dates = [f"({n}, '{s.before}', '{s.first}', '{s.last}')" for n, s in enumerate(offered) if s.before]
    if dates:
        db.execute(f"insert into spans values {', '.join(dates)}")
    scopes = [
        f"{{'dimension': '{name}', 'value': coalesce({name}, '')}}"
        for name in _scopes(detail, usage, offered)
    ]
    sums = ", ".join(f"sum({name}) as {name}" for name in MEASURES.split())
    model = re.sub(r"\{\{ ref\(.*\) \}\}", "compared", EFFECTS_MODEL.read_text(encoding="utf-8"))
    return f"""
        with days as (
            select
                scope, usage_date, platform, model, service_tier, region, cost_basis,
                total_input_tokens > 0 as has_input, cost_usd > 0 as is_charge, {sums}
            from (
                select *, unnest([{", ".join(["{'dimension': '', 'value': ''}", *scopes])}]) as scope
                from {filters.usage}
            )
            group by all
        ),
        span_days as (
            select span, first, before + cast(unnest(range(last - before + 1)) as integer) as usage_date
            from spans
        ),
        compared as (
            select
                *, cost_basis = 'subscription' as is_plan, usage_date >= first as is_after,
                hash(span, is_plan, scope) as comparison
            from days join span_days using (usage_date)
        )
        select
            scope.dimension, scope.value, is_plan, span,
            {", ".join(f"sum(usd) filter (effect = '{name}') as {name}_usd" for name in EFFECTS)}
        from ({model})
        join (select distinct comparison, span, is_plan, scope from compared) using (comparison)
        group by all order by all"""


def _scopes(detail: Detail, usage: Columns, offered: Sequence[Span]) -> Iterator[str]:
    room = _MOST_COMPARISONS // max(sum(span.before is not None for span in offered), 1)
    for name in detail.dimensions:
        if 1 < (size := len(set(usage[name]))) <= room:
            room -= size
            yield name
