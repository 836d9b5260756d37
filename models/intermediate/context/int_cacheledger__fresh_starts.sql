with

habit as (
    select * from {{ ref('cacheledger__context_habits') }}
    where estimate = 'start_afresh'
),

turns as (
    select
        turns.*,
        habit.estimate,
        habit.summary_tokens,
        turns.baseline_tokens + habit.carried_tokens as kept_tokens,
        turns.follows is not null or turns.prompt_tokens < 0.9 * turns.previous_tokens as has_shrunk,
        coalesce(turns.pause_ms > habit.pause_seconds * 1000, false) and 2 * turns.read_tokens < turns.previous_tokens
            as is_cold
    from {{ ref('int_cacheledger__long_turns') }} as turns
    cross join habit
),

-- What a fresh start drops stays out of every later prompt, until the real conversation was shortened too.
changes as (
    select
        *,
        case
            when has_shrunk then 0
            when is_cold and previous_tokens >= 2 * kept_tokens then previous_tokens - kept_tokens
        end as newly_dropped_tokens
    from turns
),

restarted as (
    select conversation_key from changes
    where newly_dropped_tokens > 0
),

carried as (
    select
        *,
        coalesce(newly_dropped_tokens, {{ lag_known('newly_dropped_tokens') }} over conversation) as dropped_tokens
    from changes
    where conversation_key in (select restarted.conversation_key from restarted)
    window conversation as (partition by conversation_key order by at_ms, prompt_tokens, call_id)
)

select
    call_id,
    estimate,
    was_cached,
    kept_tokens,
    summary_tokens,
    least(dropped_tokens, prompt_tokens - kept_tokens) as dropped_tokens,
    case when newly_dropped_tokens > 0 then 1 else 0 end as summary_count,
    previous_tokens as summarised_tokens
from carried
where dropped_tokens > 0
