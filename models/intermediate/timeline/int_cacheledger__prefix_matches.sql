-- A prefix's length is its fingerprint. Matching lengths within a cache finds what a conversation's order cannot:
-- branches, sharing between conversations, and traffic that has no conversation ids.
{{ config(materialized='incremental', pre_hook='{{ delete_changed_rows() }}') }}

with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

calls as (
    select * from {{ ref('int_cacheledger__matchable_calls') }}
    where started_at >= {{ built_until() }} - (select thresholds.horizon from thresholds)
),

-- A call uses a prefix by reading it, by writing up to it, or by ending its long-lived part there.
uses as (
    select
        call_id,
        started_at,
        at_ms,
        cache_key,
        conversation_key,
        needs_match,
        is_first,
        warm_up_ms,
        read_tokens,
        end_tokens,
        true as is_read,
        read_tokens as prefix_tokens,
        ttl_ms
    from calls
    where read_tokens > 0
    union all
    select
        call_id,
        started_at,
        at_ms,
        cache_key,
        conversation_key,
        needs_match,
        is_first,
        warm_up_ms,
        read_tokens,
        end_tokens,
        false as is_read,
        end_tokens as prefix_tokens,
        ttl_ms
    from calls
    where write_tokens > 0
    union all
    select
        call_id,
        started_at,
        at_ms,
        cache_key,
        conversation_key,
        needs_match,
        is_first,
        warm_up_ms,
        read_tokens,
        end_tokens,
        false as is_read,
        read_tokens + long_write_tokens as prefix_tokens,
        long_ttl_ms as ttl_ms
    from calls
    where long_write_tokens between 1 and write_tokens - 1
),

neighbours as (
    select
        *,
        (select thresholds.horizon_ms from thresholds) as horizon_ms,
        at_ms - lag(at_ms) over prefix as back_ms,
        lead(at_ms) over prefix - at_ms as ahead_ms,
        lag(is_read) over prefix or lag(read_tokens) over prefix = read_tokens as repeats_previous,
        lag(warm_up_ms) over prefix as previous_warm_up_ms,
        lag(is_read) over prefix as follows_read,
        lag(case when not is_read then ttl_ms end) over prefix as previous_ttl_ms,
        lead(needs_match and not is_read) over prefix and lead(read_tokens) over prefix = read_tokens as is_rewritten,
        {{ lead_known('case when is_read and needs_match then at_ms end') }} over prefix - at_ms as next_read_ms,
        {{ lead_known('case when is_read and needs_match then coalesce(conversation_key, 0) end') }} over prefix
        = conversation_key as is_read_in_own_conversation
    from uses
    where
        exists (
            select 1 from uses as seekers
            where seekers.needs_match
                and seekers.cache_key = uses.cache_key
                and seekers.prefix_tokens = uses.prefix_tokens
        )
    window prefix as (partition by cache_key, prefix_tokens order by at_ms, is_read, call_id)
),

within_horizon as (
    select
        *,
        case when back_ms <= horizon_ms then back_ms end as previous_use_ms,
        case when ahead_ms <= horizon_ms then ahead_ms end as next_use_ms,
        not is_read and needs_match and prefix_tokens = end_tokens and repeats_previous as is_repeated_write,
        at_ms - max(case when not coalesce(back_ms < previous_warm_up_ms, false) then at_ms end) over (
            partition by cache_key, prefix_tokens order by at_ms, is_read, call_id rows unbounded preceding
        ) as burst_ms
    from neighbours
),

-- When a conversation's own entry expires, other conversations may have kept its opening alive.
opening_ages as (
    select
        call_id,
        started_at,
        is_late,
        is_first,
        long_ttl_ms,
        at_ms - lag(at_ms) over (partition by cache_key, shared_tokens order by at_ms, call_id) as shared_idle_ms
    from calls
    where shared_tokens > 0
),

findings as (
    select
        call_id,
        started_at,
        case
            -- Of several calls that write one entry, only the last can be read.
            when not is_read and not coalesce(is_rewritten and next_use_ms is not null, false)
                and (next_read_ms <= ttl_ms or (is_read_in_own_conversation and next_read_ms <= horizon_ms))
                then prefix_tokens - read_tokens
        end as matched_tokens,
        case when not is_read and prefix_tokens = end_tokens and is_rewritten then next_use_ms end
            as rewritten_after_ms,
        case when is_read and needs_match then previous_use_ms end as read_idle_ms,
        case when needs_match and prefix_tokens = end_tokens then next_use_ms end as next_use_ms,
        case when is_repeated_write then previous_use_ms end as rewrite_idle_ms,
        null as shared_idle_ms,
        -- Parallel calls are followed by reads. Prompts of one length that nobody ever reads are not.
        is_repeated_write and not follows_read and previous_use_ms < previous_warm_up_ms and next_read_ms <= ttl_ms
            as is_parallel,
        -- Without such a read, a short burst may still have been parallel calls.
        is_repeated_write and not follows_read and previous_use_ms <= 1000 and burst_ms < previous_warm_up_ms
            as is_in_burst,
        is_repeated_write and follows_read as follows_read,
        is_read and needs_match and not follows_read and previous_use_ms is not null as extends_write,
        is_read and is_first and not coalesce(previous_use_ms <= coalesce(previous_ttl_ms, ttl_ms), false)
            as is_unexplained_read
    from within_horizon
    union all
    select
        call_id,
        started_at,
        null as matched_tokens,
        null as rewritten_after_ms,
        null as read_idle_ms,
        null as next_use_ms,
        null as rewrite_idle_ms,
        shared_idle_ms,
        null as is_parallel,
        null as is_in_burst,
        null as follows_read,
        null as extends_write,
        null as is_unexplained_read
    from opening_ages
    where (is_late or is_first) and shared_idle_ms <= long_ttl_ms
),

matches as (
    select
        call_id,
        min(started_at) as started_at,
        max(matched_tokens) as matched_tokens,
        max(rewritten_after_ms) as rewritten_after_ms,
        max(read_idle_ms) as read_idle_ms,
        max(next_use_ms) as next_use_ms,
        max(rewrite_idle_ms) as rewrite_idle_ms,
        max(shared_idle_ms) as shared_idle_ms,
        coalesce(bool_or(is_parallel), false) as is_parallel,
        coalesce(bool_or(is_in_burst), false) as is_in_burst,
        coalesce(bool_or(follows_read), false) as follows_read,
        coalesce(bool_or(extends_write), false) as extends_write,
        coalesce(bool_or(is_unexplained_read), false) as is_unexplained_read
    from findings
    where started_at > {{ built_until() }}
        and (
            is_unexplained_read
            or coalesce(matched_tokens, rewritten_after_ms, read_idle_ms, next_use_ms, rewrite_idle_ms, shared_idle_ms)
            is not null
        )
    group by call_id
),

absorbed as (
    select max(change_id) as change_id from {{ ref('int_cacheledger__call_neighbours') }}
)

select
    matches.*,
    absorbed.change_id
from absorbed
left join matches on true
