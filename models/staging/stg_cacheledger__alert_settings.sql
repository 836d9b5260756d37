select
    hit_rate_drop,
    waste_factor,
    cost_factor,
    bill_gap,
    stale_after_days,
    least_usd,
    least_requests,
    least_tokens
from {{ source('cacheledger', 'alert_settings') }}
