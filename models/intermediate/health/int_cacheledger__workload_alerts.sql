with

limits as (
    select * from {{ ref('stg_cacheledger__alert_settings') }}
),

days as (
    select
        days.*,
        limits.least_usd,
        limits.hit_rate_drop,
        limits.waste_factor,
        -- A small sample, such as the first hours of an unfinished day, proves nothing.
        days.history_days >= 3
        and coalesce(days.request_count, limits.least_requests) >= limits.least_requests
        and days.total_input_tokens >= greatest(days.usual_tokens / 4, limits.least_tokens) as is_fair_sample
    from {{ ref('int_cacheledger__workload_days') }} as days
    cross join limits
)

select
    usage_date as alert_date,
    'hit_rate_drop' as alert,
    team,
    model,
    workload as subject,
    is_recent,
    hit_rate as observed,
    usual_hit_rate as expected,
    'The hit rate fell to ' || {{ percent('hit_rate') }} || ' from a usual ' || {{ percent('usual_hit_rate') }}
        as message
from days
where is_fair_sample
    -- The fewer the calls, the more of a fall chance explains.
    and usual_hit_rate - hit_rate > greatest(
        cast(hit_rate_drop as double) + coalesce(1 / sqrt(nullif(request_count, 0)), 0),
        least(3 * hit_rate_spread, 0.5)
    )

union all

select
    usage_date as alert_date,
    'waste_jump' as alert,
    team,
    model,
    workload as subject,
    is_recent,
    cast(wasted_usd as double) as observed,
    usual_waste as expected,
    'Unread writes cost ' || {{ dollars('wasted_usd') }} || ', against a usual ' || {{ dollars('usual_waste') }}
        as message
from days
where is_fair_sample
    and cast(wasted_usd as double) > cast(least_usd as double)
    + greatest(coalesce(usual_waste * cast(waste_factor as double), worst_waste), worst_waste)

union all

select
    usage_date as alert_date,
    'negative_savings' as alert,
    team,
    model,
    workload as subject,
    is_recent,
    cast(net_savings_usd as double) as observed,
    0 as expected,
    'Caching cost ' || {{ dollars('-net_savings_usd') }} || ' more than it saved' as message
from days
where net_savings_usd <= -least_usd and net_savings_usd < 0

union all

select
    usage_date as alert_date,
    'unassigned_usage' as alert,
    team,
    model,
    workload as subject,
    is_recent,
    total_input_tokens as observed,
    0 as expected,
    {{ with_commas('total_input_tokens') }} || ' input tokens have no team' as message
from days
where team = 'unassigned'
    and total_input_tokens > 0
    -- One developer with no teams has nothing to assign.
    and (
        exists (select 1 from {{ ref('stg_cacheledger__team_rules') }})
        or exists (
            select 1 from days as others
            where others.team != 'unassigned'
        )
    )

union all

select * from {{ ref('int_cacheledger__break_alerts') }}
