with

usage as (
    select * from {{ ref('int_cacheledger__chargeable_usage') }}
),

capacity_users as (
    select * from {{ ref('int_cacheledger__capacity_users') }}
),

reaches (reach) as (
    values ('model'), ('searches'), ('day'), ('month')
),

parts as (
    select
        case
            when reaches.reach = 'month' then cast(date_trunc('month', usage.report_date) as date)
            else usage.report_date
        end as pool_date,
        usage.platform,
        usage.account,
        case when reaches.reach = 'month' then '' else usage.api_key end as api_key,
        case when reaches.reach = 'model' then usage.model else reaches.reach end as pool,
        usage.team,
        usage.label_number,
        case
            when reaches.reach = 'model' then usage.cost_usd - coalesce(usage.tool_cost_usd, 0)
            when reaches.reach = 'searches' then usage.tool_cost_usd
            else usage.cost_usd
        end as cost_usd,
        usage.unpriced_tokens as tokens
    from usage
    cross join reaches
    -- Usage that only the bill shows has paid for itself, and shares only the month's fees.
    where usage.is_day_billed and not usage.is_unexplained and (usage.origin != 'bill' or reaches.reach = 'month')

    union all

    select
        cast(date_trunc('month', usage.report_date) as date) as pool_date,
        usage.platform,
        capacity_users.account,
        '' as api_key,
        'capacity ' || capacity_users.deployment as pool,
        usage.team,
        usage.label_number,
        -- Dollars would let the users of a model with no rate go free.
        case when sum(usage.unpriced_tokens) over same_pool = 0 then usage.cost_usd end as cost_usd,
        usage.tokens
    from usage
    inner join capacity_users on usage.label_set_id = capacity_users.label_set_id
    where usage.usage_date between capacity_users.first_date and capacity_users.last_date
    window same_pool as (
        partition by
            date_trunc('month', usage.report_date), usage.platform, capacity_users.account, capacity_users.deployment
    )
),

users as (
    select
        pool_date,
        platform,
        account,
        api_key,
        pool,
        team,
        label_number,
        sum(greatest(coalesce(cost_usd, 0), 0)) as cost_usd,
        cast(sum(tokens) as bigint) as tokens
    from parts
    group by pool_date, platform, account, api_key, pool, team, label_number
)

select
    pool_date,
    platform,
    account,
    api_key,
    pool,
    team,
    label_number,
    -- Usage with no rate is weighed in tokens.
    case
        when sum(cost_usd) over (partition by pool_date, platform, account, api_key, pool) > 0 then cost_usd
        else tokens
    end as weight
from users
