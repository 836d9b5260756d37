select
    {{ daily_keys() }},
    {{ sums([
        'request_count', 'uncached_input_tokens', 'cache_read_tokens', 'cache_write_tokens', 'total_input_tokens',
        'output_tokens'
    ]) }},
    {{ ratio('sum(cache_read_tokens)', 'sum(total_input_tokens)') }} as cache_hit_rate,
    bool_or(origin = 'bill') as is_estimate
from {{ ref('int_usage') }}
group by {{ daily_keys() }}
