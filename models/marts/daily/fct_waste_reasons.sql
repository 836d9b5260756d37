select
    {{ daily_keys() }},
    coalesce(waste_reason, 'beyond_all_reads') as waste_reason,
    {{ sums(['wasted_tokens', 'wasted_usd']) }}
from {{ ref('int_usage') }}
where wasted_tokens > 0
group by {{ daily_keys() }}, waste_reason
