select
    rank,
    team,
    platform,
    model,
    cost_basis,
    workload,
    provider,
    action,
    savings_usd,
    is_upper_bound,
    case when is_upper_bound then 0 else savings_usd end as sure_savings_usd,
    input_cost_usd,
    period_start,
    period_end,
    summary,
    evidence,
    remedy,
    break_kind,
    break_at,
    break_detail
from {{ ref('int_cacheledger__advice') }}
where fixed_on is null
