-- All usage, each token once: calls, what reports add to them, and storage. Every daily mart sums this.
select
    {{ priced_usage_row({
        'waste_reason': 'waste_reason',
        'miss_cause': 'miss_cause',
        'is_miss_a_bound': 'is_miss_a_bound',
        'missed_tokens': 'missed_tokens',
        'conversation_call_count': 'conversation_call_count',
        'billed_usd': 'case when is_cost_billed and report_account is null then reported_cost_usd end',
        'rebuild_cost_usd': rebuild_cost(),
        'padding_cost_usd': cost([('greatest(minimum_tokens * request_count - missed_tokens, 0)', 'read_rate')]),
        'short_ttl_cost_usd': replayed_cost('short_ttl', 'write_rate', 'bills_writes'),
        'long_ttl_cost_usd': replayed_cost('long_ttl', 'long_write_rate', 'long_ttl_ms is not null'),
        'keep_alive_cost_usd': replayed_cost('keep_alive', 'write_rate', 'bills_writes and can_keep_alive'),
        'baseline_tokens': prefix_columns('baseline') | join(' + '),
        'trim_savings_usd': prefix_cost('baseline') ~ ' - ' ~ prefix_cost('trimmed')
    }) }}
from {{ ref('int_call_costs') }}

union all

select
    {{ priced_usage_row({
        'storage_cost_usd': 'storage_cost_usd',
        'cost_usd': sum_known([usage_measures().cost_usd, 'storage_cost_usd']),
        'net_savings_usd': usage_measures().net_savings_usd ~ ' - storage_cost_usd',
        'cacheable_savings_usd': cost([('uncached_tokens', 'input_rate - read_rate')])
    }) }}
from {{ ref('int_report_costs') }}

union all

{% set storage = as_is(['usage_date', 'team', 'provider', 'platform', 'model', 'cost_basis', 'idle_storage_usd']) %}
{% for name in (usage_measures() | list) + (ledger_measures() | list) + ['request_count'] %}
    {% do storage.update({name: '0 * storage_cost_usd' if name.endswith('_usd') else '0'}) %}
{% endfor %}
{% do storage.update(
    report_date='usage_date',
    origin="'storage'",
    is_estimate='false',
    has_unpriced_fee='storage_cost_usd is null',
    storage_cost_usd='storage_cost_usd',
    cost_usd='storage_cost_usd',
    net_savings_usd='-storage_cost_usd'
) %}
select {{ usage_row(storage) }}
from {{ ref('int_cache_storage') }}
