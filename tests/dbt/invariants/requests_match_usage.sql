-- Calls priced one by one equal calls priced in sums.
{% set summed %}(select * from {{ ref('int_usage') }} where origin = 'calls'){% endset %}
{{ differing_sums(ref('fct_requests'), summed, daily_keys(), [
    'total_input_tokens', 'cache_read_tokens', 'output_tokens', 'unpriced_tokens', 'cost_usd', 'net_savings_usd'
]) }}
