"""`advise`: the recommendations, and the conversations that show the problems best."""

from textwrap import fill

from duckdb import DuckDBPyConnection
from rich.console import Console

from cacheledger.reporting.output import Row, printable, query
from cacheledger.reporting.terminal import column, count, dollars, table
from cacheledger.reporting.totals import Filters

_WORST_CONVERSATIONS = 5


def recommendations(db: DuckDBPyConnection, filters: Filters) -> list[Row]:
    sql = f"""select * exclude (usage_date) from (select *, period_end as usage_date from fct_recommendations)
        where {filters.sql} order by rank"""
    return query(db, sql, filters.parameters).rows


def workload(fix: Row) -> str:
    team = [] if fix["team"] == "unassigned" else [fix["team"]]
    return ", ".join([*team, fix["model"], fix["workload"]])


def print_advice(out: Console, db: DuckDBPyConnection, filters: Filters, limit: int) -> None:
    fixes = recommendations(db, filters)
    if not fixes:
        out.print("No change to caching would save a worthwhile share of any workload's cost.")
    for number, fix in enumerate(fixes[:limit], 1):
        worth = ("up to " if fix["is_upper_bound"] else "") + dollars(fix["savings_usd"])
        out.print(f"{number}. {fix['summary']} ({fix['action']}): {worth}", style="bold")
        plan = ", on a flat plan and not billed" if fix["cost_basis"] == "subscription" else ""
        period = f"{fix['period_start']} to {fix['period_end']}"
        lines = [
            f"{workload(fix)}. Input cost {dollars(fix['input_cost_usd'])} from {period}{plan}.",
            fix["evidence"],
            fix["remedy"],
        ]
        for line in lines:
            out.print(fill(printable(line), out.width, initial_indent="   ", subsequent_indent="   "))
        out.print()
    if len(fixes) > limit:
        out.print(f"{len(fixes) - limit} smaller fixes are left out: raise --limit.", style="dim")
    if sure := sum(fix["sure_savings_usd"] for fix in fixes if fix["cost_basis"] != "subscription"):
        out.print(f"Together {dollars(sure)}, leaving out upper bounds, which overlap the rest.")
    _print_worst_conversations(out, db, filters)


def _print_worst_conversations(out: Console, db: DuckDBPyConnection, filters: Filters) -> None:
    worst = query(
        db,
        f"""from fct_conversations where rebuild_cost_usd > 0 and {filters.sql}
        order by rebuild_cost_usd desc, conversation_id limit {_WORST_CONVERSATIONS}""",
        filters.parameters,
    ).rows
    if worst:
        out.print("\nDearest misses (cacheledger explain CONVERSATION)", style="bold")
        figures = {
            "Calls": lambda row: count(row["request_count"]),
            "Misses": lambda row: count(row["miss_count"]),
            "Rebuild cost": lambda row: dollars(row["rebuild_cost_usd"]),
        }
        out.print(table(worst, {"Conversation": column("conversation_id"), "Team": column("team")}, figures))
