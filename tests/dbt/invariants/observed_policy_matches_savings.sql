{% set observed %}(select * from {{ ref('fct_policy_replay') }} where policy = 'observed'){% endset %}
{{ differing_sums(observed, ref('fct_cache_savings'), daily_keys(), ['input_cost_usd']) }}
