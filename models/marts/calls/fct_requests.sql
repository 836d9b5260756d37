with calls as (
    select *, {{ select_as(cost_parts()) }} from {{ ref('int_priced_calls') }}
)

select
    {{ call_keys() }},
    {{ listed(call_labels()) }},
    tags,
    {{ select_as(usage_measures()) }},
    case when not (hides_writes or hides_lifetime) then long_write_tokens end as cache_write_long_tokens,
    reported_cost_usd
from calls
