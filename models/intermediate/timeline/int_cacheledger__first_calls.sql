-- A conversation's first call, like a call without an id, has only its sender's other calls to be compared with.
-- Both kinds are judged alike here, so that logging ids loses no finding.
{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

matches as (
    select * from {{ ref('int_cacheledger__prefix_matches') }}
),

calls as (
    select
        calls.call_id,
        calls.started_at,
        calls.at_ms,
        calls.iteration,
        calls.read_tokens,
        calls.end_tokens,
        labels.sender_key,
        labels.cache_key,
        case when calls.read_tokens = 0 then calls.at_ms end as unread_at_ms,
        nullif(calls.read_tokens, 0) as hit_tokens,
        case when calls.read_tokens > 0 then calls.at_ms end as hit_at_ms
    from {{ ref('int_cacheledger__call_neighbours') }} as calls
    inner join labels on calls.label_set_id = labels.label_set_id
    left join matches on calls.call_id = matches.call_id and matches.extends_write
    where labels.has_timeline
        and calls.prompt_hash is null
        and calls.started_at >= {{ built_until() }} - (select thresholds.horizon from thresholds)
        and case
            when calls.conversation_id is null then matches.call_id is null or calls.write_tokens = 0
            else calls.gap_ms is null and calls.switch_gap_ms is null
        end
),

neighbours as (
    select
        *,
        (select thresholds.horizon_ms from thresholds) as horizon_ms,
        lag(end_tokens) over sender as previous_end_tokens,
        -- Each of these is null unless both of its calls read nothing.
        unread_at_ms - lag(unread_at_ms) over sender as unread_back_ms,
        lag(unread_at_ms) over sender - lag(unread_at_ms, 2) over sender as unread_further_back_ms,
        lead(unread_at_ms) over sender - unread_at_ms as unread_ahead_ms,
        {{ lag_known('hit_tokens') }} over sender as previous_hit_tokens,
        {{ lead_known('hit_tokens') }} over sender as next_hit_tokens,
        {{ lead_known('hit_at_ms') }} over sender - {{ lag_known('hit_at_ms') }} over sender as between_hits_ms,
        at_ms - lag(at_ms) over sender as gap_ms
    from calls
    window sender as (partition by sender_key, cache_key order by at_ms, iteration, read_tokens, call_id)
),

findings as (
    select
        call_id,
        started_at,
        gap_ms,
        previous_end_tokens,
        -- The shortest time in which three calls in a row read nothing, with this one second or third.
        unread_back_ms + least(coalesce(unread_further_back_ms, horizon_ms), coalesce(unread_ahead_ms, horizon_ms))
            as unread_run_ms,
        -- Equal hits before and after a call show the prefix that it should have read.
        case when previous_hit_tokens = next_hit_tokens and between_hits_ms <= horizon_ms then previous_hit_tokens end
            as steady_read_tokens,
        horizon_ms
    from neighbours
    where started_at > {{ built_until() }} and gap_ms <= horizon_ms and read_tokens < end_tokens
),

kept as (
    select
        call_id,
        started_at,
        gap_ms,
        previous_end_tokens,
        case when unread_run_ms < horizon_ms then unread_run_ms end as unread_run_ms,
        steady_read_tokens
    from findings
    where unread_run_ms < horizon_ms or steady_read_tokens is not null
),

absorbed as (
    select max(change_id) as change_id from matches
)

select
    kept.*,
    absorbed.change_id
from absorbed
left join kept on true
