"""Totals as a terminal table."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table

from cacheledger.reporting.output import Result, Row
from cacheledger.reporting.terminal import UNKNOWN, column, count, dollars, percent, table

NOT_USED = "caching not used"
_BASES = {
    "list": "list prices",
    "contract": "contract prices",
    "reported": "the exports' own figures",
    "subscription": "list-price equivalents (on flat plans, where they are not billed)",
}


def is_cache_unused(row: Row) -> bool:
    uses = ("cache_read_tokens", "cache_write_tokens", "storage_cost_usd", "lacks_cache_counts")
    return bool(row["total_input_tokens"]) and not any(row[use] for use in uses)


def calls(row: Row) -> str:
    return count(row["request_count"]) + ("+" if row["lacks_request_counts"] and row["request_count"] else "")


def cost(row: Row) -> str:
    return dollars(row["cost_usd"]) + ("+" if row["unpriced_tokens"] and row["cost_usd"] is not None else "")


def savings(row: Row) -> str:
    is_marked = row["is_estimate"] and row["net_savings_usd"] is not None
    return "-" if is_cache_unused(row) else ("~" if is_marked else "") + dollars(row["net_savings_usd"])


def waste(row: Row) -> str:
    if is_cache_unused(row):
        return NOT_USED
    least = row["wasted_usd"]
    if row["has_unpriced_writes"] and not (least or row["unknown_usd"]):
        return UNKNOWN
    return (
        f"{dollars(least)} to {dollars(least + row['unknown_usd'])}" if row["unknown_usd"] else dollars(least)
    )


def bases(rows: Sequence[Row]) -> str:
    found = {basis for row in rows for basis in (row["cost_bases"] or "").split(", ")}
    return " and ".join(words for basis, words in _BASES.items() if basis in found)


def totals_table(result: Result, limit: int | None = None) -> Table:
    keys = result.columns[: result.columns.index("request_count")]
    return table(
        result.rows[:limit],
        {key.replace("usage_date", "day").replace("_", " ").capitalize(): column(key) for key in keys},
        {
            "Calls": calls,
            "Hit rate": lambda row: percent(row["cache_hit_rate"]),
            "Cost": cost,
            "Net savings": savings,
            "Wasted writes": waste,
        },
    )


def print_notes(out: Console, rows: Sequence[Row]) -> None:
    if any("+" in cost(row) for row in rows):
        out.print("+ on a cost leaves out tokens that have no price.", style="dim")
    if any("+" in calls(row) for row in rows):
        out.print("+ on calls leaves out those in reports that give no count.", style="dim")
    if any(row["lacks_read_counts"] and row["cache_hit_rate"] is not None for row in rows):
        out.print("Some usage has no cache counts, so hit rates that include it are a floor.", style="dim")
    if any("~" in savings(row) for row in rows):
        out.print("~ is an estimate; `cacheledger status` says why.", style="dim")
    if any(row["unknown_usd"] for row in rows):
        out.print("Waste is a range where a source gives only totals.", style="dim")


def print_report(out: Console, result: Result) -> None:
    if not result.rows:
        out.print("No usage matches.")
        return
    out.print(totals_table(result))
    if words := bases(result.rows):
        out.print(f"Dollars are {words}.", style="dim")
    print_notes(out, result.rows)
