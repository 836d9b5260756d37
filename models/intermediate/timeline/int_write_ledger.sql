-- Each call with the fate of what it wrote: read back, wasted, open or unknown.
{{ config(materialized='view') }}

with joined as (
    select
        steps.*,
        {{ listed(['matched_tokens', 'spanned_tokens', 'rewritten_after_ms', 'read_idle_ms'], 'matches') }},
        {{ listed(['next_use_ms', 'rewrite_idle_ms', 'shared_idle_ms'], 'matches') }},
        coalesce(matches.is_parallel, false) as is_parallel,
        {{ listed(['has_timeline', 'short_ttl_ms', 'long_ttl_ms', 'minimum_tokens'], 'contexts') }},
        {{ listed(['granularity_tokens', 'bills_writes', 'needs_opt_in', 'reads_refresh_long_ttl'], 'contexts') }},
        steps.uncached_tokens + steps.read_tokens + steps.write_tokens as prompt_tokens,
        {{ clamp('ends.last_call_ms - steps.at_ms', horizon_ms()) }} as watched_ms,
        -- Of several calls that write one entry, only the last can be read.
        case
            when matches.rewritten_after_ms < steps.ahead_ms then 0
            else {{ clamp('coalesce(steps.next_read_tokens, 0) - steps.read_tokens', 'steps.write_tokens') }}
        end as followed_tokens
    from {{ ref('int_call_steps') }} as steps
    inner join {{ ref('int_contexts') }} as contexts on steps.context_id = contexts.context_id
    inner join {{ ref('int_source_ends') }} as ends on contexts.source = ends.source
    left join {{ ref('int_prefix_matches') }} as matches
        -- The time is no part of the key, but lets a filter on it reach both tables.
        on steps.call_key = matches.call_key and steps.started_at = matches.started_at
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
        write_tokens - greatest(long_write_tokens, read_back_tokens) as unread_short_tokens
    from credited
),

fates as (
    select
        {% for life in ['short', 'long'] %}
            {% set ttl = 'coalesce(' ~ life ~ '_ttl_ms, short_ttl_ms)' %}
            case when has_timeline and watched_ms >= {{ ttl }} then unread_{{ life }}_tokens else 0 end
                as wasted_{{ life }}_tokens,
            case when has_timeline and watched_ms < {{ ttl }} then unread_{{ life }}_tokens else 0 end
                as open_{{ life }}_tokens,
            case when has_timeline then 0 else unread_{{ life }}_tokens end as unknown_{{ life }}_tokens,
        {% endfor %}
        *
    from unread
)

select
    *,
    case
        when wasted_short_tokens + wasted_long_tokens = 0 then null
        when rewritten_after_ms < cold_ms or (ahead_ms < cold_ms and next_read_tokens = read_tokens) then 'duplicate'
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
