-- Calls priced one by one equal calls priced in sums.
{% set summed %}(select * from {{ ref('int_usage') }} where origin = 'calls'){% endset %}
{{ differing_sums(ref('fct_cache_writes'), summed, daily_keys(), [
    'cache_write_tokens', 'read_back_tokens', 'wasted_tokens', 'open_tokens', 'wasted_usd'
]) }}
