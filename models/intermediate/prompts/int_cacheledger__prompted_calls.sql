-- The models in this folder are rebuilt whole. They look at most an hour ahead of a call, so a load changes no
-- finding that the incremental models keep.
{{ config(materialized='table') }}

with

calls as (
    select * from {{ ref('int_cacheledger__call_neighbours') }}
),

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

prompts as (
    select * from {{ ref('stg_cacheledger__prompts') }}
),

joined as (
    select
        calls.call_id,
        calls.started_at,
        calls.label_set_id,
        calls.at_ms,
        calls.follows,
        calls.warm_up_ms,
        calls.read_tokens,
        calls.end_tokens,
        calls.uncached_tokens + calls.read_tokens + calls.write_tokens as prompt_tokens,
        calls.read_tokens + calls.write_tokens as cached_tokens,
        calls.read_tokens > 0 and (calls.write_tokens = 0 or calls.read_tokens = calls.previous_end_tokens)
            as has_read_an_entry,
        labels.cache_key,
        labels.sender_key,
        labels.minimum_tokens,
        labels.granularity_tokens,
        labels.needs_opt_in,
        labels.bills_writes or labels.needs_opt_in as uses_breakpoints,
        -- The others miss stable prefixes too, or do not say how they match them.
        labels.bills_writes or labels.needs_opt_in or labels.provider in ('openai', 'deepseek') as promises_hits,
        coalesce(calls.ttl_ms, case when prompts.is_long_lived then labels.long_ttl_ms end, labels.short_ttl_ms)
            as lifetime_ms,
        -- Long-lived breakpoints come first.
        coalesce(
            case when prompts.is_long_lived or calls.long_write_tokens > 0 then labels.long_ttl_ms end,
            labels.short_ttl_ms
        ) as opening_lifetime_ms,
        greatest(coalesce(labels.long_ttl_ms, 0), labels.short_ttl_ms, 3600000) as reach_ms,
        prompts.key_id,
        prompts.tools_hash,
        prompts.system_hash,
        prompts.settings_hash,
        prompts.opening_hash,
        prompts.last_turn_hash,
        prompts.loose_head_hash,
        prompts.middle_hash,
        prompts.lead_hash,
        prompts.tools_end,
        prompts.system_end,
        prompts.opening_end,
        prompts.size as prompt_size,
        prompts.block_count,
        prompts.last_path,
        case
            when labels.needs_opt_in or (labels.bills_writes and prompts.is_explicit_only) then prompts.breakpoints
            -- OpenAI adds its own, after the system text and at the end.
            when labels.bills_writes
                then trim(
                        prompts.breakpoints || ' ' || cast(prompts.system_end as varchar) || ':0 '
                        || cast(prompts.size as varchar) || ':' || cast(prompts.block_count as varchar)
                    )
            else ''
        end as breakpoints
    from calls
    inner join prompts on calls.prompt_hash = prompts.prompt_hash
    inner join labels on calls.label_set_id = labels.label_set_id
    where labels.has_timeline and calls.explicit_cache is null and prompts.size > 0
),

marked as (
    select
        *,
        try_cast(regexp_extract(breakpoints, '(\d+):\d+$', 1) as bigint) as last_mark_offset,
        try_cast(regexp_extract(breakpoints, '\d+$') as bigint) as last_mark_position
    from joined
),

-- Counts give the tokens at two places: the last breakpoint and the end. macros/prompts.sql interpolates.
scaled as (
    select
        *,
        case when cached_tokens > 0 and last_mark_offset > 0 then last_mark_offset else prompt_size end as known_offset,
        case when cached_tokens > 0 and last_mark_offset > 0 then cached_tokens else prompt_tokens end as known_tokens
    from marked
),

absorbed as (
    select max(change_id) as change_id from calls
)

select
    scaled.*,
    absorbed.change_id
from absorbed
left join scaled on true
