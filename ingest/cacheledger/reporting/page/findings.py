"""Fixes, prompt parts, alerts and data issues.

These are found for a whole workload or source. A page made with a filter holds only those that draw on
nothing outside it.
"""

from cacheledger.reporting.page.detail import Detail
from cacheledger.reporting.slices import PERIODS, WORKLOAD_KEYS, Filters, usage_with
from cacheledger.reporting.solo import UNMENDABLE_ISSUES

_DAY_KEYS = ", ".join(("usage_date", *WORKLOAD_KEYS))
_HISTORY_DAYS = 14  # over which an alert finds what is usual


def splits_workloads(filters: Filters) -> bool:
    return not filters.are_within(WORKLOAD_KEYS + PERIODS)


def _shared_days(filters: Filters) -> str:
    """Each workload's days that have usage outside the filters."""
    is_outside = f"not ({filters.sql})" if splits_workloads(filters) else "false"
    return f"(select {_DAY_KEYS} from {usage_with(filters.values)} where {is_outside})"


def _held_savings(filters: Filters) -> str:
    chosen = filters.by_workload("fct_action_savings")
    shared = f"select rank from {chosen} semi join {_shared_days(filters)} using ({_DAY_KEYS})"
    return f"(from {chosen} where rank not in ({shared}))"


def savings(filters: Filters, detail: Detail) -> str:
    rows = f"(select *, cast(usage_date >= fixed_on as integer) as fixed_count from {_held_savings(filters)})"
    return detail.summed(rows, "savings_usd fixed_count", "rank", by=WORKLOAD_KEYS)


def fixes(filters: Filters) -> str:
    """What is said of a fix's whole period, such as its evidence, is there only if the page has all of it."""
    return f"""
        with held as (
            select rank, count(*) as day_count, max(usage_date) as last_date
            from {_held_savings(filters)} group by rank
        ),
        wholes as (
            select rank, count(*) as day_count, true as is_whole from fct_action_savings group by rank
        )
        select
            rank, team, if(model = 'all', 'all models', model) as model, workload, summary, remedy,
            is_upper_bound, break_kind, concat_ws(', ', break_at, break_detail) as place,
            if(fixed_on <= last_date, fixed_on, null) as fixed_on,
            if(is_whole, evidence, null) as evidence,
            if(is_whole, period_start, null) as period_start,
            if(is_whole, period_end, null) as period_end,
            if(is_whole, lost_usd, null) as lost_usd,
            if(is_whole, saved_since_usd, null) as saved_since_usd
        from (from fct_recommendations union all by name from fct_fixed_problems)
        join held using (rank)
        left join wholes using (rank, day_count)
        order by rank"""


def prompt_parts(filters: Filters, detail: Detail) -> str:
    """As in `advise`, an MCP server's tools share a name, since they are turned on and off together."""
    rows = f"""(
        select
            *, tokens as part_tokens, cast(was_called is distinct from false as integer) as maybe_used_count
        from {filters.by_workload("fct_prompt_parts")} anti join {_shared_days(filters)} using ({_DAY_KEYS})
    )"""
    part = "coalesce('MCP server: ' || mcp_server, part_kind || ': ' || part_name) as part"
    measures = "request_count part_tokens cost_usd maybe_used_count"
    return detail.summed(rows, measures, part, "part_name", by=WORKLOAD_KEYS)


def alerts(filters: Filters, detail: Detail) -> str:
    """A null dimension means all of its values, and an alert with no period stands whatever the dates."""
    rows = """(
        select
            *, alert_date as usage_date,
            alert in ('stale_source', 'bills_disagree') as is_standing,
            if(is_standing, subject, null) as source,
            if(alert in ('bill_gap', 'unpriced_usage'), subject, null) as platform,
            if(source is null and platform is null, subject, null) as workload
        from fct_alerts
    )"""
    return f"""select
            alert, team, model, workload, platform, source,
            if(is_standing, null, {detail.period}) as period, count(*) as day_count,
            max(usage_date) as last_date, arg_max_null(message, usage_date) as message
        from {_held_alerts(rows, filters) if filters else rows}
        group by all order by last_date desc, 1, 2, 3, 4"""


def _held_alerts(rows: str, filters: Filters) -> str:
    """A message that says what is usual is left out unless the page has the days before it too."""
    return f"""(
        with scopes as (
            select
                usage_date, team, model, workload, platform, bool_and({filters.sql}) as is_held
            from {usage_with(filters.values)}
            group by usage_date, grouping sets (
                (team, model, workload), (team, model, platform), (team, workload), (team), (platform), ()
            )
        ),
        held as (
            select *, bool_and(is_held) over (
                partition by team, model, workload, platform
                order by usage_date range interval {_HISTORY_DAYS} days preceding
            ) as has_history
            from scopes qualify is_held
        )
        select alerts.* replace (
            if(has_history or alert not in ('hit_rate_drop', 'waste_jump', 'cost_jump'), message, null)
                as message
        )
        from {rows} as alerts join held
            on alerts.usage_date = held.usage_date
            and alerts.team is not distinct from held.team
            and alerts.model is not distinct from held.model
            and alerts.workload is not distinct from held.workload
            and alerts.platform is not distinct from held.platform
        where not is_standing
    )"""


def issues(filters: Filters, *, is_solo: bool) -> str:
    """Without their subjects, which name files and keys. The page finds the two left out in the usage."""
    return f"""select
            issue,
            if(issue = 'rejected_records',
                'Records that could not be read, and are in no figure: ' || sum(record_count) || '.', meaning
            ) as meaning,
            if({is_solo} and issue in {UNMENDABLE_ISSUES}, '', remedy) as remedy
        from fct_data_issues
        where issue not in ('unassigned', 'unknown_model') and {not filters}
        group by issue, fct_data_issues.meaning, fct_data_issues.remedy
        order by bool_and(severity = 'info'), issue"""
