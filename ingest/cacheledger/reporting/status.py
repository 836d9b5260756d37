"""`status`: what raw holds, what it refused, and how the last runs ended."""

from duckdb import DuckDBPyConnection
from rich.console import Console

from cacheledger.reporting.output import printable, query
from cacheledger.reporting.terminal import column, count, table

_SOURCES = """
    select
        source, string_agg(distinct format, ', ' order by format) as formats,
        count(distinct file_id) as files, coalesce(sum(records), 0) as records,
        min(first_at)::date as first_date, max(last_at)::date as last_date
    from raw.files
    left join (
        select file_id, count(*) as records, min(at_time) as first_at, max(at_time) as last_at from (
            select file_id, started_at as at_time from raw.calls
            union all select file_id, period_start from raw.usage_buckets
            union all select file_id, period_start from raw.billed_costs
            union all select file_id, created_at from raw.explicit_caches where token_count > 0
        ) group by all
    ) using (file_id)
    where format is not null group by all order by source
"""
_LISTS = {
    "Files passed over": """select path || ': ' || problem
        from raw.files where problem is not null order by path""",
    "Records set aside": """select path || ', line ' || line || ': ' || reason
        from raw.rejected_records join raw.files using (file_id) order by path, line""",
    "Latest runs": """select concat_ws('  ', date_trunc('second', started_at), command, status,
        split_part(message, chr(10), 1)) from raw.runs order by started_at desc limit 5""",
}


def print_loaded(out: Console, db: DuckDBPyConnection, limit: int) -> None:
    sources = query(db, _SOURCES).rows
    labels = {"Source": "source", "Formats": "formats", "From": "first_date", "To": "last_date"}
    figures = {"Files": lambda row: count(row["files"]), "Records": lambda row: count(row["records"])}
    out.print(
        table(sources, {k: column(v) for k, v in labels.items()}, figures)
        if sources
        else "Nothing is loaded."
    )
    for title, sql in _LISTS.items():
        lines = db.sql(sql)
        if shown := lines.limit(limit).fetchall():
            out.print(f"\n{title}", style="bold")
            for (line,) in shown:
                out.print(printable(f"  {line}"))
            if more := lines.shape[0] - len(shown):
                out.print(f"  and {more:,} more: raise --limit", style="dim")


def print_issues(out: Console, marts: DuckDBPyConnection, limit: int) -> None:
    issues = query(
        marts,
        """select issue, meaning, remedy, list(issues order by tokens desc, subject) as found
        from fct_data_issues as issues where issue not in ('rejected_records', 'unread_file')
        group by issue, meaning, remedy, severity order by severity desc, issue""",
    ).rows
    for issue in issues:
        out.print(f"\n{issue['issue']}", style="bold")
        out.print(f"  {issue['meaning']} {issue['remedy']}", style="dim")
        for found in issue["found"][:limit]:
            size = f", {found['tokens']:,} tokens" if found["tokens"] else ""
            where = f" in {found['source']}{size}, {found['first_date']} to {found['last_date']}"
            out.print(printable(f"  {found['subject']}{where if found['source'] else ''}"))
        if len(issue["found"]) > limit:
            out.print(f"  and {len(issue['found']) - limit:,} more: raise --limit", style="dim")
