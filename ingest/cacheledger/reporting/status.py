"""`status`: what raw holds, what it refused, and how the last runs ended."""

from duckdb import DuckDBPyConnection

from cacheledger.reporting.figures import count
from cacheledger.reporting.output import query
from cacheledger.reporting.solo import is_solo
from cacheledger.reporting.terminal import column, heading, note, print_table, say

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


def print_loaded(db: DuckDBPyConnection, limit: int) -> None:
    sources = query(db, _SOURCES).rows
    labels = {"Source": "source", "Formats": "formats", "From": "first_date", "To": "last_date"}
    figures = {"Files": lambda row: count(row["files"]), "Records": lambda row: count(row["records"])}
    if sources:
        print_table(sources, {title: column(name) for title, name in labels.items()}, figures)
    else:
        say("Nothing is loaded.")
    for title, sql in _LISTS.items():
        lines = db.sql(sql)
        if shown := lines.limit(limit).fetchall():
            heading(title)
            for (line,) in shown:
                say(line, indent=2)
            if more := lines.shape[0] - len(shown):
                note(f"and {more:,} more, which a higher --limit shows", indent=2)


def print_issues(marts: DuckDBPyConnection, limit: int) -> None:
    issues = query(
        marts,
        """select issue, meaning, remedy, list(issues order by tokens desc, subject) as found
        from fct_data_issues as issues where issue not in ('rejected_records', 'unread_file')
        group by issue, meaning, remedy, severity order by severity desc, issue""",
    ).rows
    if is_solo(marts):  # one developer needs no teams
        issues = [issue for issue in issues if issue["issue"] != "unassigned"]
    for issue in issues:
        heading(issue["issue"])
        note(f"{issue['meaning']} {issue['remedy']}", indent=2)
        for found in issue["found"][:limit]:
            size = f", {found['tokens']:,} tokens" if found["tokens"] else ""
            where = f" in {found['source']}{size}, {found['first_date']} to {found['last_date']}"
            say(f"{found['subject']}{where if found['source'] else ''}", indent=2)
        if len(issue["found"]) > limit:
            note(f"and {len(issue['found']) - limit:,} more, which a higher --limit shows", indent=2)
