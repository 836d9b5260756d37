-- Calls priced one by one equal calls priced in sums.
{% set summed %}(select * from {{ ref('int_usage') }} where origin = 'calls'){% endset %}
{{ differing_sums(ref('fct_cache_misses'), summed, daily_keys(), [
    'missed_tokens', 'rebuild_cost_usd'
]) }}
