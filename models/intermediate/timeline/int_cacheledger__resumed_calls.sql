-- Such a call matches nothing exactly. What shows is a growing chain of calls that stops, and then a large write a
-- little longer than its end. An agent that resumes under a new id looks the same. That is a guess,
-- so these misses are upper bounds.
{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

calls as (
    select * from {{ ref('int_cacheledger__call_neighbours') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

matches as (
    select * from {{ ref('int_cacheledger__prefix_matches') }}
),

periods_ahead as ({{ integers(2) }}),

-- Only the nearest few lengths are tried, because a plain range join is quadratic.
lengths_back as ({{ integers(8) }}),

writes as (
    select
        calls.call_id,
        calls.started_at,
        calls.at_ms,
        calls.end_tokens,
        labels.cache_key,
        labels.short_ttl_ms,
        labels.long_ttl_ms,
        calls.conversation_id is not null as has_id,
        case
            when calls.conversation_id is not null then calls.gap_ms is not null and calls.ahead_ms is null
            else coalesce(matches.extends_write and matches.matched_tokens is null, false)
        end as is_chain_end,
        calls.write_tokens > calls.read_tokens and case
            -- A first prompt of the usual size is a new conversation.
            when calls.conversation_id is not null
                then calls.gap_ms is null
                    and calls.write_tokens >= (select thresholds.heavy_baseline_tokens from thresholds)
            else not coalesce(matches.extends_write, false)
        end as is_restart
    from calls
    inner join labels on calls.label_set_id = labels.label_set_id
    left join matches on calls.call_id = matches.call_id and matches.extends_write
    where calls.ttl_ms <= labels.long_ttl_ms
        and (calls.ttl_ms < labels.long_ttl_ms or calls.conversation_id is not null)
        and calls.prompt_hash is null
        and labels.has_timeline
        and calls.started_at >= {{ built_until() }} - (select thresholds.horizon from thresholds)
),

-- Only pauses within the long lifetime are sought, so a chain's end is offered to its own period and the next.
offered as (
    select
        writes.*,
        {{ quotient('writes.at_ms', 'writes.long_ttl_ms') }} + periods_ahead.n as period
    from writes
    cross join periods_ahead
    where writes.is_chain_end or (writes.is_restart and periods_ahead.n = 0)
),

numbered as (
    select
        *,
        count(case when is_chain_end then 1 end) over (
            partition by cache_key, period order by end_tokens, is_restart, call_id rows unbounded preceding
        ) as end_number
    from offered
),

restarts as (
    select
        numbered.*,
        numbered.end_number - lengths_back.n as tried_number
    from numbered
    cross join lengths_back
    where numbered.is_restart and numbered.started_at > {{ built_until() }}
),

resumed as (
    select
        restarts.call_id,
        restarts.started_at,
        max(ends.end_tokens) as resumed_tokens,
        max_by(restarts.at_ms - ends.at_ms, ends.end_number) as resumed_after_ms
    from restarts
    inner join numbered as ends
        on restarts.cache_key = ends.cache_key
        and restarts.period = ends.period
        and restarts.tried_number = ends.end_number
    cross join thresholds
    where ends.is_chain_end
        and restarts.has_id = ends.has_id
        and restarts.at_ms - ends.at_ms
        between case when ends.has_id then 1 else ends.short_ttl_ms + 1 end and ends.long_ttl_ms
        and ends.end_tokens * 100 >= restarts.end_tokens
        * case when ends.has_id then thresholds.resumed_id_percent else thresholds.resumed_percent end
    group by restarts.call_id, restarts.started_at
),

absorbed as (
    select max(change_id) as change_id from {{ ref('int_cacheledger__prefix_matches') }}
)

select
    resumed.*,
    absorbed.change_id
from absorbed
left join resumed on true
