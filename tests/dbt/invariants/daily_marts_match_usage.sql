{% for mart, columns in {
    'fct_cache_hit_rate': ['request_count', 'total_input_tokens', 'cache_read_tokens', 'output_tokens'],
    'fct_cache_savings': ['cost_usd', 'net_savings_usd', 'unpriced_tokens'],
    'fct_wasted_writes': ['cache_write_tokens', 'wasted_tokens', 'wasted_usd'],
    'fct_waste_reasons': ['wasted_tokens', 'wasted_usd'],
    'fct_miss_causes': ['missed_tokens', 'rebuild_cost_usd']
}.items() %}
    {{ 'union all' if not loop.first }}
    select '{{ mart }}' as mart, {{ daily_keys() }}
    from ({{ differing_sums(ref(mart), ref('int_usage'), daily_keys(), columns) }}) as differences
{% endfor %}
