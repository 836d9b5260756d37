"""`advise`: the recommendations, the problems that have stopped, and where to look next."""

from duckdb import DuckDBPyConnection

from cacheledger.reporting.context import print_estimates
from cacheledger.reporting.figures import count, dollars
from cacheledger.reporting.output import Row, query
from cacheledger.reporting.prompt_parts import print_dearest_parts
from cacheledger.reporting.slices import PERIODS, WORKLOAD_KEYS, Filters
from cacheledger.reporting.terminal import column, heading, note, print_table, say

_WORST_CONVERSATIONS = 5
_LEAST_DAYS_FOR_A_MONTH = 7  # fewer would miss a weekend, or be only weekend


def recommendations(db: DuckDBPyConnection, filters: Filters) -> list[Row]:
    """Each fix with its saving within the filters, and then the problems that stopped within them."""
    return query(
        db,
        f"""with sums as (
            select
                rank, sum(savings_usd) as chosen_usd, sum(input_cost_usd) as input_cost_usd,
                min(usage_date) as period_start, max(usage_date) as period_end,
                max(usage_date) - min(usage_date) filter (where savings_usd > 0) + 1 as days_so_far,
                coalesce(min(fixed_on) <= max(usage_date), false) as is_fixed
            from {filters.by_workload("fct_action_savings")} group by rank
        ),
        fixes as (
            select
                advice.* exclude (lost_usd) replace (
                    if(is_fixed, 0, chosen_usd) as savings_usd,
                    if(is_fixed or is_upper_bound, 0, chosen_usd) as sure_savings_usd,
                    sums.input_cost_usd as input_cost_usd,
                    sums.period_start as period_start,
                    sums.period_end as period_end
                ),
                if(is_fixed, advice.lost_usd, null) as lost_usd,
                is_fixed,
                case when days_so_far >= {_LEAST_DAYS_FOR_A_MONTH} and not is_fixed
                    then cast(chosen_usd * 30 / days_so_far as decimal(38, 2))
                end as monthly_usd
            from (from fct_recommendations union all by name from fct_fixed_problems) as advice
            join sums using (rank)
            where is_fixed or chosen_usd >= 0.005
        )
        from fixes order by is_fixed, savings_usd desc, rank""",
    ).rows


def open_fixes(db: DuckDBPyConnection, filters: Filters) -> list[Row]:
    return [fix for fix in recommendations(db, filters) if not fix["is_fixed"]]


def workload(fix: Row) -> str:
    team = [] if fix["team"] == "unassigned" else [fix["team"]]
    return ", ".join([*team, "all models" if fix["model"] == "all" else fix["model"], fix["workload"]])


def worth(fix: Row, amount: str = "savings_usd") -> str:
    return ("up to " if fix["is_upper_bound"] else "") + dollars(fix[amount])


def print_advice(db: DuckDBPyConnection, filters: Filters, limit: int) -> None:
    found = recommendations(db, filters)
    fixes = [fix for fix in found if not fix["is_fixed"]]
    if not fixes:
        say("No change to caching would save a worthwhile share of any workload's cost.")
        if filters.since or filters.until:
            note("Advice covers each workload's latest 90 days.")
    for number, fix in enumerate(fixes[:limit], 1):
        _print_fix(number, fix)
    if len(fixes) > limit:
        note(f"{len(fixes) - limit} smaller fixes are left out: raise --limit.")
    if sure := sum(fix["sure_savings_usd"] for fix in fixes if fix["cost_basis"] != "subscription"):
        say(f"Together {dollars(sure)}, leaving out upper bounds, which overlap the rest.")
    if fixes and not filters.are_within(WORKLOAD_KEYS + PERIODS):
        note("Each saving is for the whole workload, which may be more than the usage that you chose.")
    _print_fixed([fix for fix in found if fix["is_fixed"]][:limit])
    print_estimates(db, filters, in_full=True)
    print_dearest_parts(db, filters)
    _print_worst_conversations(db, filters)


def _print_fix(number: int, fix: Row) -> None:
    say(f"{number}. {fix['summary']} ({fix['action']}): {worth(fix)}", bold=True)
    plan = ", on a flat plan and not billed" if fix["cost_basis"] == "subscription" else ""
    period = f"{fix['period_start']} to {fix['period_end']}"
    say(f"{workload(fix)}. Input cost {dollars(fix['input_cost_usd'])} from {period}{plan}.", indent=3)
    say(fix["evidence"], indent=3)
    if fix["fixed_on"]:
        say(f"This was fixed on {fix['fixed_on']}.", indent=3)
    else:
        rate = f" That saves {worth(fix, 'monthly_usd')} a month at this rate." if fix["monthly_usd"] else ""
        say(fix["remedy"] + rate, indent=3)
    say()


def _print_fixed(problems: list[Row]) -> None:
    if problems:
        heading("Fixed")
    for fixed in problems:
        say(f"{fixed['summary']} ({fixed['action']}): {workload(fixed)}", indent=2)
        say(
            f"It was fixed on {fixed['fixed_on']}, after costing {worth(fixed, 'lost_usd')}. "
            f"That has saved about {dollars(fixed['saved_since_usd'])} since.",
            indent=4,
        )


def _print_worst_conversations(db: DuckDBPyConnection, filters: Filters) -> None:
    has_chosen_calls = f"""exists (
        from {filters.calls} as calls
        where (calls.conversation_id, calls.account) = (conversations.conversation_id, conversations.account)
    )"""
    worst = query(
        db,
        f"""from fct_conversations as conversations
        where rebuild_cost_usd > 0 and {has_chosen_calls if filters else "true"}
        order by rebuild_cost_usd desc, conversation_id limit {_WORST_CONVERSATIONS}""",
    ).rows
    if worst:
        heading("Dearest misses (cacheledger explain CONVERSATION)")
        figures = {
            "Calls": lambda row: count(row["request_count"]),
            "Misses": lambda row: count(row["miss_count"]),
            "Rebuild cost": lambda row: dollars(row["rebuild_cost_usd"]),
        }
        labels = {"Conversation": column("conversation_id")}
        if any(row["team"] != "unassigned" for row in worst):
            labels["Team"] = column("team")
        print_table(worst, labels, figures)
