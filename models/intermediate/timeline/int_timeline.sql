-- Each call with its ledger, what it should have read, and why it did not. docs/causes.md gives the rules.
{{ config(materialized='view') }}

with joined as (
    select
        ledger.*,
        {{ listed(['resumed_tokens', 'resumed_after_ms'], 'resumed') }}
    from {{ ref('int_write_ledger') }} as ledger
    left join {{ ref('int_resumed_calls') }} as resumed on ledger.call_key = resumed.call_key
),

calls as (
    select
        *,
        conversation_id is not null as has_id,
        read_tokens + write_tokens = 0 and (needs_opt_in or bills_writes or prompt_tokens < minimum_tokens)
            as is_uncached,
        -- A call that only read shows no lifetime, but the same client chose this one's.
        coalesce(previous_ttl_ms, ttl_ms, short_ttl_ms) as lifetime_ms,
        -- Going back to a model is no switch while that model still holds the conversation.
        switch_tokens is not null and not coalesce(
            read_tokens >= previous_end_tokens - granularity_tokens + 1, false
        ) as is_switch,
        case
            when diagnosis in ('system_changed', 'messages_changed', 'input_changed') then 'prefix_changed'
            when diagnosis = 'tools_changed' then 'tools_changed'
            when diagnosis = 'model_changed' then 'model_switched'
            when diagnosis = 'context_compacted' then 'compacted'
            when diagnosis like '%_changed' then 'settings_changed'
        end as diagnosed_cause
    from joined
),

linked as (
    select
        *,
        case
            when not has_timeline or iteration > 1 or explicit_cache is not null or follows = 'clear' then null
            when is_switch then 'model_switch'
            when has_id and gap_ms is not null then 'conversation'
            when rewrite_idle_ms is not null
                and (
                    is_parallel or read_tokens = 0 or read_idle_ms is null
                    or steady_read_tokens is not null or read_tokens = previous_read_tokens
                )
                then 'prefix_length'
            when resumed_tokens > read_tokens then 'similar_length'
            when has_id or read_tokens > 0 then null
            when steady_read_tokens <= prompt_tokens then 'neighbours'
            when gap_ms <= lifetime_ms and previous_read_tokens = 0 and cold_run_ms <= 2 * lifetime_ms then 'sender'
        end as miss_method
    from calls
),

expected as (
    select
        *,
        least(prompt_tokens, case miss_method
            when 'model_switch' then switch_tokens
            when 'prefix_length' then end_tokens
            when 'similar_length' then resumed_tokens
            when 'neighbours' then steady_read_tokens
            else coalesce(previous_end_tokens, 0)
        end, case when write_tokens > 0 then end_tokens else prompt_tokens end) as expected_tokens,
        case miss_method
            when 'model_switch' then switch_gap_ms
            when 'prefix_length' then rewrite_idle_ms
            when 'similar_length' then resumed_after_ms
            else gap_ms
        end as idle_ms,
        case when has_id then changed_setting end as setting
    from linked
),

diagnosed as (
    select
        *,
        case
            when miss_method is null or expected_tokens - read_tokens < granularity_tokens then null
            -- A conversation's first call is no miss, unless a parallel call was writing the same prompt.
            when has_id and miss_method = 'prefix_length' and not is_parallel then null
            when is_uncached and idle_ms > lifetime_ms then null
            when follows = 'compaction' and coalesce(diagnosed_cause, '') in ('', 'prefix_changed') then 'compacted'
            when diagnosed_cause is not null then diagnosed_cause
            when is_uncached and (prompt_tokens < minimum_tokens) then 'below_minimum'
            when is_uncached then 'caching_off'
            when idle_ms > lifetime_ms then 'expired'
            -- Where reads do not extend the long lifetime, the last one promised only the short.
            when not reads_refresh_long_ttl and previous_ttl_ms is null and read_tokens = 0 and idle_ms > short_ttl_ms
                then 'expired'
            when is_switch then 'model_switched'
            when expected_tokens < minimum_tokens then 'below_minimum'
            when setting is not null then 'settings_changed'
            when is_parallel
                or (
                    miss_method = 'conversation' and gap_ms < previous_cold_ms and read_tokens = previous_read_tokens
                    and not coalesce(cold_run_ms >= previous_cold_ms, false)
                )
                then 'concurrent'
            when read_tokens > 0 or cold_run_ms <= 2 * lifetime_ms then 'prefix_changed'
            else 'unexplained'
        end as miss_cause
    from expected
)

select
    *,
    case when miss_cause is null then 0 else expected_tokens - read_tokens end as missed_tokens,
    -- Without ids, prompts that never match may just be unrelated.
    coalesce(not has_id and case miss_method
        when 'neighbours' then false
        when 'prefix_length' then miss_cause not in ('expired', 'concurrent')
        else miss_cause is not null
    end, false) as is_miss_a_bound,
    case
        when miss_cause is null then null
        when miss_cause = diagnosed_cause then 'provider: ' || diagnosis
        when miss_cause = 'settings_changed' then setting
        else miss_method
    end as miss_evidence,
    -- What it would have read from a cache that never expires.
    case
        when miss_method is not null and idle_ms > lifetime_ms and not is_uncached and not is_switch
            and coalesce(follows, setting, diagnosed_cause) is null
            then greatest(expected_tokens, read_tokens)
        else read_tokens
    end as warm_tokens,
    -- How long the entry that it did read had lain idle. Zero where nothing shows.
    greatest(coalesce(sibling_gap_ms, 0), case
        when has_id and gap_ms < coalesce(read_idle_ms, {{ never_ms() }})
            and (read_idle_ms is null or read_tokens <= baseline_tokens) then gap_ms
        else coalesce(read_idle_ms, 0)
    end) as read_age_ms
from diagnosed
