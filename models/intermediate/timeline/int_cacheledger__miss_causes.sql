with

calls as (
    select
        *,
        read_tokens + write_tokens = 0 and (needs_opt_in or bills_writes or prompt_tokens < minimum_tokens)
            as is_uncached,
        case when has_id then changed_setting end as setting
    from {{ ref('int_cacheledger__expected_reads') }}
),

causes as (
    select
        *,
        case
            when miss_method is null then null
            -- Fingerprints show a change even where a pause would have hidden it.
            when break_kind = 'breakpoint_missing' and is_uncached then 'caching_off'
            when break_kind in ('breakpoint_missing', 'look_back') then 'breakpoint_misplaced'
            when break_kind in ('tool_order', 'tool_changed') then 'tools_changed'
            when break_kind = 'parameter_changed' then 'settings_changed'
            when break_kind is not null then 'prefix_changed'
            when expected_tokens - read_tokens < granularity_tokens then null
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
            when miss_method = 'fingerprint' then case when is_parallel_prompt then 'concurrent' else 'unexplained' end
            when is_parallel or (is_in_burst and miss_method = 'prefix_length') then 'concurrent'
            when miss_method = 'conversation' and gap_ms < previous_warm_up_ms and read_tokens = previous_read_tokens
                and not coalesce(unread_run_ms >= previous_warm_up_ms, false)
                then 'concurrent'
            when read_tokens > 0 then 'prefix_changed'
            when case when miss_method = 'conversation' then unread_run_ms else sender_run_ms end <= 2 * lifetime_ms
                then 'prefix_changed'
            -- Nor is it an eviction when one length is written three times in a row.
            when miss_method = 'prefix_length' and rewritten_after_ms <= lifetime_ms and not follows_read
                then 'prefix_changed'
            else 'unexplained'
        end as miss_cause
    from calls
)

select
    *,
    case when miss_cause is null then 0 else expected_tokens - read_tokens end as missed_tokens,
    -- Where only lengths link two calls, their prompts may just be unrelated.
    case
        when miss_cause is null then false
        when miss_method = 'prefix_length' then miss_cause != 'expired' and not is_parallel
        when miss_method = 'diagnosis' then previous_end_tokens is null
        else miss_method in ('similar_length', 'sender')
    end as is_miss_a_bound,
    case
        when miss_cause is null then null
        when break_kind is not null then break_kind
        when miss_cause = diagnosed_cause then 'provider: ' || diagnosis
        when miss_cause = 'settings_changed' then setting
        else miss_method
    end as miss_evidence,
    -- What it would have read from a cache that never expires.
    case
        when miss_method is not null and idle_ms > lifetime_ms and not is_uncached and not is_switch
            and coalesce(follows, setting, diagnosed_cause) is null
            then greatest(
                    read_tokens,
                    -- A lifetime changes only what was cached.
                    least(
                        case when is_fingerprinted then coalesce(left_tokens, 0) else expected_tokens end,
                        read_tokens + write_tokens
                    )
                )
        else read_tokens
    end as warm_tokens,
    -- How long the entry that it did read had lain idle. Zero where nothing shows.
    greatest(
        coalesce(sibling_gap_ms, 0),
        case
            when has_id and gap_ms is not null and read_idle_ms is null then gap_ms
            when has_id and gap_ms < read_idle_ms and read_tokens <= baseline_tokens then gap_ms
            else coalesce(read_idle_ms, 0)
        end
    ) as read_age_ms
from causes
