"""Usage, and the causes of its waste and misses, as additive measures by period and dimension."""

from cacheledger.reporting.page.detail import Detail
from cacheledger.reporting.slices import Filters, usage_with
from cacheledger.reporting.totals import HAS_UNPRICED_WRITES, LACKS_CACHE_COUNTS

_MOST_CONVERSATION_ROWS = 5_000
# What the five figures of a ranking need. A count above zero says that some row is of that kind.
_FIGURES = """
    request_count total_input_tokens cache_read_tokens cache_write_tokens unpriced_tokens cost_usd
    storage_cost_usd net_savings_usd wasted_usd unknown_usd idle_storage_usd
    estimate_count estimated_token_count unpriced_write_count uncounted_count
"""
_DETAILS = """
    no_cache_input_cost_usd unsplit_usd read_back_tokens wasted_tokens open_tokens unknown_tokens
    regainable_tokens fingerprinted_tokens untraced_tokens reads_hidden_tokens writes_hidden_tokens
"""
_FLAGS = f"""
    cast(is_estimate as integer) as estimate_count,
    cast(has_estimated_tokens as integer) as estimated_token_count,
    cast({HAS_UNPRICED_WRITES} as integer) as unpriced_write_count,
    cast({LACKS_CACHE_COUNTS} as integer) as uncounted_count
"""


def _needs_calls(filters: Filters) -> bool:
    return usage_with(filters.values) != "fct_usage"


def usage(filters: Filters, detail: Detail) -> str:
    is_total = "call_id is null" if _needs_calls(filters) else "missed_tokens is null"
    rows = f"""(
        select
            *, {_FLAGS},
            if(total_input_tokens > 0, unitemised_cost_usd, null) as unsplit_usd,
            achievable_read_tokens - cache_read_tokens as regainable_tokens,
            if(achievable_read_tokens is null, null, total_input_tokens) as fingerprinted_tokens,
            if({is_total} or cache_read_tokens is null, total_input_tokens, null) as untraced_tokens,
            if(cache_read_tokens is null, total_input_tokens, null) as reads_hidden_tokens,
            case when cache_write_tokens is null and cache_read_tokens is not null and unpriced_tokens = 0
                then total_input_tokens end as writes_hidden_tokens
        from {filters.usage}
    )"""
    return detail.summed(rows, _FIGURES + _DETAILS)


def periods(filters: Filters, detail: Detail) -> str:
    """Idle periods are listed too, so that the charts keep time. The ends stop where the usage does."""
    return f"""select {detail.period} as period, min(usage_date) as first, max(usage_date) as last
        from (
            select first + cast(unnest(range(last - first + 1)) as integer) as usage_date
            from (select min(usage_date) as first, max(usage_date) as last from {filters.usage})
        )
        group by all order by all"""


def waste_reasons(filters: Filters, detail: Detail) -> str:
    rows = f"(from {usage_with(['waste_reason'])} where wasted_tokens > 0 and {filters.sql})"
    return detail.summed(rows, "wasted_tokens wasted_usd", "waste_reason")


def misses(filters: Filters, detail: Detail) -> str:
    rows = f"""(
        select
            calls.*, miss_cause, rebuild_cost_usd, 1 as miss_count,
            if(is_upper_bound, null, rebuild_cost_usd) as sure_rebuild_cost_usd
        from fct_cache_misses join {filters.calls} as calls using (call_id)
    )"""
    return detail.summed(rows, "miss_count rebuild_cost_usd sure_rebuild_cost_usd", "miss_cause")


def prefix_breaks(filters: Filters, detail: Detail) -> str:
    rows = f"(select *, 1 as break_count from fct_prefix_breaks semi join {filters.calls} using (call_id))"
    # A break in a conversation's history is at another message on every turn.
    place = """if(break_at like '%[%' and break_kind in ('history_trimmed', 'history_edited', 'look_back'),
        split_part(break_at, '[', 1), concat_ws(', ', break_at, break_detail)) as place"""
    return detail.summed(rows, "break_count lost_tokens lost_usd", "break_kind", place)


def context_sizes(filters: Filters, detail: Detail) -> str:
    rows = f"(from fct_context_usage where context is not null and {_daily_filter(filters)})"
    return detail.summed(
        rows, "request_count unpriced_tokens cost_usd", "above_tokens as starts_above", "context"
    )


def context_estimates(filters: Filters, detail: Detail) -> str:
    rows = f"(from fct_context_estimates where {_daily_filter(filters)})"
    return detail.summed(rows, "estimated_savings_usd", "estimate")


def _daily_filter(filters: Filters) -> str:
    """A daily mart cannot be split by tag or conversation, so under such a filter it is left out."""
    return "false" if _needs_calls(filters) else filters.sql


def conversations(filters: Filters, detail: Detail) -> str:
    """The dearest that fit, each whole. Workloads take turns, so that a small team's are there too."""
    chosen = f"""
        with sized as (
            select
                conversation_id, sum(cost_usd) as usd, min((team, workload)) as owner,
                count(distinct ({detail.period}, {", ".join(detail.dimensions)})) as row_count
            from {filters.calls} where conversation_id is not null group by all
        ),
        turns as (
            select *, row_number() over (partition by owner order by usd desc, conversation_id) as turn
            from sized
        )
        select conversation_id from turns
        qualify sum(row_count) over (order by turn, usd desc, conversation_id) <= {_MOST_CONVERSATION_ROWS}"""
    rows = f"""(
        select *, {_FLAGS} from {usage_with(["conversation_id"])}
        where {filters.sql} and conversation_id in ({chosen})
    )"""
    return detail.summed(rows, _FIGURES, "conversation_id")
