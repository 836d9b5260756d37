with

billed_days as (
    select * from {{ ref('int_cacheledger__billed_days') }}
),

parts as (
    select * from {{ ref('int_cacheledger__bill_parts') }}
),

pooled as (
    select
        case when parts.is_monthly then cast(date_trunc('month', parts.usage_date) as date) else parts.usage_date end
            as pool_date,
        parts.platform,
        parts.account,
        case when billed_days.is_by_key and not parts.is_monthly then parts.api_key else '' end as api_key,
        parts.pool,
        parts.kind,
        parts.team,
        parts.label_number,
        parts.amount - parts.own_amount as amount
    from parts
    left join billed_days
        on parts.usage_date = billed_days.report_date
        and parts.platform = billed_days.platform
        and parts.account = billed_days.account
)

select
    pool_date,
    platform,
    account,
    api_key,
    pool,
    kind,
    team,
    case when min(label_number) = max(label_number) then min(label_number) end as label_number,
    sum(amount) as amount
from pooled
group by pool_date, platform, account, api_key, pool, kind, team
