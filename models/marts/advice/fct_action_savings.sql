with

advice as (
    select * from {{ ref('int_cacheledger__advice') }}
),

signs as (
    select * from {{ ref('int_cacheledger__workload_signs') }}
),

savings as (
    select * from {{ ref('int_cacheledger__daily_savings') }}
),

workloads as (
    select distinct
        workload_key,
        provider,
        platform,
        model,
        workload
    from {{ ref('int_cacheledger__workload_labels') }}
),

days as (
    select
        signs.usage_date,
        signs.workload_key,
        signs.input_cost_usd,
        advice.team,
        advice.cost_basis,
        advice.rank,
        advice.action,
        advice.is_upper_bound,
        advice.fixed_on,
        case when signs.usage_date >= advice.fixed_on then 0 else coalesce(savings.savings_usd, 0) end as savings_usd
    from advice
    inner join signs on advice.scope_key = signs.scope_key
    left join savings
        on signs.workload_key = savings.workload_key
        and signs.usage_date = savings.usage_date
        and advice.action = savings.action
        and advice.reason = savings.reason
)

select
    days.usage_date,
    days.team,
    workloads.provider,
    workloads.platform,
    workloads.model,
    days.cost_basis,
    workloads.workload,
    days.rank,
    days.action,
    days.savings_usd,
    days.is_upper_bound,
    case when days.is_upper_bound then 0 else days.savings_usd end as sure_savings_usd,
    days.input_cost_usd,
    days.fixed_on
from days
inner join workloads on days.workload_key = workloads.workload_key
