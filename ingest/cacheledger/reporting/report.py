"""Totals as a terminal table."""

from collections.abc import Sequence
from functools import partial

from cacheledger.reporting.figures import UNKNOWN, count, dollars, percent
from cacheledger.reporting.output import Result, Row
from cacheledger.reporting.slices import COLUMNS
from cacheledger.reporting.terminal import note, print_table, say

NOT_USED = "caching not used"
BASES = {
    "list": "list prices",
    "contract": "contract prices",
    "reported": "the exports' own figures",
    "subscription": "list-price equivalents (on flat plans, where they are not billed)",
}
_NOT_TEAMS = {
    "unassigned": "usage that has no team. Add a rule to teams.csv, or a team to its source",
    "unallocated": "billed dollars with no team and no usage to share them by, such as a fee or an idle "
    "deployment. Load the calls behind them, or give their account or workspace a team in teams.csv",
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
    return " and ".join(words for basis, words in BASES.items() if basis in found)


def print_totals(result: Result, limit: int | None = None) -> None:
    keys = result.columns[: result.columns.index("request_count")]
    print_table(
        result.rows[:limit],
        {column_heading(key): partial(_label, key) for key in keys},
        {
            "Calls": calls,
            "Hit rate": lambda row: percent(row["cache_hit_rate"]),
            "Cost": cost,
            "Net savings": savings,
            "Wasted writes": waste,
        },
    )


def column_heading(key: str) -> str:
    typed = next((name for name, column in COLUMNS.items() if column == key), None)
    return typed.replace("_", " ").capitalize().replace("Api", "API") if typed else key[0].upper() + key[1:]


def _label(key: str, row: Row) -> object:
    return row[key] or "(none)"


def explain_teams(rows: Sequence[Row]) -> None:
    for name, meaning in _NOT_TEAMS.items():
        if any(row.get("team") == name for row in rows):
            note(f"{name} is {meaning}.")


def print_notes(rows: Sequence[Row]) -> None:
    explain_teams(rows)
    if any("+" in cost(row) for row in rows):
        note("+ on a cost leaves out tokens that have no price.")
    if any("+" in calls(row) for row in rows):
        note("+ on calls leaves out those in reports that give no count.")
    if any(row["lacks_read_counts"] and row["cache_hit_rate"] is not None for row in rows):
        note("Some usage has no cache counts, so hit rates that include it are a floor.")
    if any("~" in savings(row) for row in rows):
        note("~ is an estimate; `cacheledger status` says why.")
    if any(row["unknown_usd"] for row in rows):
        note("Waste is a range where a source gives only totals.")


def print_report(result: Result) -> None:
    if not result.rows:
        say("No usage matches.")
        return
    print_totals(result)
    if words := bases(result.rows):
        note(f"Dollars are {words}.")
    print_notes(result.rows)
