"""What each MCP server, tool and block of context costs to carry."""

from duckdb import DuckDBPyConnection

from cacheledger.reporting.figures import count, dollars
from cacheledger.reporting.output import Row, query
from cacheledger.reporting.slices import Filters
from cacheledger.reporting.terminal import column, heading, print_table

_DEAREST = 8


def dearest_parts(db: DuckDBPyConnection, filters: Filters, limit: int) -> list[Row]:
    """An MCP server's tools are one row, since they are turned on and off together."""
    return query(
        db,
        f"""with parts as (
            select
                team, workload, part_kind, mcp_server, part_name, sum(cost_usd) as cost_usd,
                sum(tokens) / sum(request_count) as tokens,
                bool_and(was_called is not distinct from false) as is_never_called
            from {filters.by_workload("fct_prompt_parts")} group by all
        )
        select
            team, workload,
            if(mcp_server is null, part_kind, 'MCP server') as part_kind,
            coalesce(mcp_server, part_name) as part_name,
            sum(cost_usd) as cost_usd,
            round(sum(tokens))::bigint as tokens,
            count(*) as part_count,
            count(*) filter (where is_never_called) as never_called_count
        from parts group by all order by cost_usd desc nulls last, team, workload, part_name limit {limit}""",
    ).rows


def _use(part: Row) -> str:
    unused, tools = part["never_called_count"], part["part_count"]
    return "" if not unused else "never called" if unused == tools else f"{unused} of {tools} never called"


def print_dearest_parts(db: DuckDBPyConnection, filters: Filters) -> None:
    if parts := dearest_parts(db, filters, _DEAREST):
        heading("Dearest parts of the prompts (fct_prompt_parts)")
        labels = {
            "Workload": column("workload"),
            "Part": lambda part: f"{part['part_kind']}: {part['part_name']}",
            "Tools": _use,
        }
        figures = {
            "Tokens a call": lambda part: count(part["tokens"]),
            "Cost": lambda part: dollars(part["cost_usd"]),
        }
        print_table(parts, labels, figures)
