"""The dearest conversations, as `explain` and the summary list them."""

from pathlib import PureWindowsPath

from duckdb import DuckDBPyConnection

from cacheledger.reporting import report
from cacheledger.reporting.figures import count
from cacheledger.reporting.output import Row, query
from cacheledger.reporting.terminal import Cell, column, note, print_table


def dearest_conversations(db: DuckDBPyConnection, limit: int, team: str | None = None) -> list[Row]:
    return query(
        db,
        """from fct_conversations where team = coalesce($1, team)
        order by cost_usd desc nulls last, total_input_tokens desc, conversation_id, account limit $2""",
        [team, limit],
    ).rows


def print_conversations(conversations: list[Row]) -> None:
    labels: dict[str, Cell] = {"Conversation": column("conversation_id")}
    if any(row["team"] != "unassigned" for row in conversations):
        labels["Team"] = column("team")
    if any(row["project"] for row in conversations):
        # Windows' paths split at either kind of slash.
        labels["Project"] = lambda row: PureWindowsPath(row["project"] or "").name
    figures = {
        "Began": column("usage_date"),
        "Calls": lambda row: count(row["request_count"]),
        "Peak context": lambda row: count(row["peak_prompt_tokens"]),
        "Cost": report.cost,
    }
    print_table(conversations, labels, figures)
    if any("+" in report.cost(row) for row in conversations):
        note("+ on a cost leaves out tokens that have no price.")
