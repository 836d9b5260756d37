# Each measure is a metric too. A ratio divides two of those sums, at whatever grain is asked for.
metrics:
  - name: cache_hit_rate
    label: Hit rate
    description: The share of input, cache writes included, that was read from the cache.
    type: ratio
    type_params: {numerator: cache_read_tokens, denominator: total_input_tokens}
  - name: savings_rate
    label: Savings rate
    description: Net savings as a share of what the input would have cost with no caching.
    type: ratio
    type_params: {numerator: net_savings_usd, denominator: no_cache_input_cost_usd}
  - name: waste_rate
    label: Waste rate
    description: The share of written tokens known to have gone unread.
    type: ratio
    type_params: {numerator: wasted_tokens, denominator: cache_write_tokens}
