"""The three daily marts, summed by any of their keys."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from duckdb import DuckDBPyConnection

from cacheledger.reporting.output import Result, query

GROUPINGS = {
    "team": ("team", "team"),
    "model": ("model", "model"),
    "provider": ("provider", "provider"),
    "platform": ("platform", "platform"),
    "cost_basis": ("cost_basis", "cost_basis"),
    "day": ("usage_date", "usage_date"),
    "week": ("week", "cast(date_trunc('week', usage_date) as date)"),
    "month": ("month", "cast(date_trunc('month', usage_date) as date)"),
}
_PERIODS = ("day", "week", "month")
_SUMS = """
    request_count uncached_input_tokens cache_read_tokens cache_write_tokens total_input_tokens output_tokens
    input_cost_usd output_cost_usd storage_cost_usd tool_cost_usd unitemised_cost_usd cost_usd
    no_cache_input_cost_usd read_savings_usd write_premium_usd net_savings_usd unpriced_tokens
    read_back_tokens wasted_tokens open_tokens unknown_tokens wasted_usd unknown_usd idle_storage_usd
"""
_CONDITIONS = {
    "since": "usage_date >= $since",
    "until": "usage_date <= $until",
    "teams": "list_contains($teams, team)",
    "models": "list_contains($models, model)",
}
DAILY_MARTS = """
    select
        *,
        cache_write_tokens > 0 and wasted_usd is null as has_unpriced_writes,
        cache_read_tokens + cache_write_tokens is null as lacks_cache_counts
    from (
        select hit.* exclude (is_estimate), savings.*, waste.* exclude (cache_write_tokens)
        from fct_cache_hit_rate as hit
        join fct_cache_savings as savings using (usage_date, team, provider, platform, model, cost_basis)
        join fct_wasted_writes as waste using (usage_date, team, provider, platform, model, cost_basis)
    )
"""


@dataclass(frozen=True)
class Filters:
    since: date | None = None
    until: date | None = None  # the last day shown
    teams: Sequence[str] = ()
    models: Sequence[str] = ()

    @property
    def parameters(self) -> dict[str, object]:
        """Only those that are set, because a query with any is planned twice."""
        return {name: value for name, value in vars(self).items() if value}

    @property
    def sql(self) -> str:
        return " and ".join(_CONDITIONS[name] for name in self.parameters) or "true"


def totals(db: DuckDBPyConnection, by: Sequence[str], filters: Filters) -> Result:
    """Usage on a flat plan gets rows of its own, because its dollars are not billed."""
    keys = [f"{expression} as {name}" for name, expression in map(GROUPINGS.__getitem__, by)]
    names = [GROUPINGS[key][0] for key in by]
    plans = f"select 1 from fct_cache_savings where cost_basis = 'subscription' and {filters.sql} limit 1"
    if "cost_basis" not in by and db.execute(plans, filters.parameters).fetchall():
        keys.append(
            "case when cost_basis = 'subscription' then 'subscription' else 'per_token' end as billing"
        )
        names.append("billing")
    order = [GROUPINGS[key][0] for key in by if key in _PERIODS] + ["sum(cost_usd) desc nulls last", *names]
    return query(
        db,
        f"""select
            {"".join(f"{key}, " for key in keys)}
            {", ".join(f"sum({name}) as {name}" for name in _SUMS.split())},
            sum(cache_read_tokens) / nullif(sum(total_input_tokens), 0) as cache_hit_rate,
            sum(net_savings_usd) / nullif(sum(no_cache_input_cost_usd), 0) as savings_rate,
            bool_or(is_estimate) as is_estimate,
            count(request_count) < count(*) as lacks_request_counts,
            bool_or(has_unpriced_writes) as has_unpriced_writes,
            count(cache_read_tokens) < count(*) as lacks_read_counts,
            bool_or(lacks_cache_counts) as lacks_cache_counts,
            string_agg(distinct cost_basis, ', ' order by cost_basis) filter (cost_usd is not null)
                as cost_bases,
            min(usage_date) as first_date,
            max(usage_date) as last_date
        from ({DAILY_MARTS}) where {filters.sql}
        group by all having count(*) > 0 order by {", ".join(order)}""",
        filters.parameters,
    )
