with

habit as (
    select * from {{ ref('cacheledger__context_habits') }}
    where estimate = 'compact_earlier'
),

turns as (
    select
        turns.*,
        habit.estimate,
        habit.summary_tokens,
        turns.baseline_tokens + habit.carried_tokens as kept_tokens,
        -- A compaction that does not halve the prompt would soon be needed again.
        greatest(habit.limit_tokens, 2 * (turns.baseline_tokens + habit.carried_tokens)) as limit_tokens
    from {{ ref('int_cacheledger__long_turns') }} as turns
    cross join habit
),

-- Each compaction drops the same number of tokens, so a prompt's real length says how many it would have had.
-- With a limit of 100,000 and 40,000 kept, they fall as it passes 100,000, 160,000, 220,000 and so on.
counted as (
    select
        *,
        {{ quotient('prompt_tokens - kept_tokens - 1', 'limit_tokens - kept_tokens') }} as compactions,
        {{ quotient('greatest(previous_tokens - kept_tokens - 1, 0)', 'limit_tokens - kept_tokens') }}
            as previous_compactions
    from turns
    where prompt_tokens > limit_tokens
)

select
    call_id,
    estimate,
    was_cached,
    kept_tokens,
    summary_tokens,
    compactions * (limit_tokens - kept_tokens) as dropped_tokens,
    greatest(compactions - previous_compactions, 0) as summary_count,
    limit_tokens as summarised_tokens
from counted
