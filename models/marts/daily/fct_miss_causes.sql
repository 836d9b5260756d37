select
    {{ daily_keys() }},
    miss_cause,
    is_miss_a_bound as is_upper_bound,
    {{ total('request_count') }} as miss_count,
    {{ sums(['missed_tokens', 'rebuild_cost_usd']) }}
from {{ ref('int_usage') }}
where miss_cause is not null
group by {{ daily_keys() }}, miss_cause, is_miss_a_bound
