select
    usage_month,
    source,
    user_count,
    active_days,
    {{ sums(['fee_usd', 'list_cost_usd', 'unpriced_tokens']) }},
    sum(list_cost_usd) - sum(fee_usd) as plan_savings_usd,
    case
        when sum(list_cost_usd) >= sum(fee_usd) then 'plan'
        when sum(unpriced_tokens) = 0 then 'per_token'
    end as cheaper
from {{ ref('int_plan_fees') }}
group by usage_month, source, user_count, active_days
