select
    rank,
    team,
    platform,
    model,
    cost_basis,
    workload,
    provider,
    action,
    fixed_on,
    savings_usd as lost_usd,
    saved_since_usd,
    is_upper_bound,
    period_start,
    period_end,
    summary,
    evidence,
    remedy,
    break_kind,
    break_at,
    break_detail
from {{ ref('int_cacheledger__advice') }}
where fixed_on is not null
