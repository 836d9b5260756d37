with

calls as (
    select * from {{ ref('int_cacheledger__call_neighbours') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

matches as (
    select * from {{ ref('int_cacheledger__prefix_matches') }}
),

spans as (
    select * from {{ ref('int_cacheledger__spanning_reads') }}
),

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

joined as (
    select
        calls.*,
        matches.matched_tokens,
        matches.rewritten_after_ms,
        matches.next_use_ms,
        matches.rewrite_idle_ms,
        matches.shared_idle_ms,
        coalesce(matches.is_parallel, false) as is_parallel,
        coalesce(matches.is_in_burst, false) as is_in_burst,
        coalesce(matches.follows_read, false) as follows_read,
        coalesce(matches.extends_write, false) as extends_write,
        spans.spanned_tokens,
        case
            when spans.read_idle_ms is null or matches.read_idle_ms > spans.read_idle_ms then matches.read_idle_ms
            else spans.read_idle_ms
        end as read_idle_ms,
        labels.has_timeline,
        labels.short_ttl_ms,
        labels.long_ttl_ms,
        labels.minimum_tokens,
        labels.granularity_tokens,
        labels.bills_writes,
        labels.needs_opt_in,
        labels.reads_refresh_long_ttl,
        calls.uncached_tokens + calls.read_tokens + calls.write_tokens as prompt_tokens,
        -- How long its source went on logging after it.
        greatest(0, least(labels.watched_until_ms - calls.at_ms, (select thresholds.horizon_ms from thresholds)))
            as watched_ms,
        case
            -- Of several calls that write one entry, only the last can be read.
            when matches.rewritten_after_ms < calls.ahead_ms then 0
            else greatest(0, least(coalesce(calls.next_read_tokens, 0) - calls.read_tokens, calls.write_tokens))
        end as followed_tokens
    from calls
    inner join labels on calls.label_set_id = labels.label_set_id
    -- The time is no part of the key, but lets a filter on it reach all three tables.
    left join matches on calls.call_id = matches.call_id and calls.started_at = matches.started_at
    left join spans on calls.call_id = spans.call_id and calls.started_at = spans.started_at
),

credited as (
    select
        *,
        greatest(followed_tokens, coalesce(matched_tokens, 0), coalesce(spanned_tokens, 0)) as read_back_tokens
    from joined
),

-- The long-lived part of a write comes first in the prompt, so it is read first.
unread as (
    select
        *,
        greatest(long_write_tokens - read_back_tokens, 0) as unread_long_tokens,
        write_tokens - greatest(long_write_tokens, read_back_tokens) as unread_short_tokens,
        watched_ms >= short_ttl_ms as is_short_ttl_over,
        watched_ms >= coalesce(long_ttl_ms, short_ttl_ms) as is_long_ttl_over
    from credited
),

fates as (
    select
        *,
        case when has_timeline and is_short_ttl_over then unread_short_tokens else 0 end as wasted_short_tokens,
        case when has_timeline and is_long_ttl_over then unread_long_tokens else 0 end as wasted_long_tokens,
        case when has_timeline and not is_short_ttl_over then unread_short_tokens else 0 end as open_short_tokens,
        case when has_timeline and not is_long_ttl_over then unread_long_tokens else 0 end as open_long_tokens,
        case when has_timeline then 0 else unread_short_tokens end as unknown_short_tokens,
        case when has_timeline then 0 else unread_long_tokens end as unknown_long_tokens
    from unread
)

select
    *,
    case
        when wasted_short_tokens + wasted_long_tokens = 0 then null
        when rewritten_after_ms < warm_up_ms or (ahead_ms < warm_up_ms and next_read_tokens = read_tokens)
            then 'duplicate'
        when is_switched_away then 'invalidated'
        when coalesce(ahead_ms, rewritten_after_ms) > ttl_ms then 'expired'
        when coalesce(ahead_ms, rewritten_after_ms) is not null then 'invalidated'
        when conversation_id is not null and coalesce(gap_ms, switch_gap_ms) is not null then 'conversation_ended'
        when conversation_id is null and wasted_long_tokens = 0 and long_write_tokens > 0 and read_back_tokens > 0
            then 'expired'
        else 'one_off'
    end as waste_reason,
    case
        when not has_timeline then 'none'
        when read_back_tokens > followed_tokens and read_back_tokens = matched_tokens then 'prefix_length'
        when read_back_tokens > followed_tokens then 'spanning_read'
        when conversation_id is not null then 'conversation'
        else 'prefix_length'
    end as ledger_method
from fates
