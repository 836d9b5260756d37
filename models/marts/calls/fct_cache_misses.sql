select
    {{ call_keys() }},
    workload,
    miss_cause,
    miss_evidence,
    is_miss_a_bound as is_upper_bound,
    idle_ms / 1000e0 as idle_seconds,
    expected_tokens as expected_read_tokens,
    missed_tokens,
    {{ rebuild_cost() }} as rebuild_cost_usd
from {{ ref('int_priced_calls') }}
where miss_cause is not null
