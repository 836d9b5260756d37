"""What `run` prints: cost, savings and waste at a glance, where they fall, and what is missing."""

from pathlib import Path

from click import style
from duckdb import DuckDBPyConnection

from cacheledger.reporting import report, solo
from cacheledger.reporting.advice import open_fixes, workload, worth
from cacheledger.reporting.chargeback import describe_adjustments
from cacheledger.reporting.context import print_context_sizes, print_estimates
from cacheledger.reporting.figures import count, dollars, percent
from cacheledger.reporting.output import Row, query
from cacheledger.reporting.slices import Filters
from cacheledger.reporting.terminal import column, heading, note, print_grid, print_table, say
from cacheledger.reporting.totals import totals

_TOP_ROWS, _TOP_FIXES, _TOP_SUBJECTS = 8, 3, 3


def print_summary(db: DuckDBPyConnection, settings_file: Path) -> None:
    overall = totals(db, [], Filters()).rows
    if not overall:
        say("No usage is loaded yet.")
    for row in overall:
        _print_headline(row)
    shown = list(overall)
    is_solo = solo.is_solo(db)
    for key in ("agent", "project", "model") if is_solo else ("team", "model"):
        groups = totals(db, [key], Filters())
        names = {row[key] for row in groups.rows}
        if names - {"unassigned", None} and (key != "agent" or len(names) > 1):
            say()
            report.print_totals(groups, _TOP_ROWS)
            shown += groups.rows[:_TOP_ROWS]
            if len(groups.rows) > _TOP_ROWS:
                note(f"and {len(groups.rows) - _TOP_ROWS} more: cacheledger report --by {key}")
    report.print_notes(shown)
    if is_solo:
        solo.print_dearest_conversations(db)
        print_context_sizes(db)
    print_plans(db)
    _print_bills(db)
    _print_adjustments(db)
    if fixes := open_fixes(db, Filters())[:_TOP_FIXES]:
        heading("Top fixes (cacheledger advise)")
        for fix in fixes:
            say(f"{worth(fix)}  {fix['summary']}: {workload(fix)}", indent=2)
            if fix["break_kind"]:
                note(fix["evidence"], indent=4)
    print_estimates(db, Filters(), in_full=False)
    _print_issues(db, solo.UNMENDABLE_ISSUES if is_solo else ())
    if is_solo:
        solo.print_plan_hint(db, settings_file)
        solo.print_unread(db)


def _print_headline(row: Row) -> None:
    calls = (
        ""
        if row["request_count"] is None
        else f"{report.calls(row)} call{'' if report.calls(row) == '1' else 's'}, "
    )
    plan = ", on flat plans" if row.get("billing") == "subscription" else ""
    heading(f"{calls}{row['first_date']} to {row['last_date']}{plan}")
    lines = [("Cost", report.cost(row), f"at {words}" if (words := report.bases([row])) else "")]
    if report.is_cache_unused(row):
        lines.append(("Caching", "not used", ""))
    else:
        lines += [
            (
                "Hit rate",
                percent(row["cache_hit_rate"]),
                f"of {count(row['total_input_tokens'])} input tokens",
            ),
            (
                "Net savings",
                report.savings(row),
                _share(row["savings_rate"], "the input cost without caching"),
            ),
            ("Wasted writes", report.waste(row), _unread(row)),
        ]
    if row["idle_storage_usd"]:
        lines.append(
            ("Idle storage", dollars(row["idle_storage_usd"]), "for explicit caches that did not pay")
        )
    cells = [(name, style(figure, bold=True), style(remark, dim=True)) for name, figure, remark in lines]
    print_grid(cells, ("l", "r", "l"), headings=(), foldable=[2])


def _share(rate: float | None, whole: str) -> str:
    return "" if rate is None else f"{percent(rate)} of {whole}"


def _unread(row: Row) -> str:
    if not row["cache_write_tokens"]:
        return "no write was billed" if row["cache_write_tokens"] == 0 else ""
    if row["unknown_tokens"] and not row["wasted_tokens"]:
        return "the source cannot show which writes were read"
    least = "at least " if row["unknown_tokens"] else ""
    share = percent(row["wasted_tokens"] / row["cache_write_tokens"])
    return f"{least}{share} of written tokens were never read"


def print_plans(db: DuckDBPyConnection) -> None:
    months = query(db, "from fct_subscriptions order by usage_month desc, source limit 12").rows
    if months:
        say()
        labels = {"Plan": column("source"), "Month": lambda row: f"{row['usage_month']:%Y-%m}"}
        figures = {
            "Days used": column("active_days"),
            "Fees": lambda row: dollars(row["fee_usd"]),
            "Per token": lambda row: dollars(row["list_cost_usd"]),
            "Cheaper": lambda row: (row["cheaper"] or "unknown").replace("_", " "),
        }
        print_table(months, labels, figures)


def _print_bills(db: DuckDBPyConnection) -> None:
    platforms = query(
        db,
        """select
            platform,
            sum(computed_usd) filter (is_compared) as computed,
            sum(billed_usd) filter (is_compared) as compared,
            sum(billed_usd) filter (not is_compared and not is_overhead) as usage_alone,
            sum(billed_usd) filter (is_overhead) as overhead,
            sum(billed_usd) as billed
        from (
            select
                *,
                difference_usd is not null as is_compared,
                not is_compared and token_kind in ('fee', 'capacity', 'credit') as is_overhead
            from fct_reconciliation
        )
        group by platform having count(billed_usd) > 0 order by platform""",
    ).rows
    if platforms:
        heading("Against the bill (fct_reconciliation)")
    for row in platforms:
        say(f"{row['platform']}: {_compared(row)}", indent=2)


def _compared(row: Row) -> str:
    if row["computed"] is None:
        return f"{dollars(row['billed'])} billed, with no log or usage report to compare it with."
    sides = f"{dollars(row['computed'])} computed, {dollars(row['compared'])} billed."
    parts = {"usage_alone": "of usage that no log or report shows", "overhead": "of fees and credits"}
    rest = " and ".join(f"{dollars(row[name])} {words}" for name, words in parts.items() if row[name])
    if not rest:
        return f"{sides} The whole bill was compared."
    return f"{sides} The bill's {dollars(row['billed'])} also has {rest}, not compared."


def _print_adjustments(db: DuckDBPyConnection) -> None:
    if adjustments := describe_adjustments(db, "not is_closed"):
        heading("Closed months that have changed (cacheledger chargeback)")
    for line in adjustments:
        say(line, indent=2)


def _print_issues(db: DuckDBPyConnection, left_out: tuple[str, ...]) -> None:
    issues = query(
        db,
        """select issue, list(subject order by tokens desc, subject) as subjects, sum(tokens) as tokens,
            remedy
        from (
            select issue, subject, remedy, sum(tokens) as tokens from fct_data_issues
            where severity != 'info' or issue = 'unassigned' group by all
        )
        group by issue, remedy order by issue = 'unassigned', 3 desc, issue""",
    ).rows
    issues = [issue for issue in issues if issue["issue"] not in left_out]
    if issues:
        heading("Needs attention (cacheledger status)")
    for issue in issues:
        subjects, more = issue["subjects"][:_TOP_SUBJECTS], len(issue["subjects"]) - _TOP_SUBJECTS
        size = f" ({issue['tokens']:,} tokens)" if issue["tokens"] else ""
        subjects += [f"and {more} more"] if more > 0 else []
        title = issue["issue"].replace("_", " ").capitalize()
        if size:
            say(f"{title}{size}: {'; '.join(subjects)}", indent=2)
        else:
            say(f"{title}:", indent=2)
            for subject in subjects:
                say(subject, indent=4)
        note(issue["remedy"], indent=4)
