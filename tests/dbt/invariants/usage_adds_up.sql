-- The write ledger balances, no count is negative, and savings are the difference that they claim to be.
{{ config(tags='every_run') }}

select *
from {{ ref('int_usage') }}
where usage_date is null
    or team is null
    or cache_write_tokens != read_back_tokens + wasted_tokens + open_tokens + unknown_tokens
    or net_savings_usd != no_cache_input_cost_usd - input_cost_usd - storage_cost_usd
    or (unpriced_tokens > 0 and cost_usd is not null)
    {% for column in [
        'uncached_input_tokens', 'cache_read_tokens', 'read_back_tokens', 'wasted_tokens', 'open_tokens',
        'unknown_tokens', 'missed_tokens'
    ] %} or {{ column }} < 0 {% endfor %}
