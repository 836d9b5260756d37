select
    {{ daily_keys() }},
    {{ sums([
        'cache_write_tokens', 'read_back_tokens', 'wasted_tokens', 'open_tokens', 'unknown_tokens', 'wasted_usd',
        'open_usd', 'unknown_usd'
    ]) }},
    case when count(storage_cost_usd) > 0 then coalesce(sum(idle_storage_usd), 0) end as idle_storage_usd,
    {{ ratio('sum(wasted_tokens)', 'sum(cache_write_tokens)') }} as waste_rate
from {{ ref('int_usage') }}
group by {{ daily_keys() }}
