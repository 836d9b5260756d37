"""The alerts that `check` prints: the latest of fct_alerts, and hit rates below a given minimum."""

from datetime import UTC, datetime

from duckdb import DuckDBPyConnection

from cacheledger.reporting.output import Row, query
from cacheledger.reporting.slices import Filters

ALERT_DIMENSIONS = ("team", "model")
_SMALL_SHARE = 0.01


def latest_alerts(db: DuckDBPyConnection, filters: Filters) -> list[Row]:
    values = {name: chosen for name, chosen in filters.values.items() if name in ALERT_DIMENSIONS}
    return query(
        db,
        f"""from fct_alerts
        where {Filters(values=values).sql}
            and (alert in ('stale_source', 'bills_disagree') or coalesce(alert_date >= ?, is_recent))
        order by alert_date desc, alert, team, model, subject""",
        [filters.since],
    ).rows


def low_hit_rates(db: DuckDBPyConnection, filters: Filters, minimum: float, least_tokens: int) -> list[Row]:
    """Needs no history. What cannot be judged is an alert too, so that a broken pipeline never passes."""
    workloads = _workloads(db, filters, least_tokens)
    if not workloads:
        nothing = {"last_date": datetime.now(UTC).date(), "team": None, "model": None, "workload": None}
        return [_alert(nothing, minimum, "No usage with input tokens matches, so the hit rate is unknown.")]
    return [
        _alert(workload, minimum, _shortfall(workload, minimum))
        for workload in workloads
        if workload["hit_rate"] is None or workload["hit_rate"] < minimum
    ]


def _workloads(db: DuckDBPyConnection, filters: Filters, least_tokens: int) -> list[Row]:
    """Each is judged alone, so that a large one cannot hide another. The small ones are judged together."""
    enough_tokens = f"least({least_tokens}, {_SMALL_SHARE} * (select sum(total_input_tokens) from recent))"
    return query(
        db,
        f"""with dated as (
            select
                *,
                max(usage_date) over (partition by source) as source_end,
                max(usage_date) over () as last_end
            from {filters.usage} where total_input_tokens is distinct from 0
        ),
        recent as (
            from dated
            where {bool(filters.since)} or (usage_date >= source_end - 2 and source_end >= last_end - 30)
        ),
        sized as (
            select
                *,
                sum(total_input_tokens) over (partition by team, model, workload) < {enough_tokens}
                    as is_small
            from recent
        )
        select
            if(is_small, null, team) as team,
            if(is_small, null, model) as model,
            if(is_small, 'small workloads together', workload) as workload,
            min(usage_date) as first_date,
            max(usage_date) as last_date,
            hit_rate(cache_read_tokens, total_input_tokens) as hit_rate,
            count(cache_read_tokens) < count(*) as lacks_read_counts
        from sized
        group by 1, 2, 3
        having coalesce(sum(total_input_tokens) >= {enough_tokens}, true)
        order by 1, 2, 3""",
    ).rows


def _shortfall(workload: Row, minimum: float) -> str:
    if workload["hit_rate"] is None:
        return "The source gives no cache counts, so the hit rate is unknown."
    floor = " Some of this usage has no cache counts, so that is a floor." * workload["lacks_read_counts"]
    return (
        f"The hit rate since {workload['first_date']} is {workload['hit_rate']:.1%}, "
        f"below the minimum of {minimum * 100:g}%.{floor}"
    )


def _alert(workload: Row, minimum: float, message: str) -> Row:
    """In the columns of fct_alerts."""
    hit_rate = workload.get("hit_rate")
    return {
        "alert_date": workload["last_date"],
        "alert": "low_hit_rate",
        "team": workload["team"],
        "model": workload["model"],
        "subject": workload["workload"],
        "observed": hit_rate and round(hit_rate, 6),
        "expected": minimum,
        "message": message,
        "is_recent": True,
    }
