with

labels as (
    select * from {{ ref('int_cacheledger__label_sets') }}
),

plans as (
    select * from {{ ref('stg_cacheledger__sources') }}
),

usage as (
    select
        usage.usage_date,
        usage.team,
        usage.platform,
        usage.account,
        usage.label_number,
        usage.cost_usd,
        usage.unpriced_tokens,
        labels.plan_source as source,
        labels.user_name,
        cast(date_trunc('month', usage.usage_date) as date) as usage_month
    from {{ ref('int_cacheledger__chargeable_usage') }} as usage
    inner join labels on usage.label_set_id = labels.label_set_id
    where usage.cost_basis = 'subscription' and labels.plan_source is not null and usage.billed_usd is null
        and not usage.is_on_capacity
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
    where usage_date <= {{ add_days('current_date', 2) }}
    group by source
),

calendar as (
    select distinct cast(date_trunc('month', usage_date) as date) as usage_month from {{ ref('int_cacheledger__days') }}
),

-- A plan is paid for in a month without usage too, as far as the logs reach.
months as (
    select
        plans.source,
        calendar.usage_month,
        extents.platform,
        coalesce(plans.subscribed_users, nullif(seen.user_count, 0), 1) as user_count,
        coalesce(seen.active_days, 0) as active_days,
        cast(plans.monthly_fee_usd as decimal(18, 8)) as monthly_fee_usd
    from plans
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
        account,
        label_number,
        sum(cost_usd) as cost_usd,
        cast(sum(unpriced_tokens) as bigint) as unpriced_tokens
    from usage
    group by source, usage_month, team, platform, account, label_number
),

weighted as (
    select
        months.source,
        months.usage_month,
        coalesce(teams.team, 'unallocated') as team,
        coalesce(teams.platform, months.platform) as platform,
        coalesce(teams.account, '') as account,
        teams.label_number,
        months.user_count,
        months.active_days,
        case when teams.team is null then 0 else teams.cost_usd end as list_cost_usd,
        coalesce(teams.unpriced_tokens, 0) as unpriced_tokens,
        months.monthly_fee_usd * months.user_count as plan_fee_usd,
        -- Never zero, so that a month with no priced usage is still paid for.
        greatest(coalesce(teams.cost_usd, 0), 0.000001) as weight
    from months
    left join teams on months.source = teams.source and months.usage_month = teams.usage_month
)

select
    *,
    {{ share('plan_fee_usd', 'weight', 'source, usage_month', 'team, platform, label_number') }} as fee_usd
from weighted
