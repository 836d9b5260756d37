select
    {{ daily_keys() }},
    {{ sums([
        'input_cost_usd', 'output_cost_usd', 'storage_cost_usd', 'tool_cost_usd', 'unitemised_cost_usd', 'cost_usd',
        'no_cache_input_cost_usd', 'read_savings_usd', 'write_premium_usd', 'net_savings_usd', 'unpriced_tokens'
    ]) }},
    {{ ratio('sum(net_savings_usd)', 'sum(no_cache_input_cost_usd)') }} as savings_rate,
    bool_or(is_estimate) as is_estimate
from {{ ref('int_usage') }}
group by {{ daily_keys() }}
