with

thresholds as (
    select * from {{ ref('int_cacheledger__thresholds') }}
),

calls as (
    select
        *,
        coalesce(baseline_tokens, 0) as carried_tokens,
        greatest(coalesce(baseline_tokens, 0) - (select thresholds.trim_tokens from thresholds), 0) as trimmed_tokens,
        short_ttl_ms - (select thresholds.ping_margin_ms from thresholds) as ping_period_ms,
        coalesce({{ break_even_pings() }}, 0) as most_pings,
        -- Nobody knows that a call is the last, so the pings after that one are paid for too.
        coalesce(case when has_id then ahead_ms else next_use_ms end, watched_ms) as pinged_ms
    from {{ ref('int_cacheledger__priced_calls') }}
)

select
    *,
    {{ prefix_parts('rebuilt', 'read_tokens + missed_tokens') }},
    {{ prefix_parts('baseline', 'carried_tokens') }},
    {{ prefix_parts('trimmed', 'trimmed_tokens') }},
    {{ replayed_reads('short_ttl_ms') }} as short_ttl_reads,
    {{ replayed_reads('short_ttl_ms + most_pings * ping_period_ms') }} as keep_alive_reads,
    case
        -- Where reads do not extend it, an entry that never grows is written again once a lifetime.
        when warm_tokens > read_tokens and idle_ms <= long_ttl_ms
            and not (reads_refresh_long_ttl or warm_tokens < end_tokens)
            then warm_tokens - {{ quotient('(warm_tokens - read_tokens) * idle_ms', 'long_ttl_ms + idle_ms') }}
        else {{ replayed_reads('coalesce(long_ttl_ms, 0)') }}
    end as long_ttl_reads,
    (read_tokens + write_tokens) * least(most_pings, {{ quotient('greatest(pinged_ms - 1, 0)', 'ping_period_ms') }})
        as ping_tokens,
    -- The same calls in another model's cache, for fct_model_comparison.
    case when read_tokens + write_tokens > 0 or not needs_opt_in then end_tokens else 0 end as cacheable_tokens,
    {{ replayed_reads(300000) }} as reads_in_5_minutes,
    {{ replayed_reads(1800000) }} as reads_in_30_minutes,
    {{ replayed_reads(3600000) }} as reads_in_an_hour,
    -- Signs in the counts, which advice weighs where it has no fingerprints.
    case
        when miss_method = 'sender'
            and 3 * least(end_tokens, sender_end_tokens) < 2 * greatest(end_tokens, sender_end_tokens)
            then 'unlike_length'
        when miss_method = 'conversation' and miss_cause = 'prefix_changed' and read_tokens > 0 and needs_opt_in
            and end_tokens - previous_end_tokens >= 2000
            then 'large_step'
        when miss_cause = 'expired' and end_tokens > expected_tokens then 'grown_and_expired'
        when miss_cause is not null or read_tokens + write_tokens = 0 then null
        when read_tokens > 0 and (
                write_tokens = 0 or extends_write or (has_id and gap_ms is not null)
            )
            then 'whole_hit'
        when has_id and ahead_ms is not null then null
        when write_tokens < 1024 then 'small_start'
        when read_tokens > 0 then 'large_start'
    end as sign,
    case
        when needs_opt_in and read_tokens > 0 and gap_ms <= lifetime_ms and uncached_tokens > previous_uncached_tokens
            then previous_uncached_tokens
        else 0
    end as resent_tokens,
    warm_tokens > read_tokens or (read_tokens > 0 and gap_ms > short_ttl_ms) as follows_a_pause
from calls
