-- Each flat plan's monthly fee, shared among teams by what their usage would have cost at list prices.
with usage as (
    select
        usage.*,
        contexts.plan_source as source,
        contexts.user_name,
        {{ month_of('usage.usage_date') }} as usage_month
    from {{ ref('int_usage') }} as usage
    inner join {{ ref('int_contexts') }} as contexts on usage.context_id = contexts.context_id
    where usage.cost_basis = 'subscription' and contexts.plan_source is not null and usage.billed_usd is null
),

seen as (
    select
        source,
        usage_month,
        count(distinct user_name) as user_count,
        count(distinct usage_date) as active_days
    from usage
    group by source, usage_month
),

extents as (
    select
        source,
        min(usage_month) as first_month,
        max(usage_month) as last_month,
        min(platform) as platform
    from usage
    group by source
),

calendar as (
    select distinct {{ month_of('usage_date') }} as usage_month from {{ ref('int_days') }}
),

-- A plan is paid for in a month without usage too, as far as the logs reach.
months as (
    select
        plans.source,
        calendar.usage_month,
        extents.platform,
        coalesce(plans.subscribed_users, nullif(seen.user_count, 0), 1) as user_count,
        coalesce(seen.active_days, 0) as active_days,
        plans.monthly_fee_usd
    from {{ source('raw', 'sources') }} as plans
    inner join extents on plans.source = extents.source
    inner join calendar on calendar.usage_month between extents.first_month and extents.last_month
    left join seen on plans.source = seen.source and calendar.usage_month = seen.usage_month
),

teams as (
    select
        source,
        usage_month,
        team,
        platform,
        {{ sums(['cost_usd', 'unpriced_tokens']) }}
    from usage
    group by source, usage_month, team, platform
)

select
    months.source,
    months.usage_month,
    coalesce(teams.team, 'unallocated') as team,
    coalesce(teams.platform, months.platform) as platform,
    months.user_count,
    months.active_days,
    case when teams.team is null then {{ money(0) }} else teams.cost_usd end as list_cost_usd,
    coalesce(teams.unpriced_tokens, 0) as unpriced_tokens,
    {{ share(
        'cast(months.monthly_fee_usd as decimal(18, 8)) * months.user_count',
        'greatest(coalesce(teams.cost_usd, 0), 0.000001)',
        'months.source, months.usage_month',
        'teams.team, teams.platform'
    ) }} as fee_usd
from months
left join teams on months.source = teams.source and months.usage_month = teams.usage_month
