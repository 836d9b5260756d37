-- Calls summed by day and context. Pricing is linear, so sums of tokens price exactly, and far faster.
{{ config(materialized='incremental', pre_hook="{{ cacheledger.delete_tail(column='span') }}") }}
{% set tail = tail() %}
{% set keys = [
    'usage_date', 'span', 'context_id', 'team', 'cost_basis', 'pricing', 'rate_id', 'waste_reason', 'miss_cause',
    'is_miss_a_bound'
] %}
{% set summed = counts() + ledger_counts() + prefix_columns('rebuilt') + prefix_columns('baseline')
    + prefix_columns('trimmed') + ['missed_tokens', 'short_ttl_reads', 'long_ttl_reads', 'keep_alive_reads', 'ping_tokens'] %}

select
    {{ listed(keys) }},
    count(*) as request_count,
    count(baseline_tokens) as conversation_call_count,
    {% for column in summed %} {{ total(column) }} as {{ column }}, {% endfor %}
    {% for rate in rate_columns() %} max({{ rate }}) as {{ rate }}, {% endfor %}
    sum(reported_cost_usd) as reported_cost_usd,
    {{ tail.stamp }}
from {{ ref('int_priced_calls') }}
{% if not tail.is_whole %} where started_at >= {{ tail.start }} {% endif %}
group by {{ listed(keys) }}
