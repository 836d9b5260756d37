"""How finely the page holds usage, and how rows are summed to that detail."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from duckdb import DuckDBPyConnection

from cacheledger.reporting.slices import WORKLOAD_KEYS, Filters

Columns = dict[str, Sequence[Any]]  # a table, stored by column

# In the order in which the page offers them.
DIMENSIONS = (
    *("team", "model", "workload", "project", "user_name", "api_key", "agent", "client_version"),
    *("provider", "platform", "source", "account", "workspace", "service_tier", "region", "cost_basis"),
)
# A week is cut where a month ends, so that months stay exact.
_PERIOD_STARTS = {
    "day": "usage_date",
    "week": "greatest(date_trunc('week', usage_date), date_trunc('month', usage_date))",
    "month": "date_trunc('month', usage_date)",
}
_MOST_ROWS = 40_000  # so that the page can be mailed, and is quick


@dataclass(frozen=True)
class Detail:
    grain: str
    dimensions: Sequence[str]
    left_out: Sequence[str] = ()  # dimensions with too many values

    @property
    def period(self) -> str:
        """The first day of the period that holds `usage_date`."""
        return f"cast({_PERIOD_STARTS[self.grain]} as date)"

    def summed(self, rows: str, measures: str, *keys: str, by: Sequence[str] = ()) -> str:
        """As in `--where`, usage that lacks a dimension has an empty value."""
        labels = [f"coalesce({name}, '') as {name}" for name in by or self.dimensions]
        sums = [f"sum({name}) as {name}" for name in measures.split()]
        selected = ", ".join([*labels, *keys, f"{self.period} as period", *sums])
        return f"select {selected} from {rows} group by all order by all"


def choose_detail(db: DuckDBPyConnection, filters: Filters, allowed: Sequence[str]) -> Detail:
    """Days become weeks and then months. If that is not enough, the finest dimensions go, one by one."""
    keys = ", ".join(WORKLOAD_KEYS)
    labels = f"(select distinct {', '.join(allowed)} from {filters.usage})"
    counts = (f"if(max({name}) != '', count(distinct ({keys}, {name})), 0)" for name in allowed)
    slices = dict(
        zip(allowed, db.sql(f"select {', '.join(counts)} from {labels}").fetchall()[0], strict=True)
    )
    kept = [name for name in allowed if slices[name] or name in WORKLOAD_KEYS]
    finest = sorted((name for name in kept if slices[name] > slices["workload"]), key=lambda n: -slices[n])
    for left_out in (finest[:count] for count in range(len(finest) + 1)):
        for grain in _PERIOD_STARTS:
            detail = Detail(grain, [name for name in kept if name not in left_out], left_out)
            if _row_count(db, filters, detail) <= _MOST_ROWS:
                return detail
    return detail


def _row_count(db: DuckDBPyConnection, filters: Filters, detail: Detail) -> int:
    usage = f"select distinct {detail.period}, {', '.join(detail.dimensions)} from {filters.usage}"
    parts = f"""select distinct {detail.period}, {", ".join(WORKLOAD_KEYS)}, part_name
        from {filters.by_workload("fct_prompt_parts")}"""
    # A part's row is a fifth as wide.
    sql = f"select (select count(*) from ({usage})) + (select count(*) from ({parts})) // 5"
    return int(db.execute(sql).fetchall()[0][0])


def columns(db: DuckDBPyConnection, sql: str) -> Columns:
    """Money goes as whole billionths of a dollar, which JavaScript adds without rounding."""
    rows = db.sql(sql)
    exact = (
        f"cast({name} * 1000000000 as hugeint)" if name.endswith("_usd") else name for name in rows.columns
    )
    values = list(zip(*rows.project(", ".join(exact)).fetchall(), strict=True))
    return dict(zip(rows.columns, values or [()] * len(rows.columns), strict=True))
