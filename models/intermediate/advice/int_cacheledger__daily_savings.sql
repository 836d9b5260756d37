{{ config(materialized='table') }}

with

signs as (
    select * from {{ ref('int_cacheledger__workload_signs') }}
),

counted (action, reason) as (
    values
    ('use_long_ttl', 'replay'),
    ('use_long_ttl', 'guessed_expiries'),
    ('keep_alive', 'replay'),
    ('use_short_ttl', 'replay'),
    ('disable_caching', 'replay'),
    ('stabilize_prefix', 'changes'),
    ('place_breakpoint', 'changes'),
    ('stabilize_prefix', 'never_read'),
    ('stabilize_prefix', 'large_starts'),
    ('use_long_ttl', 'large_starts'),
    ('place_breakpoint', 'resent'),
    ('warm_before_fan_out', 'parallel'),
    ('enable_caching', 'caching_off'),
    ('enable_caching', 'totals'),
    ('reach_minimum', 'too_short'),
    ('trim_baseline', 'baseline'),
    ('delete_idle_cache', 'storage')
),

savings as (
    select
        signs.scope_key,
        signs.workload_key,
        signs.usage_date,
        counted.action,
        counted.reason,
        case case when counted.reason = 'replay' then counted.action else counted.reason end
            when 'use_long_ttl' then signs.long_ttl_savings_usd
            when 'keep_alive' then signs.keep_alive_savings_usd
            when 'use_short_ttl' then signs.short_ttl_savings_usd
            when 'disable_caching' then signs.loss_usd
            when 'guessed_expiries' then signs.expired_usd
            when 'changes' then signs.changed_usd
            when 'never_read' then signs.unread_usd
            when 'large_starts' then signs.large_start_usd + coalesce(signs.expired_usd, 0)
            when 'resent' then signs.resent_usd
            when 'parallel' then signs.concurrent_usd
            when 'caching_off' then signs.caching_off_usd
            when 'totals' then signs.cacheable_savings_usd + coalesce(signs.caching_off_usd, 0)
            when 'too_short' then signs.padded_savings_usd
            when 'baseline' then signs.trim_savings_usd
            when 'storage' then signs.idle_storage_usd
        end as savings_usd
    from signs
    cross join counted
    union all
    -- What the mending saves by itself, and what it saves once nothing else is in the way.
    select
        breaks.scope_key,
        breaks.workload_key,
        breaks.usage_date,
        breaks.action,
        figures.reason,
        sum(case when figures.reason = 'breaks' then breaks.savings_usd else breaks.most_savings_usd end) as savings_usd
    from {{ ref('int_cacheledger__break_savings') }} as breaks
    cross join (values ('breaks'), ('breaks_and_more')) as figures (reason)
    group by breaks.scope_key, breaks.workload_key, breaks.usage_date, breaks.action, figures.reason
)

select * from savings
where savings_usd != 0
