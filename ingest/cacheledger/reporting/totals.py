"""Usage summed by any of its dimensions."""

from collections.abc import Sequence

import duckdb
from duckdb import DuckDBPyConnection

from cacheledger.errors import OutdatedMartsError
from cacheledger.reporting.output import Result, query
from cacheledger.reporting.slices import PERIODS, Filters, expression, usage_with
from cacheledger.sql import quoted

_SUMS = """
    request_count uncached_input_tokens cache_read_tokens cache_write_tokens total_input_tokens output_tokens
    input_cost_usd output_cost_usd storage_cost_usd tool_cost_usd unitemised_cost_usd cost_usd
    no_cache_input_cost_usd read_savings_usd write_premium_usd net_savings_usd unpriced_tokens
    read_back_tokens wasted_tokens open_tokens unknown_tokens wasted_usd unknown_usd idle_storage_usd
"""
HAS_UNPRICED_WRITES = "cache_write_tokens > 0 and wasted_usd is null"
LACKS_CACHE_COUNTS = "cache_read_tokens + cache_write_tokens is null"
_BILLING = "case when cost_basis = 'subscription' then 'subscription' else 'per_token' end"


def totals(db: DuckDBPyConnection, by: Sequence[str], filters: Filters) -> Result:
    """Usage on a flat plan gets rows of its own, because its dollars are not billed."""
    keys = {column: expression(column) for column in by}
    if _has_plan_usage(db, filters) and "cost_basis" not in by:
        keys["billing"] = _BILLING
    order = [*(name for name in keys if name in PERIODS), "sum(cost_usd) desc nulls last", *map(quoted, keys)]
    return query(
        db,
        f"""select
            {"".join(f"{sql} as {quoted(name)}, " for name, sql in keys.items())}
            {", ".join(f"sum({name}) as {name}" for name in _SUMS.split())},
            hit_rate(cache_read_tokens, total_input_tokens) as cache_hit_rate,
            sum(net_savings_usd) / nullif(sum(no_cache_input_cost_usd), 0) as savings_rate,
            bool_or(is_estimate) as is_estimate,
            count(request_count) < count(*) as lacks_request_counts,
            bool_or({HAS_UNPRICED_WRITES}) as has_unpriced_writes,
            count(cache_read_tokens) < count(*) as lacks_read_counts,
            bool_or({LACKS_CACHE_COUNTS}) as lacks_cache_counts,
            string_agg(distinct cost_basis, ', ' order by cost_basis) filter (cost_usd is not null)
                as cost_bases,
            min(usage_date) as first_date,
            max(usage_date) as last_date
        from {usage_with([*by, *filters.values])} where {filters.sql}
        group by all having count(*) > 0 order by {", ".join(order)}""",
    )


def _has_plan_usage(db: DuckDBPyConnection, filters: Filters) -> bool:
    try:
        return bool(
            db.execute(f"select 1 from {filters.usage} where cost_basis = 'subscription' limit 1").fetchall()
        )
    except (duckdb.CatalogException, duckdb.BinderException):
        raise OutdatedMartsError from None
