"""What a long context costs, and estimates of what keeping it shorter would save."""

from duckdb import DuckDBPyConnection

from cacheledger.reporting import report
from cacheledger.reporting.figures import UNKNOWN, dollars, percent, plural
from cacheledger.reporting.output import Result, Row, query
from cacheledger.reporting.slices import CONTEXT, PERIODS, Filters
from cacheledger.reporting.terminal import heading, note, print_table, say
from cacheledger.reporting.totals import totals


def in_size_order(db: DuckDBPyConnection, result: Result) -> Result:
    """Totals come dearest first, but sizes read best from short to long."""
    if CONTEXT not in result.columns:
        return result
    bands = db.execute("select distinct context, above_tokens from fct_context_usage order by 2").fetchall()
    order = [*(name for name, _ in bands), None]
    periods = [name for name in result.columns if name in PERIODS]
    rows = sorted(result.rows, key=lambda row: ([row[name] for name in periods], order.index(row[CONTEXT])))
    return Result(result.columns, rows)


def print_context_sizes(db: DuckDBPyConnection) -> None:
    sizes = in_size_order(db, totals(db, [CONTEXT], Filters()))
    if not any(row[CONTEXT] for row in sizes.rows):
        return

    def share(row: Row) -> str:
        alike = (other for other in sizes.rows if other.get("billing") == row.get("billing"))
        whole = sum(other["cost_usd"] or 0 for other in alike)
        return percent(row["cost_usd"] / whole) if whole and row["cost_usd"] is not None else UNKNOWN

    heading("By the size of the prompt, in tokens (cacheledger report --by context)")
    print_table(
        sorted(sizes.rows, key=lambda row: row.get("billing", "")),
        {"Context": lambda row: row[CONTEXT] or "(none)"}
        | ({"Billing": lambda row: row["billing"]} if "billing" in sizes.columns else {}),
        {"Calls": report.calls, "Cost": report.cost, "Share": share},
    )


def estimates(db: DuckDBPyConnection, filters: Filters) -> list[Row]:
    """Conversations in which a habit would have lost money count against it."""
    chosen = (
        f"(from fct_context_estimates semi join {filters.calls} using (conversation_id, account, usage_date))"
        if filters.has_tags
        else f"(from fct_context_estimates where {filters.sql})"
    )
    return query(
        db,
        f"""select
            summary, assumption, remedy,
            sum(estimated_savings_usd) as savings_usd,
            sum(dropped_cost_usd) as dropped_usd,
            sum(summary_cost_usd) as summary_usd,
            sum(rewrite_cost_usd) as rewrite_usd,
            count(distinct (conversation_id, account, workspace)) as conversation_count,
            cost_basis = 'subscription' as is_on_plan
        from {chosen} join dim_context_habits using (estimate)
        group by all having savings_usd >= 0.01 order by savings_usd desc""",
    ).rows


def print_estimates(db: DuckDBPyConnection, filters: Filters, *, in_full: bool) -> None:
    if not (habits := estimates(db, filters)):
        return
    heading("Estimates for a shorter context" + ("" if in_full else " (cacheledger advise)"))
    for habit in habits:
        plan = ", on a flat plan and not billed" if habit["is_on_plan"] else ""
        say(f"about {dollars(habit['savings_usd'])}  {habit['summary']}{plan}", indent=2, bold=in_full)
        if in_full:
            say(habit["remedy"], indent=4)
            say(
                f"In {plural(habit['conversation_count'], 'conversation')}, shorter prompts save "
                f"{dollars(habit['dropped_usd'])}. The summaries cost {dollars(habit['summary_usd'])}, "
                f"and writing the cache again costs {dollars(habit['rewrite_usd'])}.",
                indent=4,
            )
            note(habit["assumption"], indent=4)
    note("These are not sure savings, and they overlap each other and the fixes.", indent=2)
