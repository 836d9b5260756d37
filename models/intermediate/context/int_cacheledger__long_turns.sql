{{ config(materialized='table') }}

with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

habits as (
    select * from {{ ref('cacheledger__context_habits') }}
),

calls as (
    select
        calls.call_id,
        calls.at_ms,
        calls.follows,
        calls.read_tokens,
        calls.baseline_tokens,
        {{ hash_key(['calls.conversation_id', 'labels.workspace_key']) }} as conversation_key,
        calls.uncached_tokens + calls.read_tokens + calls.write_tokens as prompt_tokens
    from {{ ref('int_cacheledger__call_neighbours') }} as calls
    inner join labels on calls.label_set_id = labels.label_set_id
    -- An advisor or a fallback works beside the conversation, and adds nothing to it.
    where labels.agent is not null and labels.has_timeline and calls.conversation_id is not null
        and calls.iteration <= 1
)

select
    *,
    at_ms - lag(at_ms) over conversation as pause_ms,
    coalesce(lag(prompt_tokens) over conversation, 0) as previous_tokens,
    coalesce(lag(read_tokens) over conversation, 0) > 0 as was_cached
from calls
-- No summary can shorten the rest, which include an agent's small side calls, such as for a title.
where prompt_tokens > baseline_tokens + (select min(habits.carried_tokens) from habits)
window conversation as (partition by conversation_key order by at_ms, prompt_tokens, call_id)
